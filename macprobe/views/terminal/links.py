"""The links that a crawl left for the operator to allow."""

from macprobe.records.freeze import ALLOWABLE, Freeze, Omitted
from macprobe.records.text import counted

NAMED = 3
HOW_TO_ALLOW = 'To allow one, add "- follow: URL" to the brief\'s evidence and start again. * stands for anything.'


def allowable_links(freeze: Freeze) -> list[Omitted]:
    return [item for item in freeze.omitted if item.reason in ALLOWABLE]


def links_line(freeze: Freeze) -> str:
    """Empty if there are none."""
    if not (links := [item.path for item in allowable_links(freeze)]):
        return ""
    named = ", ".join(links[:NAMED]) + f" and {len(links) - NAMED:,} more" * (len(links) > NAMED)
    return f"{counted(len(links), 'link')} not followed: {named}. {HOW_TO_ALLOW}"
