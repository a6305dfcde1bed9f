"""A dive at a glance: its brief, its freeze, its seats and its map."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from macprobe.records.brief import Brief
from macprobe.records.dive import STAGE_NAMES, DiveState
from macprobe.records.freeze import Freeze
from macprobe.records.text import counted
from macprobe.views.model import DiveView
from macprobe.views.model.plan import PlanView
from macprobe.views.model.rows import RowView
from macprobe.views.model.sections import SECTIONS
from macprobe.views.model.summary import summary_of
from macprobe.views.model.summary.shape import excerpt
from macprobe.views.terminal import marks
from macprobe.views.terminal.comments import comments
from macprobe.views.terminal.conflicts import conflicts_page
from macprobe.views.terminal.doctrine import doctrine_page
from macprobe.views.terminal.follow_up import changes_page
from macprobe.views.terminal.layout import BLANK, hanging, heading, listing
from macprobe.views.terminal.links import allowable_links
from macprobe.views.terminal.plan import item_status, plan_page

if TYPE_CHECKING:
    from macprobe.evidence.drift import Drift

LISTED = 40
ROWS_LISTED = 15
QUESTIONS_LISTED = 3
OMITTED_LISTED = 6


def dive_page(state: DiveState, *, in_full: bool = False) -> Group:
    """The answer, then titles. `in_full` gives every row's text, and the whole plan."""
    dive = DiveView(state)
    summary = summary_of(state) if dive.headline.answer else None
    parts: list[RenderableType] = [
        Text.assemble((state.title, "bold"), (f"  {state.id} · at {STAGE_NAMES[state.stage]}", "muted")),
        *([marks.answer_text(dive.headline.answer)] if dive.headline.answer else []),
        marks.headline_text(state),
    ]
    if summary and summary.why:
        parts += [BLANK, Text(summary.why)]
    parts += conflicts_page(state)
    if dive.seats:
        parts += [BLANK, _seats(dive)]
    if dive.rows:
        notes = (Text(note, "caution") for note in dive.drafting_notes)
        parts += [*_map(dive, in_full), BLANK, *notes, marks.legend(dive.rows)]
    if said := [(Text(row.id, "muted"), Group(*comments(row))) for row in dive.rows if row.comments]:
        parts += [BLANK, heading("Comments"), hanging(said)]
    parts += changes_page(state, in_full=in_full)
    for done in dive.debate:
        stopped = f"; stopped because {done.stopped}" if done.stopped else ""
        parts.append(Text(f"Debate, round {done.round}. Open: {', '.join(done.open) or 'none'}{stopped}", "muted"))
    if state.tenets is not None:
        parts.append(doctrine_page(state))
    if state.plan and dive.plan:
        parts += [BLANK, plan_page(state, state.plan)] if in_full else _work(dive.plan)
    return Group(*parts)


def _seats(dive: DiveView) -> Table:
    table = listing("", "Seat", "Family", "Choice")
    for seat in dive.seats:
        packet = dive.packets.get(seat.name)
        said = Text(packet.short_choice) if packet else Text(seat.failure or seat.status, "bad")
        table.add_row(Text(seat.letter, "muted"), Text(seat.name, "bold"), Text(seat.panelist.family), said)
    return table


def _map(dive: DiveView, in_full: bool) -> Iterator[RenderableType]:
    columns = "".join(f" {seat.letter}" for seat in dive.seats)
    for section, rows in dive.sections.items():
        shown = rows if in_full else _worth_a_line(rows)
        table = Table(box=None, pad_edge=False, expand=True, header_style="muted", padding=(0, 1, 0, 0))
        table.add_column(Text(SECTIONS[section].upper(), rows[0].bucket), width=14, no_wrap=True)
        table.add_column(columns, width=len(columns) + 1, no_wrap=True)
        table.add_column(ratio=1, overflow="fold")
        for row in shown:
            words = Text.assemble(("↳ " * bool(row.cause), "muted"), _words(row, in_full), marks.flags(row))
            table.add_row(Text.assemble(marks.gravity(row.record), (f" {row.id}", "muted")), marks.stances(row), words)
        if len(shown) < len(rows):
            table.add_row("", "", Text(f"and {len(rows) - len(shown):,} more", "muted"))
        yield from (BLANK, table)


def _words(row: RowView, in_full: bool) -> str:
    return row.text if in_full else row.title if row.record.title else excerpt(row.text)


def _worth_a_line(rows: Sequence[RowView]) -> Sequence[RowView]:
    """The first of them, and all that block or are disputed."""
    most = QUESTIONS_LISTED if rows[0].section == "questions" else ROWS_LISTED
    return [row for place, row in enumerate(rows) if place < most or _stands_out(row)]


def _stands_out(row: RowView) -> bool:
    return row.blocking or row.record.contested or bool(row.record.conflicts or row.comments)


def _work(plan: PlanView) -> list[RenderableType]:
    lines = [
        (
            Text(item.id, "muted"),
            Text.assemble(excerpt(item.title), "  ", item_status(item) if item.status != "todo" else ""),
        )
        for item in plan.work
    ]
    caveats = {"unreviewed": not plan.reviewed, "a seat's draft, not approved": plan.unapproved}
    title = ", ".join(["Plan", *(caveat for caveat, applies in caveats.items() if applies)])
    return [BLANK, heading(title, "accent.bold"), hanging(lines) if lines else Text("It calls for no work.")]


def review_log(state: DiveState) -> Table:
    table = listing("When", "Who", "What, and why")
    for entry, what in state.map_log:
        table.add_row(Text(f"{entry.at.astimezone():%Y-%m-%d %H:%M}", "muted"), Text(entry.by), Text(what))
    return table


def brief_page(brief: Brief) -> Group:
    parts: list[RenderableType] = [
        Text(brief.question, "bold"),
        *([BLANK, Text(brief.context)] if brief.context else []),
    ]
    lists = {"Options": brief.options_by_id, "Cruxes": brief.cruxes_by_id, "Anti-brief": brief.anti_brief_by_id}
    for title, lines in lists.items():
        if lines:
            parts += [BLANK, heading(title), _labelled(lines)]
    return Group(*parts, BLANK, *(Text(doubt, "caution") for doubt in brief.doubts()))


def freeze_page(freeze: Freeze, drifted: "Drift | None") -> Group:
    parts: list[RenderableType] = [Text(f"✓ {line}", "good.bold") for line in freeze.contents()]
    parts += [Text(f"! {gap}", "caution") for gap in freeze.gaps()]
    parts += [drift_line(drifted)] if drifted else []
    links = allowable_links(freeze)
    lists = {
        "Changed since the freeze": [Text(path) for path in drifted.changed] if drifted else [],
        "Changed, but not shown to seats": [
            Text.assemble(item.path, (f"  {item.change}; {item.reason}", "muted"))
            for item in freeze.unshown
            if item.change != "untracked"
        ],
        "Untracked, so seats get only the name; `git add` takes one in": [Text(item.path) for item in freeze.untracked],
        "Not UTF-8": [Text.assemble(path, (f"  read as {name}", "muted")) for path, name in freeze.encodings.items()],
        "Named in the brief": [Text(name) for name in freeze.named if "://" not in name],
        "Uncommitted, and included": [Text(path) for path in freeze.uncommitted],
        "Pages": [
            Text.assemble(
                page.cited_as,
                f"  after {page.steps[-1]}" if page.steps else "",
                (f"  {page.title}, HTTP {page.status}, {counted(len(page.screenshots), 'screenshot')}", "muted"),
                ("  behind your login" if page.behind_login else "", "caution"),
                ("" if str(page.status) in page.failure else f"  {page.failure}", "bad"),
            )
            for page in freeze.pages
        ],
        "Sent by steps": [Text(request) for page in freeze.pages for request in page.sent],
        "Links not followed; `- follow: URL` in the brief allows one, and * stands for anything": [
            Text.assemble(item.path, (f"  {item.reason}", "muted")) for item in links
        ],
    }
    for title, lines in lists.items():
        if lines:
            parts += [BLANK, heading(f"{title} ({len(lines):,})"), *_first(lines)]
    reasons: dict[str, list[str]] = {}
    listed = {item.path for item in freeze.unshown} | {item.path for item in links}
    omitted = [item for item in freeze.omitted if item.path not in listed]
    for item in omitted:
        reasons.setdefault(item.reason, []).append(item.path)
    if reasons:
        parts += [BLANK, heading(f"Omitted ({len(omitted):,}; all are listed in freeze.json)")]
    for reason, paths in sorted(reasons.items(), key=lambda each: len(each[1])):
        more = f", and {len(paths) - OMITTED_LISTED:,} more" * (len(paths) > OMITTED_LISTED)
        parts.append(Text.assemble((f"{reason}: ", "muted"), ", ".join(paths[:OMITTED_LISTED]), (more, "muted")))
    return Group(*parts)


def drift_line(drifted: "Drift") -> Text:
    if not (drifted.commits or drifted.changed):
        return Text("Nothing has changed since the freeze.", "muted")
    if drifted.elsewhere:
        return Text(f"Your checkout differs in {counted(len(drifted.changed), 'source')}", "muted")
    commits = f"{counted(drifted.commits, 'commit')}, " if drifted.commits else ""
    changes = f"{commits}{counted(len(drifted.changed), 'source')} changed"
    return Text(f"Since the freeze: {changes}", "caution")


def _first(lines: Sequence[Text]) -> list[Text]:
    rest = [Text(f"and {len(lines) - LISTED:,} more, listed in freeze.json", "muted")] if len(lines) > LISTED else []
    return [*lines[:LISTED], *rest]


def _labelled(lines: Mapping[str, str]) -> Table:
    return hanging((Text(label, "muted"), Text(line)) for label, line in lines.items())
