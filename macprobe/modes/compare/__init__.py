"""Whether the panel earns its cost: a hardened document against what its author makes alone, before a blind judge."""
