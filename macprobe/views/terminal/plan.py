"""The plan, as a page."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.plan import Acceptance, Plan, Point, Voice, WorkItem
from macprobe.views.model.plan import PlanView, check_in_words
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack
from macprobe.views.terminal.rows import audit_line, check_detail

_STATUS_STYLES = {"todo": "muted", "started": "violet", "done": "good", "dropped": "muted"}


def plan_page(state: DiveState, record: Plan, *, steps_only: bool = False) -> Group:
    plan = PlanView.of(state, record)
    title = heading("Decision" if plan.reviewed else "Decision (unreviewed)", "accent.bold")
    stale = Text("The map has changed since this plan was written.", "caution") if plan.stale else None
    steps = [Group(BLANK, item_detail(state, item, plan.notes_on(item))) for item in plan.work]
    work: list[RenderableType] = [BLANK, heading("Steps", "accent.bold"), provenance(plan), *steps] if steps else []
    return stack([title, decision_text(plan), stale, *work, None if steps_only else beyond_the_steps(plan)])


def decision_text(plan: PlanView) -> Text:
    lines = [Text(plan.decision, "bold"), *(Text(f"On condition: {each}") for each in plan.conditions)]
    return Text("\n").join([*lines, Text(plan.basis, "muted")])


def provenance(plan: PlanView) -> Text:
    return Text(plan.provenance, "caution" if plan.unapproved else "muted")


def beyond_the_steps(plan: PlanView) -> Group:
    return Group(*_beyond(plan))


def item_status(item: WorkItem) -> Text:
    failed = item.status != "done" and item.acceptance is not None and not item.acceptance.passed
    if failed:
        return Text("not accepted", "bad")
    return Text("" if item.status == "todo" else item.status, _STATUS_STYLES[item.status])


def item_detail(state: DiveState, item: WorkItem, notes: Sequence[str] = ()) -> Group:
    to_do = [*filter(None, [item.detail]), *(f"• {part}" for part in item.parts)]
    facts: dict[str, RenderableType | None] = {
        "Do": Text("\n".join(to_do)) if to_do else None,
        "Done when": Text(item.done_when),
        "Paths": Text(", ".join(item.paths), "accent") if item.paths else None,
        "Check": Text(check_in_words(state, item)) if item.check else None,
        "Rows": Text(", ".join(item.rows), "muted") if item.rows and not item.first else None,
        "Audit": _acceptance(item.acceptance) if item.acceptance else None,
    }
    title = Text.assemble((f"{item.id}  ", "muted"), (item.title, "bold"), (f"  {' · '.join(notes)}", "violet"))
    return Group(title, hanging((Text(f"  {label}", "muted"), fact) for label, fact in facts.items() if fact))


def _acceptance(acceptance: Acceptance) -> Group:
    result = Text(f"{'Passed' if acceptance.passed else 'Failed'} at commit {acceptance.commit[:7]}")
    alone = Text("No other seat could audit it.", "caution") if acceptance.passed and not acceptance.audit else None
    run, audit = acceptance.run, acceptance.audit
    return stack([result, check_detail(run) if run else None, audit_line(audit) if audit else alone])


def _beyond(plan: PlanView) -> Iterator[RenderableType]:
    if plan.consequences:
        yield from (BLANK, heading("Consequences"), Text(plan.consequences))
    if plan.dissent:
        yield from (BLANK, heading("Dissent", "disagree"))
        yield hanging((Text(point.row, "muted"), _dissent(point)) for point in plan.dissent)
    for title, points in plan.lists.items():
        yield from (BLANK, heading(title))
        yield hanging((Text(point.row, "muted"), _line(point)) for point in points)


def _line(point: Point) -> Text:
    return Text.assemble(point.title or point.text, (f"  {point.standing}", "muted"))


def _dissent(point: Point) -> Group:
    voices = [voice for voice in point.voices if voice.words != point.text or len(point.voices) > 1]
    alone = f", from {point.voices[0].seat}" if point.voices and not voices else ""
    said = hanging((Text(voice.seat, "bold"), _voice(voice)) for voice in voices) if voices else None
    return stack([Text(point.text, "bold"), Text(point.standing + alone, "muted"), said])


def _voice(voice: Voice) -> Text:
    cited = f"  ({'; '.join(voice.citations)})" if voice.citations else ""
    return Text.assemble((f"{voice.side}  ", "violet"), voice.words, (cited, "muted"))
