"""The plan, as a page."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.plan import Acceptance, Plan, Point, Voice, WorkItem
from macprobe.views.model.plan import PlanView
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack
from macprobe.views.terminal.rows import audit_line, check_detail

_STATUS_STYLES = {"todo": "muted", "started": "violet", "done": "good", "dropped": "muted"}
_SECTION_STYLES = {"Dissent": "disagree", "Open risks": "unknown", "Settled": "agree", "Parked": "out"}


def plan_page(state: DiveState, record: Plan) -> Group:
    plan = PlanView.of(state, record)
    work = [
        Group(BLANK, heading(f"Wave {number}", "accent.bold"), *map(item_detail, wave))
        for number, wave in enumerate(plan.waves, 1)
    ]
    return Group(_decision(plan), *work, *_sections(plan))


def decision_page(plan: PlanView) -> Group:
    """All but the work."""
    return Group(_decision(plan), *_sections(plan))


def _decision(plan: PlanView) -> Group:
    title = heading("Decision" if plan.reviewed else "Decision (unreviewed)", "accent.bold")
    consequences = Text.assemble(("Consequences: ", "muted.bold"), plan.consequences) if plan.consequences else None
    return stack([title, Text(plan.decision, "bold"), Text(plan.basis, "muted"), consequences])


def item_status(item: WorkItem) -> Text:
    failed = item.status != "done" and item.acceptance is not None and not item.acceptance.passed
    return Text("not accepted", "bad") if failed else Text(item.status, _STATUS_STYLES[item.status])


def item_detail(item: WorkItem) -> Group:
    locked = f"  locked by {item.started_by}" if item.status == "started" else ""
    facts: dict[str, RenderableType | None] = {
        "Rows": Text(f"{', '.join(item.rows) or 'none'}. {item.because}", "muted"),
        "Paths": Text.assemble((", ".join(item.paths) or "none named", "accent"), (locked, "caution")),
        "Owner": Text.assemble(item.owner, (f"  {item.owner_why}", "muted")) if item.owner else None,
        "Done when": Text(item.done_when),
        "Check": Text(item.check) if item.check else None,
        "Audit": _acceptance(item.acceptance) if item.acceptance else None,
    }
    title = Text.assemble((f"{item.id}  ", "muted"), (item.title, "bold"), "  ", item_status(item))
    return Group(title, hanging((Text(f"  {label}", "muted"), fact) for label, fact in facts.items() if fact))


def _acceptance(acceptance: Acceptance) -> Group:
    result = Text(f"{'Passed' if acceptance.passed else 'Failed'} at commit {acceptance.commit[:7]}")
    alone = Text("No other seat could audit it.", "caution") if acceptance.passed and not acceptance.audit else None
    run, audit = acceptance.run, acceptance.audit
    return stack([result, check_detail(run) if run else None, audit_line(audit) if audit else alone])


def _sections(plan: PlanView) -> Iterator[RenderableType]:
    """Even a thin list keeps the dissent."""
    for title, points in plan.sections.items():
        if points and (title == "Dissent" or not plan.thin):
            yield from (BLANK, heading(title, _SECTION_STYLES[title]))
            yield hanging((Text(point.row, "muted"), _point(point)) for point in points)


def _point(point: Point) -> Group:
    voices = [voice for voice in point.voices if voice.words != point.text or len(point.voices) > 1]
    alone = f", from {point.voices[0].seat}" if point.voices and not voices else ""
    said = hanging((Text(voice.seat, "bold"), _voice(voice)) for voice in voices) if voices else None
    return stack([Text(point.text, "bold"), Text(point.standing + alone, "muted"), said, BLANK])


def _voice(voice: Voice) -> Text:
    cited = f"  ({'; '.join(voice.citations)})" if voice.citations else ""
    return Text.assemble((f"{voice.side}  ", "violet"), voice.words, (cited, "muted"))
