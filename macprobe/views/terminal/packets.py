"""Whole packets, side by side."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.map.wording import choice_of
from macprobe.records.sealed import SealedPacket
from macprobe.views.terminal import marks
from macprobe.views.terminal.layout import BLANK, SideBySide, heading
from macprobe.views.terminal.rows import seat_label

SEVERITY_STYLES = {"blocker": "bad.bold", "major": "caution", "minor": "muted"}


def packets(state: DiveState, seats: Sequence[str]) -> SideBySide:
    cards = [
        Group(seat_label(state, seat), Text(origin(state.packets[seat]), "muted"), BLANK, packet(state, seat))
        for seat in seats
    ]
    return SideBySide(cards, least_width=1)


def origin(sealed: SealedPacket) -> str:
    author = sealed.author
    facts = [
        author.model or "model not stated",
        "blind" if sealed.blind else "TAINTED: saw other packets",
        "" if author.called else "filed from elsewhere",
        f"corrected by the filer: {' '.join(sealed.corrected)}" if sealed.corrected else "",
        f"lens: {author.lens}" if author.lens else "",
    ]
    return ", ".join(filter(None, facts))


def packet(state: DiveState, seat: str) -> Group:
    return Group(*_parts(state, state.packets[seat]))


def _parts(state: DiveState, sealed: SealedPacket) -> Iterator[RenderableType]:
    written = sealed.packet
    confidence = f" · {written.confidence:.0%}" if written.confidence is not None else ""
    yield Text.assemble((choice_of(state, sealed.author.name), "accent.bold"), (confidence, "muted"))
    yield Text(written.summary)
    for crux, side in written.cruxes.items():
        yield Text.assemble((f"{side.upper()} ", marks.side_style(side)), (state.brief.cruxes_by_id[crux], "muted"))
    for claim in (statement for statement in sealed.statements if statement.kind == "claim"):
        yield from (BLANK, Text.assemble((f"{claim.severity} ", SEVERITY_STYLES[claim.severity]), claim.text))
        yield from map(marks.citation, claim.citations)
    closing = {
        "Unknowns": written.unknowns,
        "Would change its choice": [written.would_change_mind] if written.would_change_mind else [],
        "Read": sealed.reading.read,
        "Found on the live web": [source.url for source in sealed.reading.web],
        "Pictures seen": sealed.reading.pictures,
        "Not read whole": sealed.reading.cut,
        "Dropped from its answer": sealed.reading.dropped,
    }
    for title, lines in closing.items():
        if lines:
            yield Group(BLANK, heading(title), *(Text(line, "muted") for line in lines))
