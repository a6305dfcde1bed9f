"""An audit's pages beside those of the earlier dive. It is in the journal, so it outlives either raw folder."""

from macprobe.records.base import Count, Record, Text
from macprobe.records.freeze import Hash
from macprobe.records.rectangle import Rectangle


class ScreenshotPair(Record):
    label: Text
    before: Hash
    after: Hash
    compared: bool = True
    """False if either picture was not at hand."""
    marks_before: tuple[Rectangle, ...] = ()
    marks_after: tuple[Rectangle, ...] = ()

    @property
    def changed(self) -> bool:
        return bool(self.marks_before or self.marks_after)


class PagePair(Record):
    before: Text | None = None
    """Its source in the earlier dive. None for a new page."""
    after: Text | None = None
    """Its source in the audit. None for a page that is gone."""
    behind_login: bool = False
    """On either side."""
    failure: Text = ""
    """Why the audit captured only a part of it, such as a step that found nothing."""
    screenshots: tuple[ScreenshotPair, ...] = ()
    """Those that both sides have and may show."""
    new_facts: tuple[Text, ...] = ()
    gone_facts: tuple[Text, ...] = ()
    unchecked_facts: tuple[Text, ...] = ()
    """Found on one side, where the other was not measured well enough to tell."""
    weight: tuple[Count, Count] | None = None
    """Bytes, before and after."""


class Pairing(Record):
    pages: tuple[PagePair, ...]

    @property
    def uncompared(self) -> int:
        return sum(not shot.compared for page in self.pages for shot in page.screenshots)


def fullest(*pairings: Pairing | None) -> Pairing | None:
    """One made without the pictures never replaces one made with them."""
    return min(filter(None, pairings), key=lambda pairing: pairing.uncompared, default=None)
