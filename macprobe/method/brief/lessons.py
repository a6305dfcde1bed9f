"""What earlier dives offer the next brief. Only a lesson that the Integrator accepts reaches a seat."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from macprobe.records.base import digest
from macprobe.records.brief import Brief
from macprobe.records.past import PastDive
from macprobe.records.text import one_line, terms
from macprobe.store import places
from macprobe.store.files import is_inside, write_whole
from macprobe.store.workspace import Workspace

OFFERED = 8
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


def lessons_for(workspace: Workspace, past: Sequence[PastDive], brief: Brief) -> list[Lesson]:
    """From the most closely related dives first, and the newest among equals."""
    asked, kind = set(terms(brief.subject)), brief.kind.casefold()

    def kinship(dive: PastDive) -> float:
        same_kind = kind != "general" and dive.kind == kind
        same_paths = not dive.paths.isdisjoint(brief.evidence.paths)
        return len(asked & dive.terms) / (len(asked) or 1) + 0.5 * (same_kind + same_paths)

    held = {*brief.anti_brief, *brief.cruxes, *brief.evidence.paths, *brief.context.splitlines()}
    standing = (dive for dive in past if not dive.superseded)
    dives = sorted(standing, key=lambda dive: (kinship(dive), dive.opened), reverse=True)
    seen: set[tuple[Target, str]] = set()
    offered: list[Lesson] = []
    for lesson in (
        lesson for dive in dives for lesson in _of(workspace, dive, with_rows=not asked or kinship(dive) > 0)
    ):
        key = lesson.becomes, lesson.text
        if key not in seen and lesson.text not in held and not is_dismissed(workspace, lesson):
            offered.append(lesson)
        seen.add(key)
        if len(offered) == OFFERED:
            break
    return offered


def dismiss(workspace: Workspace, lesson: Lesson) -> None:
    """For this operator only: a teammate is still offered it."""
    write_whole(_dismissal(workspace, lesson), lesson.text)


def is_dismissed(workspace: Workspace, lesson: Lesson) -> bool:
    return _dismissal(workspace, lesson).exists()


def _dismissal(workspace: Workspace, lesson: Lesson) -> Path:
    return places.state_home() / "dismissed" / digest([str(workspace.root), lesson.id])[:20]


def _of(workspace: Workspace, dive: PastDive, *, with_rows: bool) -> Iterator[Lesson]:
    title = dive.title
    yield from (Lesson("Should have excluded", one_line(line), "anti-brief", title) for line in dive.exclude)
    for line in map(one_line, dive.missing):
        there = " " not in line[:256] and len(line) < 256 and (path := workspace.root / line).exists()
        yield Lesson("Was missing", line, "evidence" if there and is_inside(path, workspace.root) else "context", title)
    yield from (Lesson("Do differently", one_line(note), "context", title) for note in dive.notes)
    for row in dive.left if with_rows else ():
        yield Lesson("Was parked" if row.parked else "Was left open", row.text, "crux", title)
