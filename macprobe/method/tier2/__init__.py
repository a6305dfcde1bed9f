"""Specialists: who gets which row, their checks in a sandbox, and the auditor who runs those again."""
