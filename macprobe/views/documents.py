"""The exports that are one text each."""

import json
import shlex
from collections.abc import Callable
from typing import NamedTuple

import yaml

from macprobe.errors import BadInput
from macprobe.records import headline
from macprobe.records.dive import DiveState
from macprobe.records.freeze import EXPORT_MARK
from macprobe.records.plan import Plan, WorkItem, waves
from macprobe.views.html import html_report
from macprobe.views.json import report
from macprobe.views.markdown import markdown, marked


def plan_of(state: DiveState) -> Plan:
    if not state.plan:
        raise BadInput(f"This dive has no plan yet. Write it with: macprobe resume {state.id} --until plan")
    return state.plan


def markdown_report(state: DiveState) -> str:
    """The plan, if there is one, and the map behind it."""
    if not state.draft:
        raise BadInput(f"This dive has no map yet. Go on with: macprobe resume {state.id}")
    names = ["plan", "map"] if state.plan else ["map"]
    return marked("\n".join(markdown(name, state) for name in names))


def json_report(state: DiveState) -> str:
    lead = {"generator": EXPORT_MARK, "facts": headline.facts(state), "caveats": headline.caveats(state)}
    return json.dumps(lead | report(state), indent=2, ensure_ascii=False) + "\n"


def decision_record(state: DiveState) -> str:
    """MADR's front matter must open the file, so the mark is a comment inside it."""
    plan = plan_of(state)
    signature = state.signature if state.gate == "signed" else None
    accepted = signature and not state.plan_stale and plan.decision != "Undecided"
    front = {
        "status": "accepted" if accepted else "proposed",
        "date": (signature.at if signature else state.opened).date(),
        "decision-makers": [signature.by] if signature else [],
        "consulted": [f"{name} ({each.author.model or 'model not stated'})" for name, each in state.packets.items()],
    }
    matter = yaml.safe_dump(front, sort_keys=False, allow_unicode=True)
    return f"---\n# {EXPORT_MARK}\n{matter}---\n\n{markdown('adr', state)}"


def work_order(state: DiveState, item: WorkItem) -> str:
    return marked(order_text(state, item, for_issue=False))


def order_text(state: DiveState, item: WorkItem, *, for_issue: bool) -> str:
    placed = waves(state.work)
    number = next(number for number, wave in enumerate(placed) if item in wave)
    earlier = [other for wave in placed[:number] for other in wave]
    return markdown(
        "order",
        state,
        for_issue=for_issue,
        item=item,
        wave=number + 1,
        beside=[other for other in placed[number] if other != item],
        before=[other for other in earlier if item.shared_path(other) or (other.first and not item.first)],
        command=lambda verb: shlex.join(["macprobe", "plan", verb, state.id, item.id]),
    )


class Document(NamedTuple):
    about: str
    ending: str
    text: Callable[[DiveState], str]


DOCUMENTS = {
    "html": Document("HTML report, in one file", ".html", html_report),
    "markdown": Document("Markdown: the plan and the map", ".md", markdown_report),
    "adr": Document("Decision record (MADR)", "-adr.md", decision_record),
    "json": Document("JSON", ".json", json_report),
}
