"""The problems that stand as SARIF 2.1.0, within what GitHub's code scanning accepts."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple
from urllib.parse import quote

from macprobe.records.base import digest
from macprobe.records.dive import DiveState
from macprobe.records.freeze import DIFF_PREFIX, EXPORT_MARK
from macprobe.records.headline import caveats
from macprobe.records.map.row import Row
from macprobe.records.problems import fixes_of, open_problems, problem_text
from macprobe.records.sealed import CheckedCitation, Statement
from macprobe.records.standing import Problem, accusers, called_side, described, on_the_map, progress
from macprobe.records.text import clip, one_line
from macprobe.views.markdown.escaping import without_references

Json = dict[str, Any]
SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
LEVELS = {"blocker": "error", "major": "warning", "minor": "note"}
_DESCRIPTION_CHARS = 1000


class Place(NamedTuple):
    path: str
    lines: tuple[int, int] | None = None
    code: str = ""


class Alert(NamedTuple):
    problem: Problem
    text: str
    places: list[Place]
    refuted: str = ""
    """By whom and why."""


def sarif_text(state: DiveState) -> str:
    alerts = list(_identified([*_standing(state), *_refuted(state)]))
    driver = {"name": "macprobe", "version": version("macprobe"), "rules": [_rule(*each) for each in alerts]}
    notes = [{"level": "note", "message": _message(caveat)} for caveat in caveats(state)]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not state.waiting, "toolExecutionNotifications": notes}],
        "results": [_result(state, *each) for each in alerts],
    }
    # A saved export's checksum goes after the first line, and the schema allows a stranger only in `properties`.
    log = {"properties": {"generator": EXPORT_MARK, "dive": state.id}, "$schema": SCHEMA, "version": "2.1.0"}
    return json.dumps(log | {"runs": [run]}, indent=2, ensure_ascii=False) + "\n"


def _standing(state: DiveState) -> Iterator[Alert]:
    """For a review, those that its gate counts. For a decision, those that it does not avoid."""
    if state.review:
        problems = progress(state).standing
    else:
        unavoided = {row.id for row in open_problems(state)}
        problems = [each for each in on_the_map(state).values() if each.row in unavoided]
    for problem in problems:
        if problem.dive != state.id:
            yield _carried(state, problem)
            continue
        row = state.map.row(problem.row)
        fixes = [f"Fix: {fix}" for fix in fixes_of(state, row)[:1]]
        dissent = ["The seats disagree on this."] * (row.contested and not called_side(row))
        text = "\n\n".join([problem_text(state, row), *fixes, *dissent])
        yield Alert(problem, text, _places(state, _claims(state, row)))


def _refuted(state: DiveState) -> Iterator[Alert]:
    for row in state.map.rows.values():
        side, claims = called_side(row), accusers(state, row)
        if side and claims and all(each.side != side for each in claims):
            said = _claims(state, row)
            why = "; ".join(row.calls()) or "its cause was refuted"
            yield Alert(Problem(said[0].label, row.severity, row.id, state.id), said[0].text, _places(state, said), why)


def _carried(state: DiveState, problem: Problem) -> Alert:
    """No seat raised it again. Its lines were counted at an earlier commit, so only its files are given."""
    findings = state.compared.findings if state.compared else ()
    claims = next(each.claims for each in findings if (each.dive, each.row) == (problem.dive, problem.row))
    places = [place._replace(lines=None) for place in _places(state, claims)]
    return Alert(problem, claims[0].text if claims else problem.title, places)


def _claims(state: DiveState, row: Row) -> list[Statement]:
    return [state.statements[each.statement] for each in accusers(state, row)]


def _places(state: DiveState, claims: Sequence[Statement]) -> list[Place]:
    """The files of the repository that they cite, or else name. Those with lines come first."""
    cited = [_place(each) for claim in claims for each in claim.citations if each.located and each.excerpt]
    named = [Place(path) for claim in claims for path in claim.frozen_paths]
    freeze = state.freeze
    others = {each.source for each in freeze.stored if each.kind in ("document", "page")} if freeze else set()
    found = [place for place in cited if place.path not in others] or [p for p in named if p.path not in others]
    return sorted(dict.fromkeys(found), key=lambda place: not place.lines)


def _place(citation: CheckedCitation) -> Place:
    code = [line.strip() for _, line, is_cited in citation.rows if is_cited and line.strip()]
    return Place(citation.path, None if citation.removed else citation.at, code[0] if code else "")


def _identified(alerts: list[Alert]) -> Iterator[tuple[str, Alert]]:
    """By the code that is cited, since seats word a problem afresh in each review and lines move."""
    seen: Counter[str] = Counter()
    for alert in alerts:
        first = alert.places[0] if alert.places else Place("")
        key = digest([first.path, one_line(first.code or alert.problem.title)])[:16]
        seen[key] += 1
        yield f"{key}:{seen[key]}", alert


def _rule(fingerprint: str, alert: Alert) -> Json:
    """Each problem is its own rule, because an alert takes its title from its rule."""
    return {
        "id": f"macprobe/{fingerprint}",
        "shortDescription": {"text": without_references(alert.problem.title)},
        "fullDescription": {"text": clip(without_references(alert.text), _DESCRIPTION_CHARS)},
        "help": {"text": f"See the evidence with: macprobe show {alert.problem.dive}"},
        "defaultConfiguration": {"level": LEVELS[alert.problem.severity]},
    }


def _result(state: DiveState, fingerprint: str, alert: Alert) -> Json:
    problem, (first, *others) = alert.problem, alert.places or [_anywhere(state)]
    said = [alert.text, described(state, problem), "No line of this commit is cited." * (not first.lines)]
    suppression = {"kind": "external", "status": "accepted", "justification": alert.refuted}
    return {
        "ruleId": f"macprobe/{fingerprint}",
        "level": LEVELS[problem.severity],
        "message": _message("\n\n".join(filter(None, said))),
        "locations": [_location(first)],
        "relatedLocations": [{"id": number} | _location(place) for number, place in enumerate(others, 1)],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "suppressions": [suppression] * bool(alert.refuted),
        "properties": {"dive": problem.dive, "row": problem.row, "severity": problem.severity},
    }


def _anywhere(state: DiveState) -> Place:
    """GitHub refuses a whole file in which one result has no place."""
    diffs = [each.source for each in state.freeze.stored if each.kind == "diff"] if state.freeze else []
    return Place(diffs[0].removeprefix(DIFF_PREFIX) if diffs else f"dives/{state.id}/map.md")


def _location(place: Place) -> Json:
    region = {"region": {"startLine": place.lines[0], "endLine": place.lines[1]}} if place.lines else {}
    return {"physicalLocation": {"artifactLocation": {"uri": quote(place.path), "uriBaseId": "%SRCROOT%"}} | region}


def _message(text: str) -> Json:
    """In a message, brackets make a link and braces a placeholder."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", without_references(text))
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", escaped)}
