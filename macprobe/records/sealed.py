"""A packet once it is filed: its citations checked, and its statements given ids."""

from functools import cached_property
from typing import Literal

from pydantic import Field

from macprobe.records.base import Record, Text
from macprobe.records.call import WebSource
from macprobe.records.freeze import Picture
from macprobe.records.packet import TITLE_CHARS, Basis, Citation, ClaimCheck, ClaimKind, Packet, Severity
from macprobe.records.passage import Passage, line_label
from macprobe.records.rectangle import Rectangle
from macprobe.records.screenshot import width_of
from macprobe.records.seat import Panelist
from macprobe.records.text import clip, counted

Reported = ClaimKind | Literal["condition"]


class CheckedCitation(Record):
    """The excerpt travels with the packet, so a reader without the freeze still sees what was cited."""

    cited: Citation
    status: Literal["found", "moved", "not_found"]
    at: tuple[int, int] | None = None
    removed: bool = False
    """The diff removes these lines, so `at` counts in the file as it was."""
    excerpt: Passage | None = None
    pictures: tuple[Picture, ...] = ()
    """What it points at instead of lines. There are several if it names a page's screenshot and no width."""
    rectangle: Rectangle | None = None
    """The part of its one picture that it points at, in the pixels of the picture as frozen."""
    element: Text = ""
    """What lies there, by role and name, as the page had it."""
    problem: Text = ""
    live: bool = False
    """It names a page that the seat's web search found, which cannot be checked."""

    @property
    def located(self) -> bool:
        return self.status != "not_found"

    @property
    def path(self) -> str:
        if self.pictures:
            return self.pictures[0].source
        return self.excerpt.path if self.excerpt else self.cited.source

    @property
    def place(self) -> str:
        if self.pictures:
            part = f", {self.element or self.rectangle}" if self.rectangle else ""
            return f"{self.path} ({' or '.join(_caption(picture) for picture in self.pictures)}{part})"
        if self.cited.points and not self.located:
            told = (self.cited.picture, self.cited.element or self.cited.region)
            return f"{self.path} ({', '.join(clip(str(each), TITLE_CHARS) for each in told if each)})"
        if not (span := self.at if self.located else self.cited.lines):
            return self.path
        return f"{self.path}:{span[0]}" + f"-{span[1]}" * (span[1] != span[0]) + " (removed)" * self.removed

    @property
    def rows(self) -> list[tuple[str, str, bool]]:
        """Each line of the excerpt: its label, its text, and whether it is one of those cited."""
        (first, last), sign = self.at or (1, 0), -1 if self.removed else 1
        rows = self.excerpt.rows if self.excerpt else []
        return [(line_label(number), line, first <= sign * number <= last) for number, line in rows]

    @property
    def verdict(self) -> str:
        if self.live:
            return "LIVE, unchecked"
        return "NOT FOUND" if self.status == "not_found" else self.status


def _caption(picture: Picture) -> str:
    return f"{picture.label} screenshot" if width_of(picture) else picture.label


class Reading(Record):
    """What a seat was shown or looked up, and which of the brief's named sources it did not get whole."""

    read: tuple[Text, ...] = ()
    cut: tuple[Text, ...] = ()
    pictures: tuple[Text, ...] = ()
    unseen_pictures: int = 0
    could_search: bool = False
    web: tuple[WebSource, ...] = ()
    """What its searches found. These are live pages, not part of the freeze."""
    dropped: tuple[Text, ...] = ()
    """What its answer held that could not be filed, and why."""


class Statement(Record):
    """One thing that one seat said. The map is made of these."""

    id: str
    seat: str
    kind: Literal["choice", "condition", "crux", "claim", "unknown"]
    text: str
    title: str = ""
    reports: Reported | None = None
    """None until its author, the clerk or the Integrator says."""
    options: tuple[str, ...] = ()
    basis: Basis | None = None
    fix: str = ""
    check: ClaimCheck | None = None
    severity: Severity = "minor"
    leans: str = "neutral"
    confidence: float | None = None
    crux: str | None = None
    citations: tuple[CheckedCitation, ...] = ()
    frozen_paths: tuple[Text, ...] = ()
    tainted: bool = False

    @property
    def row_text(self) -> str:
        """A condition may be an order or half a sentence, and a row must be true or false."""
        return f"This is required: {self.text}" if self.kind == "condition" else self.text

    @property
    def label(self) -> str:
        """What a list shows."""
        return self.title or clip(self.text, TITLE_CHARS)


class SealedPacket(Record):
    author: Panelist
    blind: bool
    packet: Packet
    checked: tuple[tuple[CheckedCitation, ...], ...]
    frozen_paths: dict[int, tuple[Text, ...]] = {}
    """By a claim's number, the paths that its words name and that the freeze holds."""
    reading: Reading = Reading()
    original: Text | None = None
    """The prose from which the packet was split."""
    corrected: tuple[Text, ...] = ()
    """Where the filer corrected how that prose was read: "choice", a crux's id or a claim's."""
    second_of: Text = Field("", exclude=True)
    """The seat under whose name it was filed, while another clone filed too. Replay works it out."""

    def as_second(self, name: str, of: str) -> "SealedPacket":
        """Like a packet that was not blind, it can object but never makes an Agree. It is asked nothing more."""
        author = self.author.model_copy(update={"name": name, "called": False})
        kept = {field: getattr(self, field) for field in SealedPacket.model_fields}
        return SealedPacket.model_validate(kept | {"author": author, "blind": False, "second_of": of})

    @property
    def grounded(self) -> bool:
        return any(citation.located for citations in self.checked for citation in citations)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        packet = self.packet
        return (
            self._said("choice", kind="choice", text=packet.choice, confidence=packet.confidence),
            *(
                self._said(f"if{number}", kind="condition", text=text, reports="condition", severity="major")
                for number, text in enumerate(packet.conditions, 1)
            ),
            *(self._said(crux, kind="crux", text=side, crux=crux) for crux, side in packet.cruxes.items()),
            *(
                self._said(
                    f"c{number}",
                    kind="claim",
                    confidence=claim.probability,
                    citations=citations,
                    frozen_paths=self.frozen_paths.get(number, ()),
                    reports=claim.kind,
                    **claim.model_dump(exclude={"kind", "probability", "citations"}),
                )
                for number, (claim, citations) in enumerate(zip(packet.claims, self.checked, strict=True), 1)
            ),
            *(self._said(f"u{number}", kind="unknown", text=text) for number, text in enumerate(packet.unknowns, 1)),
        )

    def _said(self, key: str, **fields: object) -> Statement:
        seat = self.author.name
        return Statement.model_validate({"id": f"{seat}.{key}", "seat": seat, "tainted": not self.blind, **fields})


def filing_summary(sealed: SealedPacket) -> str:
    citations = [citation for checked in sealed.checked for citation in checked]
    found = f"{sum(citation.located for citation in citations)} of {counted(len(citations), 'citation')} found"
    dropped = f", {counted(len(sealed.reading.dropped), 'value')} dropped" if sealed.reading.dropped else ""
    return f"sealed: {counted(len(sealed.checked), 'claim')}, {found if citations else 'no citations'}{dropped}"
