"""What earlier dives offer the next brief. Only a lesson that the Integrator accepts reaches a seat."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from macprobe.errors import BadInput, Remedy
from macprobe.records.base import digest
from macprobe.records.brief import Brief
from macprobe.records.dive import DiveState
from macprobe.records.map.row import Row
from macprobe.records.outcomes import kind_of, outcome
from macprobe.records.retro import Retro
from macprobe.records.text import one_line, terms
from macprobe.store import places
from macprobe.store.files import is_inside, write_whole
from macprobe.store.workspace import Workspace

OFFERED = 8
ROWS_PER_DIVE = 4
Target = Literal["anti-brief", "evidence", "context", "crux"]


class Lesson(NamedTuple):
    what: str
    text: str
    becomes: Target
    origin: str

    @property
    def id(self) -> str:
        return digest([self.becomes, self.text])[:6]

    def taken_into(self, brief: Brief) -> Brief:
        evidence = brief.evidence
        changes: dict[Target, dict[str, object]] = {
            "anti-brief": {"anti_brief": (*brief.anti_brief, self.text)},
            "crux": {"cruxes": (*brief.cruxes, self.text)},
            "context": {"context": f"{brief.context}\n\n{self.text}".strip()},
            "evidence": {"evidence": evidence.model_copy(update={"paths": (*evidence.paths, self.text)})},
        }
        return brief.model_copy(update=changes[self.becomes])


def lessons_for(workspace: Workspace, past: Sequence[DiveState], brief: Brief) -> list[Lesson]:
    """From the most closely related dives first, and the newest among equals."""
    asked, kind = set(terms(brief.subject)), brief.kind.casefold()

    def kinship(dive: DiveState) -> float:
        same_kind = kind != "general" and kind_of(dive) == kind
        same_paths = bool(set(brief.evidence.paths) & set(dive.brief.evidence.paths))
        return len(asked & set(terms(dive.brief.subject))) / (len(asked) or 1) + 0.5 * (same_kind + same_paths)

    held = {*brief.anti_brief, *brief.cruxes, *brief.evidence.paths, *brief.context.splitlines()}
    dives = sorted(past, key=lambda dive: (kinship(dive), dive.opened), reverse=True)
    offered: dict[str, Lesson] = {}
    for lesson in (
        lesson for dive in dives for lesson in _of(workspace, dive, with_rows=not asked or kinship(dive) > 0)
    ):
        if lesson.text not in held and not _dismissal(workspace, lesson).exists():
            offered.setdefault(lesson.id, lesson)
        if len(offered) == OFFERED:
            break
    return list(offered.values())


def accept(workspace: Workspace, brief: Brief, ids: Sequence[str]) -> Brief:
    offered = {lesson.id: lesson for lesson in lessons_for(workspace, workspace.past(), brief)}
    for key in dict.fromkeys(ids):
        if key not in offered:
            raise BadInput(f'No lesson "{key}" is offered to this brief.', Remedy("see_lessons"))
        brief = offered[key].taken_into(brief)
    return brief


def dismiss(workspace: Workspace, lesson: Lesson) -> None:
    """For this operator only: a teammate is still offered it."""
    write_whole(_dismissal(workspace, lesson), lesson.text)


def _dismissal(workspace: Workspace, lesson: Lesson) -> Path:
    return places.state_home() / "dismissed" / digest([str(workspace.root), lesson.id])[:20]


def _is_left(row: Row) -> bool:
    """Staffing a row settles nothing, and neither does an inconclusive verdict."""
    return row.bucket == "out" or not (row.bucket == "agree" or row.ruling or row.held)


def _of(workspace: Workspace, dive: DiveState, *, with_rows: bool) -> Iterator[Lesson]:
    retro, title = dive.retro or Retro(), dive.brief.title
    yield from (Lesson("Should have excluded", one_line(line), "anti-brief", title) for line in retro.exclude)
    for line in map(one_line, retro.missing):
        there = " " not in line[:256] and len(line) < 256 and (path := workspace.root / line).exists()
        yield Lesson("Was missing", line, "evidence" if there and is_inside(path, workspace.root) else "context", title)
    yield from (Lesson("Do differently", one_line(note), "context", title) for note in retro.notes)
    # A row is offered in its own words, never with a ruling or a verdict.
    rows = [row for row in dive.map.rows.values() if row.kind in ("claim", "crux")] if dive.draft and with_rows else []
    left = [row for row in rows if _is_left(row) and not outcome(row, retro)]
    for row in sorted(left, key=lambda row: (not row.blocking, row.severity == "minor"))[:ROWS_PER_DIVE]:
        yield Lesson("Was parked" if row.bucket == "out" else "Was left open", one_line(row.text), "crux", title)
