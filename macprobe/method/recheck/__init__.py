"""Looking at a dive again at a later commit, with no model."""
