"""One row opened up: the positions side by side, and the lines that they cite."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from macprobe.errors import CheckFailed
from macprobe.records.dive import DiveState
from macprobe.records.freeze import Picture
from macprobe.records.map.appendix import Audit, CheckRun, Remark, Verdict
from macprobe.records.map.row import Position, Row
from macprobe.records.map.wording import qualifiers, reason, side_name, spoken, words_of
from macprobe.records.packet import UNSURE
from macprobe.records.sealed import CheckedCitation
from macprobe.views.terminal import marks
from macprobe.views.terminal.layout import BLANK, SideBySide, hanging, heading, stack

OUTPUT_LINES = 12
SKETCH_PIXELS_HIGH = 60


def row_detail(state: DiveState, row: Row) -> Group:
    title = Text.assemble((f"{row.id}  ", "muted"), (row.reading, "bold"))
    bucket = Text.assemble((row.bucket.upper(), row.bucket), (f"  {reason(state, row)}", "muted"))
    cards = [_card(state, positions) for positions in _most_opposed_first(state, row)]
    return stack([title, bucket, *_calls(state, row), heading(""), SideBySide(cards), *_appendices(state, row)])


def _most_opposed_first(state: DiveState, row: Row) -> list[list[Position]]:
    """Each seat's positions, dealt from each side in turn, the surest first."""
    by_seat: dict[str, list[Position]] = {}
    for position in sorted(spoken(state, row), key=lambda p: -(state.statements[p.statement].confidence or 0.5)):
        by_seat.setdefault(position.seat, []).append(position)
    by_side: dict[str, list[list[Position]]] = {}
    for positions in by_seat.values():
        by_side.setdefault(positions[0].side, []).append(positions)
    sides = sorted(by_side, key=lambda side: (side == UNSURE, side != "for", side))
    return [positions for positions in chain(*zip_longest(*(by_side[side] for side in sides))) if positions]


def _card(state: DiveState, positions: list[Position]) -> Group:
    seat = positions[0].seat
    parts: list[RenderableType] = [seat_label(state, seat)]
    for position in positions:
        side = "OWN WORDS" if position.side == position.statement else _side_label(state, position.side)
        details = "".join(f" · {mark}" for mark in qualifiers(state, position))
        parts += [
            Text.assemble((side, marks.side_style(position.side)), (details, "muted")),
            Text(words) if (words := words_of(state, position)) else Text("No reason given.", "muted"),
            *map(marks.citation, state.statements[position.statement].citations),
        ]
    if would_change := state.packets[seat].packet.would_change_mind:
        parts += [BLANK, Text.assemble(("Would change its choice: ", "muted.bold"), (would_change, "muted"))]
    return Group(*parts)


def _side_label(state: DiveState, side: str) -> str:
    return side.upper() if side in ("for", "against", UNSURE) else side_name(state, side)


def seat_label(state: DiveState, seat: str) -> Text:
    return Text.assemble(
        (f"{marks.letters(state)[seat]} ", "muted"), (seat, "bold"), (f" {state.panel[seat].family}", "muted")
    )


def _calls(state: DiveState, row: Row) -> Iterator[Text]:
    if row.ruling:
        side = f" {_side_label(state, row.ruling.side)}" if row.ruling.side else ""
        yield Text.assemble((f"RULED{side}", "accent.bold"), (f" by {row.ruling.by}: ", "muted"), row.ruling.why)
    if row.verdict:
        yield Text.assemble(
            (row.verdict.outcome.upper(), marks.STATUS_STYLES[row.verdict.outcome]), (" in Tier 2, below", "muted")
        )
    elif row.staffing:
        yield Text.assemble(
            ("STAFFED", "violet.bold"), (f"  {row.staffing.skill}, seat {row.staffing.seat}, not run", "muted")
        )


def _appendices(state: DiveState, row: Row) -> Iterator[RenderableType]:
    if row.remarks:
        yield from (BLANK, heading("Appendix: said after the packets were sealed"))
        yield hanging((Text(remark.seat, "bold"), _remark(state, remark)) for remark in row.remarks)
    if row.verdict:
        yield from (BLANK, verdict_detail(row.verdict))
    if row.history:
        yield from (
            BLANK,
            heading("History"),
            hanging((Text("·", "faint"), Text(past, "muted")) for past in row.history),
        )


def _remark(state: DiveState, remark: Remark) -> Group:
    side = Text.assemble(
        (_side_label(state, remark.side), marks.side_style(remark.side)), (f" · {remark.label}", "muted")
    )
    return Group(side, Text(remark.words), *map(marks.citation, remark.citations))


def check_detail(check: CheckRun) -> Group:
    lines = check.output.strip().splitlines()
    told = f"; it had reported exit {check.claimed_status}" if check.contradicts_the_report else ""
    return Group(
        Text.assemble(("$ ", "accent"), check.command),
        *(Text(f"  {line}", "muted") for line in ["…"] * (len(lines) > OUTPUT_LINES) + lines[-OUTPUT_LINES:]),
        Text(f"  {check.ending}{told}", "good" if check.status == 0 else "bad"),
    )


def audit_line(audit: Audit) -> Text:
    return Text(str(audit), "good" if audit.upheld and audit.independent else "caution")


def verdict_detail(verdict: Verdict) -> Group:
    return Group(
        heading(f"Appendix: Tier 2, {verdict.staffing.skill}, seat {verdict.staffing.seat}"),
        Text.assemble((f"{verdict.outcome.upper()}  ", marks.STATUS_STYLES[verdict.outcome]), verdict.reasoning),
        *map(marks.citation, verdict.citations),
        *map(check_detail, verdict.checks),
        *([audit_line(verdict.audit)] if verdict.audit else []),
        *([Text.assemble(("Fix: ", "muted.bold"), verdict.fix)] if verdict.fix else []),
        Text("; ".join(verdict.caveats), "caution"),
    )


def row_citations(state: DiveState, row: Row, raw: Path) -> list[RenderableType]:
    """Each citation on the row with its lines or its picture, under the words that rest on it."""
    speakers: list[tuple[Text, str, Sequence[CheckedCitation]]] = [
        (seat_label(state, p.seat), words_of(state, p), state.statements[p.statement].citations) for p in row.positions
    ]
    speakers += [(Text(f"{r.seat}, {r.label}", "bold"), r.words, r.citations) for r in row.remarks]
    if row.verdict:
        speakers.append((Text("Tier 2", "bold"), row.verdict.reasoning, row.verdict.citations))
    return [
        Group(Text.assemble(who, "  ", words), *(part for c in citations for part in (BLANK, _cited(c, raw))), BLANK)
        for who, words, citations in speakers
        if citations
    ]


def _cited(checked: CheckedCitation, raw: Path) -> Group:
    title = marks.citation(checked)
    if checked.status == "moved" and checked.cited.lines:
        title.append(f" from line {checked.cited.lines[0]}", "muted")
    title.append(f" ({checked.problem})" if checked.problem else "", "muted")
    missing = None if checked.located or not checked.cited.quote else Text(f"Quoted: {checked.cited.quote}", "bad")
    pictures = (_picture(picture, raw) for picture in checked.pictures)
    return stack([title, missing, _excerpt(checked) if checked.excerpt else None, *pictures])


def _picture(picture: Picture, raw: Path) -> RenderableType:
    from macprobe.evidence.images import sendable_png
    from macprobe.evidence.raw import RawFolder
    from macprobe.views.terminal.picture import Sketch

    try:
        png = RawFolder(raw).read(picture.sha256, ".png")
    except CheckFailed:
        return Text("The picture is only where the dive was frozen.", "muted")
    file = RawFolder(raw).path(picture.sha256, ".png")
    return Group(Sketch(sendable_png(png), SKETCH_PIXELS_HIGH), Text(str(file), "muted"))


def _excerpt(checked: CheckedCitation) -> Table:
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(justify="right", no_wrap=True, width=max([5, *(len(label) for label, _, _ in checked.rows)]) + 2)
    table.add_column(overflow="fold", ratio=1)
    for label, line, is_cited in checked.rows:
        if is_cited:
            table.add_row(Text(f"▶ {label}", "accent.bold"), Text(line, "bold"), style="cited")
        else:
            table.add_row(Text(label, "faint"), Text(line, "muted"))
    return table
