"""From a brief to a new dive."""
