"""Looking at what shipped, and holding it against what was decided."""
