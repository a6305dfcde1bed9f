"""One row opened up: the positions side by side, and the lines that they cite."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from macprobe.errors import BadInput
from macprobe.records.dive import DiveState
from macprobe.records.map.appendix import Audit, CheckRun, Remark, Staffing, Verdict
from macprobe.records.map.row import DECISION, Row
from macprobe.records.map.wording import citations_of
from macprobe.records.packet import UNSURE
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import clip
from macprobe.views.model.crops import Crop, crops_of
from macprobe.views.model.rows import PositionView, RowView, Side
from macprobe.views.model.seats import SeatView
from macprobe.views.model.sections import section_of
from macprobe.views.terminal import checks, exchanges, marks, recheck
from macprobe.views.terminal.comments import comments
from macprobe.views.terminal.conflicts import conflicts_on_row
from macprobe.views.terminal.layout import BLANK, SideBySide, hanging, heading, stack

OUTPUT_LINES = 12
CITED_LINES = 6
PREVIEW_CHARS = 180
SKETCH_PIXELS_HIGH = 60


def row_preview(state: DiveState, record: Row) -> Group:
    """Seats that do not differ say much the same, so their words are cut to leave room for the lines that they cite."""
    if not (cited := list(_cited_lines(state, record))):
        return row_detail(state, record)
    return Group(row_detail(state, record, None if record.contested else PREVIEW_CHARS), *cited)


def row_detail(state: DiveState, record: Row, most_chars: int | None = None, *, with_check: bool = True) -> Group:
    row = RowView.of(state, record)
    said = (each._replace(words=clip(each.words, most_chars)) if most_chars else each for each in row.positions)
    cards = [_card(seat, positions, row) for seat, positions in groupby(said, lambda position: position.seat)]
    return stack(
        [
            *_head(row),
            *conflicts_on_row(record.conflicts, state.integrator),
            *_calls(row),
            *comments(row),
            *_bearings(row),
            *checks.briefly(row.checks if with_check else ()),
            heading(""),
            SideBySide(cards, least_width=25),
            *_appendices(row),
        ]
    )


def _head(row: RowView) -> Iterator[Text]:
    """Under a title, the row's full text is given only if no seat's words below are the same."""
    record = row.record
    words = row.title if record.title else row.text
    yield Text.assemble(
        (f"{row.id}  ", "muted"), (words, "bold"), (f"  {', '.join(row.tags)}" * (row.id != DECISION), "violet")
    )
    if record.title and all(position.words != record.text for position in row.positions):
        yield Text(record.text)
    section = section_of(record)
    name = "OPEN" if section == "questions" else section.upper()
    yield Text.assemble((name, section), (f"  {row.reason}", "muted"))


def _bearings(row: RowView) -> Iterator[RenderableType]:
    """What the row means for the decision and for other rows, and what to do about it."""
    lines = {
        "Avoided": [f"by this decision: it is true only of {', '.join(row.record.options)}"] * row.avoided,
        "True of": [option.name for option in row.options],
        "Cause": [f"{row.cause.id}  {row.cause.title}"] if row.cause else [],
        "Effects": [f"{effect.id}  {effect.title}" for effect in row.effects],
        "Fix": row.fixes,
    }
    if said := [(Text(label, "muted.bold"), Text("\n".join(each))) for label, each in lines.items() if each]:
        yield hanging(said)


def _cited_lines(state: DiveState, record: Row) -> Iterator[RenderableType]:
    """Each place that the row cites, once, with the first of the cited lines."""
    for place, checked in {each.place: each for each in citations_of(state, record) if each.located}.items():
        if lines := [line for line in checked.rows if line[2]]:
            yield from (heading(place), _excerpt(lines[:CITED_LINES]))


def _card(seat: SeatView, positions: Iterator[PositionView], row: RowView) -> Group:
    parts: list[RenderableType] = [seat_label(seat)]
    for position in positions:
        side = "OWN WORDS" if position.own_side else _side_label(position.side)
        details = "".join(f" · {mark}" for mark in position.qualifiers)
        parts += [
            Text.assemble((side, marks.side_style(position.side.id)), (details, "muted")),
            Text(position.words) if position.words else Text("No reason given.", "muted"),
            *map(marks.brief_citation, position.citations),
        ]
    if seat.would_change_mind and row.record.kind in ("decision", "crux"):
        parts += [BLANK, Text.assemble(("Would change its choice: ", "muted.bold"), (seat.would_change_mind, "muted"))]
    return Group(*parts)


def _side_label(side: Side) -> str:
    return side.name.upper() if side.id in ("for", "against", UNSURE) else side.name


def seat_label(seat: SeatView) -> Text:
    return Text.assemble((f"{seat.letter} ", "muted"), (seat.name, "bold"), (f" {seat.panelist.family}", "muted"))


def _calls(row: RowView) -> Iterator[Text]:
    if ruling := row.record.ruling:
        side = f" {_side_label(row.ruled_side)}" if row.ruled_side else ""
        yield Text.assemble((f"RULED{side}", "accent.bold"), (f" by {ruling.by}: ", "muted"), ruling.why)
        if ruling.rests:
            yield Text(ruling.rests, "muted")
    if later := row.rechecked:
        yield Text.assemble(("RECHECKED ", f"{recheck.STYLES[later.now]}.bold"), (later.account, "muted"))
    if verdict := row.record.verdict:
        outcome = verdict.outcome.upper(), marks.STATUS_STYLES[verdict.outcome]
        yield Text.assemble(outcome, (" in Tier 2, below", "muted"))
    elif staffing := row.record.staffing:
        yield Text.assemble(("STAFFED", "violet.bold"), (f"  {staffing.skill}, seat {staffing.seat}, not run", "muted"))
        yield from _note(staffing)


def _note(staffing: Staffing) -> list[Text]:
    return [Text.assemble(("Note: ", "muted.bold"), staffing.note)] if staffing.note else []


def _appendices(row: RowView) -> Iterator[RenderableType]:
    if row.remarks:
        yield from (BLANK, heading("Appendix: said after the packets were sealed"))
        yield hanging((Text(remark.seat, "bold"), _remark(remark, side)) for remark, side in row.remarks)
    if verdict := row.record.verdict:
        yield from (BLANK, verdict_detail(verdict))
    yield from exchanges.questions(row)
    if history := row.record.history:
        yield from (BLANK, heading("History"), hanging((Text("·", "faint"), Text(past, "muted")) for past in history))


def _remark(remark: Remark, side: Side) -> Group:
    title = Text.assemble((_side_label(side), marks.side_style(side.id)), (f" · {remark.label}", "muted"))
    return Group(title, Text(remark.words), *map(marks.citation, remark.citations))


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
        *_note(verdict.staffing),
        Text.assemble((f"{verdict.outcome.upper()}  ", marks.STATUS_STYLES[verdict.outcome]), verdict.reasoning),
        *map(marks.citation, verdict.citations),
        *map(check_detail, verdict.checks),
        *([audit_line(verdict.audit)] if verdict.audit else []),
        *([Text.assemble(("Fix: ", "muted.bold"), verdict.fix)] if verdict.fix else []),
        Text("; ".join(verdict.caveats), "caution"),
    )


def row_checks(state: DiveState, record: Row) -> list[RenderableType]:
    """Each check on the row, with its output."""
    shown = list(checks.in_full(RowView.of(state, record).checks))
    return [*shown[1:], BLANK] if shown else []


def row_citations(state: DiveState, record: Row, raw: Path) -> list[RenderableType]:
    """Each citation on the row with its lines or its picture, under the words that rest on it."""
    speakers: list[tuple[Text, str, Sequence[CheckedCitation]]] = [
        (seat_label(p.seat), p.words, p.citations) for p in RowView.of(state, record).positions
    ]
    speakers += [(Text(f"{r.seat}, {r.label}", "bold"), r.words, r.citations) for r in record.remarks]
    speakers += [(Text(f"{e.seat}, when asked", "bold"), e.answer, e.citations) for e in state.exchanges_on(record.id)]
    if record.verdict:
        speakers.append((Text("Tier 2", "bold"), record.verdict.reasoning, record.verdict.citations))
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
    pictures = (_picture(crop, raw) for crop in crops_of(checked))
    return stack([title, missing, _excerpt(checked.rows) if checked.excerpt else None, *pictures])


def _picture(crop: Crop, raw: Path) -> RenderableType:
    from macprobe.evidence.raw import RawFolder
    from macprobe.views.terminal.picture import Sketch

    try:
        sketch = Sketch(crop.image(raw), SKETCH_PIXELS_HIGH)
    except BadInput as missing:
        return Text(str(missing), "muted")
    return Group(sketch, Text(str(RawFolder(raw).path(crop.picture.sha256, ".png")), "muted"))


def _excerpt(rows: Sequence[tuple[str, str, bool]]) -> Table:
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(justify="right", no_wrap=True, width=max([5, *(len(label) for label, _, _ in rows)]) + 2)
    table.add_column(overflow="fold", ratio=1)
    for label, line, is_cited in rows:
        if is_cited:
            table.add_row(Text(f"▶ {label}", "accent.bold"), Text(line, "bold"), style="cited")
        else:
            table.add_row(Text(label, "faint"), Text(line, "muted"))
    return table
