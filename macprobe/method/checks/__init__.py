"""Code runs the checks that claims carry. What a seat says it saw counts for nothing."""
