"""The plan: reading it off the map, working through its items, and accepting them."""
