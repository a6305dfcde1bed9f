"""Finding what was decided before."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from macprobe.engine.later import moved_ground
from macprobe.errors import BadInput
from macprobe.records.brief import Brief
from macprobe.records.findable import Found, paths_touched
from macprobe.records.text import plain
from macprobe.store.summary import Summary

if TYPE_CHECKING:
    from macprobe.engine.dive import Dive
    from macprobe.engine.project import Project
    from macprobe.method.brief.precedents import Precedent as Precedent

SHOWN = 10
MOST_WORDS = 64


def search(project: "Project", words: str | Sequence[str], limit: int = SHOWN) -> Found:
    """The best first. A path is from the workspace's root. Each summary says which rulings' ground has "moved"."""
    typed = [
        plain(each).replace(f"{project.root}/", "").strip() for each in ([words] if isinstance(words, str) else words)
    ]
    if not 0 < len(" ".join(typed).split()) <= MOST_WORDS:
        raise BadInput(f"Search for a path, or for 1 to {MOST_WORDS} words.")
    found = project.workspace.memory.search(typed, limit)
    _mark_moved(project, [hit.summary for hit in found.hits])
    return found


def precedents_of_brief(project: "Project", brief: Brief) -> "list[Precedent]":
    return _precedents(project, brief, set(), "")


def precedents_of(dive: "Dive") -> "list[Precedent]":
    """The earlier decisions that rest on the paths of its brief or its change. They are for the Integrator alone."""
    return _precedents(dive.project, dive.state.brief, paths_touched(dive.state), dive.state.id)


def _precedents(project: "Project", brief: Brief, touched: set[str], own_id: str) -> "list[Precedent]":
    from macprobe.method.brief.precedents import precedents

    found = precedents(project.workspace, brief, touched, own_id)
    _mark_moved(project, [each.decided.summary for each in found])
    return found


def _mark_moved(project: "Project", summaries: Sequence[Summary]) -> None:
    moved = moved_ground(project.root, summaries)
    for summary in summaries:
        summary["moved"] = moved.get(summary["dive"], {})
