"""The gate: drafting the conflict map, editing it, and signing it."""
