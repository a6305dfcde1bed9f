"""Giving work items to coding agents, and checking what comes back."""
