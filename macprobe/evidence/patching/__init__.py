"""Keeping a builder's patch, showing it, and carrying it from the redacted copy to the working tree."""
