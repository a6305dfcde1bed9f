"""What a front end or a script calls."""
