"""Readers of what people and models write."""
