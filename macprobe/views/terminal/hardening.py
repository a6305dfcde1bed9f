"""A hardening: its rounds in figures, and each change beside what it replaced."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from macprobe.errors import Remedy
from macprobe.records.answer import lead_of
from macprobe.records.dive import DiveState
from macprobe.records.hardening import Answered, Task, Version
from macprobe.records.headline import round_figures
from macprobe.records.pending import contradictions, open_tasks, waiting_rulings
from macprobe.records.text import clip
from macprobe.views.terminal.conflicts import conflicts_page
from macprobe.views.terminal.layout import BLANK, hanging, heading, listing, stack
from macprobe.views.terminal.marks import headline_text

CONTEXT_CHARS = 160
LOPSIDED = 3
MAX_COMPARED_WORDS = 1_500
_SIGNALS = {"majority": "a majority saw it", "ruled": "you ruled on it", "lone": "no majority"}
_ACTION_STYLES = {"applied": "good", "declined": "caution", "task": "accent"}

SEARCH_QUESTION = "Let seats search the web?"
SEARCH_RISK = "They can check facts, but words from the document may reach a search engine."


def cast_table(state: DiveState) -> Table:
    assert state.hardening
    charter, table = state.hardening.charter, listing("Role", "Seat", "Family", "Sent to")
    roles = [("Author", charter.author), *(("Reviewer", seat) for seat in charter.reviewers), ("Judge", charter.judge)]
    for role, seat in (*roles, ("Clerk", charter.clerk)):
        cells = (seat.name, seat.family, seat.destination or "") if seat else ("none",)
        table.add_row(Text(role, "muted"), *map(Text, cells))
    return table


def search_line(state: DiveState, how_to_start: str, how_to_stop: str) -> Text:
    if not state.search:
        return Text(f"No web search. To let seats check facts on the web: {how_to_start}", "muted")
    return Text(
        f"Seats that can will search the web, with words from the document. For a private one: {how_to_stop}", "caution"
    )


def rounds_table(state: DiveState) -> Table:
    table = listing("Round", "Filed", "Distinct", "New", "Ready", "Verdict", "Tokens", "Searches", "Cost")
    for figures in round_figures(state):
        table.add_row(*map(Text, figures))
    return table


def hardening_page(state: DiveState) -> Group:
    assert state.hardening
    parts: list[RenderableType] = [Text(state.title, "bold"), headline_text(state), BLANK]
    parts += [Text.assemble((lead.verdict, "bold"), " ", lead.findings), BLANK] if (lead := lead_of(state)) else []
    parts += [rounds_table(state), *conflicts_page(state)]
    for version in state.hardening.versions:
        if answers := version.revision.answers:
            later = ", later calls" * (version is not state.hardening.of_round(version.revision.round)[0])
            parts += [BLANK, heading(f"Round {version.revision.round}{later}"), answers_table(answers, 200)]
    if tasks := open_tasks(state):
        needs = hanging((Text(task.id, "accent"), Text(task.finding.needs)) for task in tasks)
        how = Text(f'To answer one: macprobe document answer {state.id} {tasks[0].id} "…"', "muted")
        parts += [BLANK, heading("Tasks for you", "caution"), needs, how]
    if rulings := waiting_rulings(state):
        waiting = hanging((Text(f"round {each.round}", "muted"), Text(each.text)) for each in rulings)
        go_on = Text(str(Remedy("resume", state.id)), "muted")
        parts += [BLANK, heading("Your calls that the author has not had", "caution"), waiting, go_on]
    if fights := contradictions(state):
        lines = ((Text(f"round {round.round}, {row.id}", "muted"), Text(row.reading)) for round, row in fights)
        parts += [BLANK, heading("Open contradictions, for you to rule on", "disagree"), hanging(lines)]
    return Group(*parts)


def answers_table(answers: Sequence[Answered], chars: int = 2_000) -> Table:
    def said(answer: Answered) -> Group:
        ground = f"you answered {answer.follows}" if answer.follows else _SIGNALS[answer.signal]
        words = Text.assemble(clip(answer.text, chars), (f"  {ground}{', only recalled' * answer.recalled}", "muted"))
        notes = {"Author": answer.reason, "Needs": answer.needs, "Same as": answer.same_as}
        return stack([words, *(Text(f"{label}: {note}", "muted") for label, note in notes.items() if note)])

    return hanging((Text(each.action, _ACTION_STYLES[each.action]), said(each)) for each in answers)


def task_detail(task: Task) -> Group:
    finding = task.finding
    source = f"From round {finding.round}{', only recalled by its reviewer' * finding.recalled}"
    return Group(Text(finding.needs, "bold"), BLANK, heading(source), Text(finding.text))


def change_detail(version: Version, number: int) -> Group:
    change, before = version.revision.changes[number], version.before
    lead, tail = before[: change.start].rpartition("\n")[2], before[change.end :].partition("\n")[0]
    lead = lead if len(lead) <= CONTEXT_CHARS else "…" + lead[-CONTEXT_CHARS:]
    tail = tail if len(tail) <= CONTEXT_CHARS else tail[:CONTEXT_CHARS] + "…"
    linked = [version.revision.answers[place] for place in change.answers]
    findings = answers_table(linked) if linked else Text("It names no finding.", "caution")
    rejected = (
        Text("You rejected this change, so it is not in the document.", "bad") if number in version.rejected else None
    )
    diff = versions_side_by_side(lead + before[change.start : change.end] + tail, lead + change.new + tail)
    return stack([rejected, diff, heading("Why"), findings])


def versions_side_by_side(before: str, after: str) -> RenderableType:
    """Long runs of lines that did not change are folded. Where one column would be mostly empty, they are stacked."""
    shorter, longer = sorted((len(before), len(after)))
    if longer > max(LOPSIDED * shorter, CONTEXT_CHARS):
        was, now = _marked(before.rstrip(), after.rstrip())
        return Group(Text("Before", "muted"), was or Text("(nothing)", "faint"), BLANK, Text("After", "muted"), now)
    table = Table(
        "Before", "After", box=box.MINIMAL, show_edge=False, expand=True, header_style="muted", pad_edge=False
    )
    table.border_style = "faint"
    for column in table.columns:
        column.ratio, column.overflow = 1, "fold"
    old, new = before.splitlines(), after.splitlines()
    for number, hunk in enumerate(SequenceMatcher(None, old, new).get_grouped_opcodes(1)):
        if number:
            table.add_row(*[Text("⋯", "faint")] * 2)
        for kind, *spans in hunk:
            left, right = "\n".join(old[spans[0] : spans[1]]), "\n".join(new[spans[2] : spans[3]])
            table.add_row(*([Text(clip(left, 80), "muted")] * 2 if kind == "equal" else _marked(left, right)))
    return table


def _marked(old: str, new: str) -> tuple[Text, Text]:
    """Struck and underlined as well as coloured."""
    old_words, new_words, left, right = re.split(r"(?<=\s)", old), re.split(r"(?<=\s)", new), Text(), Text()
    if len(old_words) + len(new_words) > MAX_COMPARED_WORDS:
        return Text(old, "removed"), Text(new, "added")
    for kind, *spans in SequenceMatcher(None, old_words, new_words).get_opcodes():
        left.append("".join(old_words[spans[0] : spans[1]]), "" if kind == "equal" else "removed")
        right.append("".join(new_words[spans[2] : spans[3]]), "" if kind == "equal" else "added")
    return left, right
