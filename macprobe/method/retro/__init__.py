"""How a dive turned out, and what that changes about who sits next."""
