"""What is asked of every dive at once, kept in SQLite so that only a dive that has changed is replayed."""
