"""Earlier decisions that rest on the paths in hand. The Integrator is told, and a seat only if they accept one."""

from collections.abc import Collection
from typing import NamedTuple

from macprobe.method.brief.lessons import Lesson
from macprobe.records.brief import Brief
from macprobe.records.findable import Decided, tidy_paths
from macprobe.records.text import one_line
from macprobe.store.summary import Summary
from macprobe.store.workspace import Workspace

TOLD = 5
RULINGS_TOLD = 3


class Precedent(NamedTuple):
    decided: Decided
    lesson: Lesson
    sent: bool


def precedents(
    workspace: Workspace, brief: Brief, touched: Collection[str] = (), own_id: str = "", limit: int | None = TOLD
) -> list[Precedent]:
    """`touched` is what is known beyond the brief, such as the files of a change."""

    def stands(dive: Summary) -> bool:
        same_change = dive["reviewed"] and (dive["renamed_from"] or dive["title"]) == brief.title
        return bool(dive["answer"]) and not (same_change or dive["dive"] == own_id or dive["superseded_by"])

    paths = tidy_paths((*brief.evidence.paths, *brief.evidence.files, *touched))
    found = workspace.memory.resting_on(paths, stands, limit) if paths else []
    return [Precedent(each, told := _lesson(each), told.text in brief.context) for each in found]


def _lesson(decided: Decided) -> Lesson:
    dive = decided.summary
    opening = f"An earlier dive, “{dive['title']}” ({dive['opened'][:10]}), came to this:"
    text = " ".join((opening, dive["answer"]["verdict"], *decided.rulings[:RULINGS_TOLD]))
    return Lesson("Was decided", one_line(text), "context", dive["title"])
