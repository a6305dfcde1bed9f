"""The ways of working that are built on the method."""
