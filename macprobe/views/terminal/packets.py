"""Whole packets, side by side."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.map.calls import SIDE_WORDS
from macprobe.records.map.wording import tags
from macprobe.records.reproduction import CheckOutcome
from macprobe.records.sealed import SealedPacket, Statement
from macprobe.views.model.seats import PacketView
from macprobe.views.terminal import marks
from macprobe.views.terminal.layout import BLANK, SideBySide, heading
from macprobe.views.terminal.rows import seat_label

SEVERITY_STYLES = {"blocker": "bad.bold", "major": "caution", "minor": "muted"}


def packets(state: DiveState, seats: Sequence[str]) -> SideBySide:
    shown = (PacketView.of(state, seat) for seat in seats)
    cards = [Group(seat_label(each.seat), Text(_origin(each.sealed), "muted"), BLANK, *_parts(each)) for each in shown]
    return SideBySide(cards, least_width=1)


def _origin(sealed: SealedPacket) -> str:
    author, how_written = sealed.author, "blind" if sealed.blind else "TAINTED: saw other packets"
    facts = [
        author.model or "model not stated",
        f"second packet of {sealed.second_of}" if sealed.second_of else how_written,
        "" if author.called or sealed.second_of else "filed from elsewhere",
        f"corrected by the filer: {' '.join(sealed.corrected)}" if sealed.corrected else "",
        f"{author.effort} effort" if author.effort else "",
        f"lens: {author.lens}" if author.lens else "",
    ]
    return ", ".join(filter(None, facts))


def packet(state: DiveState, seat: str) -> Group:
    return Group(*_parts(PacketView.of(state, seat)))


def _parts(packet: PacketView) -> Iterator[RenderableType]:
    written = packet.sealed.packet
    yield Text.assemble((packet.choice, "accent.bold"), (packet.confidence and f" · {packet.confidence}", "muted"))
    yield Text(written.summary)
    for side, crux in packet.cruxes:
        yield Text.assemble((f"{SIDE_WORDS.get(side, side).upper()} ", marks.side_style(side)), (crux, "muted"))
    for claim in packet.claims:
        yield from (BLANK, *_claim(claim, packet.checks.get(claim.id)))
    closing = {
        "Unknowns": packet.unknowns,
        "Notes": packet.notes,
        "Would change its choice": [written.would_change_mind] if written.would_change_mind else [],
        **packet.reading,
    }
    for title, lines in closing.items():
        if lines:
            yield Group(BLANK, heading(title), *(Text(line, "muted") for line in lines))


def _claim(claim: Statement, ran: CheckOutcome | None) -> Iterator[Text]:
    yield from [Text(claim.title, "bold")] * bool(claim.title)
    said = tags(claim.reports or "", claim.options, claim.severity, claim.basis)
    yield Text(", ".join(said), SEVERITY_STYLES[claim.severity])
    yield Text(claim.text)
    yield from map(marks.citation, claim.citations)
    checked = {f"Check, {ran.label}": ran.check.command} if ran else {}
    for label, words in {"Fix": claim.fix, **checked}.items():
        if words:
            yield Text.assemble((f"{label}: ", "muted.bold"), words)
