"""Getting one valid answer from a seat."""
