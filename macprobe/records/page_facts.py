"""What a screenshot cannot show about a page."""

from macprobe.records.base import Record


class PageFacts(Record):
    """Measured as the page was frozen."""
