"""Reviewing a change in one line."""
