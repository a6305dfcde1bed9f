"""The exports that are one text each."""

import json
import shlex
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from macprobe.errors import BadInput, Remedy
from macprobe.records.dive import DiveState
from macprobe.records.freeze import EXPORT_MARK
from macprobe.records.plan import Plan, WorkItem
from macprobe.records.text import counted
from macprobe.views.html import html_report, pictures_behind_login
from macprobe.views.json import report
from macprobe.views.markdown import marked, render
from macprobe.views.model import DiveView
from macprobe.views.model.headline import Headline
from macprobe.views.model.summary import summary_of
from macprobe.views.model.summary.shape import excerpt
from macprobe.views.sarif import sarif_text

LOGIN_WARNING = "Anyone who gets the file will see whatever those pages showed."
SUMMARY_WORDS = 300
_MARK_WORDS = 8
"""What the comments in a saved file add."""


def plan_of(state: DiveState) -> Plan:
    if not state.plan:
        raise BadInput("This dive has no plan yet.", Remedy("write_plan", state.id))
    return state.plan


def _require_map(state: DiveState) -> None:
    if not state.draft:
        raise BadInput("This dive has no map yet.", Remedy("resume", state.id))


def summary_text(state: DiveState) -> str:
    """With as many entries as fit. It is made to be pasted, so like an issue it mentions nobody."""
    if state.round:
        raise BadInput("A round has no summary of its own. Name the hardening, without the round's number.")
    if not state.hardening:
        _require_map(state)
    dive, whole = DiveView(state), summary_of(state)

    def text(entries: int) -> str:
        summary = whole.with_entries(entries)
        return render("summary", for_issue=True, dive=dive, summary=summary, title=excerpt(state.title))

    sizes = range(1, whole.most_entries)
    return text(bisect_right(sizes, SUMMARY_WORDS - _MARK_WORDS, key=lambda entries: len(text(entries).split())))


def markdown_report(state: DiveState) -> str:
    """The answer, the plan's work if there is a plan, and the map behind them."""
    _require_map(state)
    return marked(render("report", dive=DiveView(state), summary=None if state.round else summary_of(state)))


def html_text(state: DiveState, raw: Path | None = None, *, logged_in: bool = False) -> str:
    _require_map(state)
    return html_report(state, raw, logged_in=logged_in)


def login_question(state: DiveState, raw: Path) -> str:
    """What to ask before the HTML report is written, if anything."""
    _require_map(state)
    number = pictures_behind_login(state, raw)
    return f"Include {counted(number, 'picture')} taken behind your login?" if number else ""


def json_report(state: DiveState) -> str:
    headline = Headline.of(state)
    lead = {"generator": EXPORT_MARK, "answer": None, "facts": headline.facts, "caveats": headline.caveats}
    return json.dumps(lead | report(state), indent=2, ensure_ascii=False) + "\n"


def sarif_report(state: DiveState) -> str:
    _require_map(state)
    return sarif_text(state)


def decision_record(
    state: DiveState,
    name_of: Callable[[str], str] = str,
    links: Sequence[str] = (),
    more: Mapping[str, str] | None = None,
) -> str:
    """MADR's front matter must open the file, so the mark is a comment inside it. A numbered log gives the rest."""
    plan_of(state)
    dive = DiveView(state)
    signature = dive.headline.signature
    accepted = signature and not dive.headline.plan_stale and dive.outlook.decided
    cosigners = [each.by for each in state.team.cosignatures if not each.stale]
    successors = ", ".join(map(name_of, state.shelving.superseded_by))
    front = {
        "status": f"superseded by {successors}" if successors else "accepted" if accepted else "proposed",
        "date": signature.on if signature else dive.opened,
        "decision-makers": list(dict.fromkeys([signature.by, *cosigners])) if signature else [],
        "consulted": [f"{name} ({each.author.model or 'model not stated'})" for name, each in state.packets.items()],
    }
    matter = yaml.safe_dump({**front, **(more or {})}, sort_keys=False, allow_unicode=True)
    return f"---\n# {EXPORT_MARK}\n{matter}---\n\n{render('adr', dive=dive, links=links)}"


def work_order(state: DiveState, item: WorkItem) -> str:
    return marked(order_text(DiveView(state), item, for_issue=False))


def order_text(dive: DiveView, item: WorkItem, *, for_issue: bool) -> str:
    def command(verb: str) -> str:
        return shlex.join(["macprobe", "plan", verb, dive.id, item.id])

    return render("order", for_issue=for_issue, dive=dive, item=item, command=command)


class ExportedDocument(NamedTuple):
    about: str
    ending: str
    text: Callable[[DiveState], str]
    bare: bool = False
    """It is for pasting, so only a saved file gets the export's mark."""


DOCUMENTS = {
    "summary": ExportedDocument("Summary, to paste to a team", "-summary.md", summary_text, bare=True),
    "html": ExportedDocument("HTML report, in one file", ".html", html_text),
    "markdown": ExportedDocument("Markdown: the answer, the plan and the map", ".md", markdown_report),
    "adr": ExportedDocument("Decision record (MADR)", "-adr.md", decision_record),
    "json": ExportedDocument("JSON", ".json", json_report),
    "sarif": ExportedDocument("SARIF, for code scanning", ".sarif", sarif_report),
}
