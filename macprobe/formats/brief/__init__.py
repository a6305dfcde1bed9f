"""Briefs as Markdown, the way people write them."""

from macprobe.formats.brief.document import brief_markdown, parse_brief, parse_draft, parse_evidence, place_of_withhold
from macprobe.formats.brief.evidence import evidence_lines
from macprobe.formats.brief.lists import without_bullet

__all__ = [
    "brief_markdown",
    "evidence_lines",
    "parse_brief",
    "parse_draft",
    "parse_evidence",
    "place_of_withhold",
    "without_bullet",
]
