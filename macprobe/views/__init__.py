"""What a dive shows, formatted as Rich, Markdown, HTML and JSON."""
