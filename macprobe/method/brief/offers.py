"""All that earlier dives offer a brief, and taking some of it in."""

from collections.abc import Collection, Sequence

from macprobe.errors import BadInput, Remedy
from macprobe.method.brief.lessons import Lesson, is_dismissed, lessons_for
from macprobe.method.brief.precedents import precedents
from macprobe.records.brief import Brief
from macprobe.store.workspace import Workspace


def offers(workspace: Workspace, brief: Brief) -> list[Lesson]:
    """The decisions on its paths, and then the lessons of retros."""
    return [*decided_before(workspace, brief), *lessons_for(workspace, workspace.past(), brief)]


def decided_before(workspace: Workspace, brief: Brief) -> list[Lesson]:
    unsent = dict.fromkeys(each.lesson for each in precedents(workspace, brief) if not each.sent)
    return [lesson for lesson in unsent if not is_dismissed(workspace, lesson)]


def accept(workspace: Workspace, brief: Brief, ids: Sequence[str], touched: Collection[str] = ()) -> Brief:
    decided = [each.lesson for each in precedents(workspace, brief, touched, limit=None)]
    offered = {lesson.id: lesson for lesson in (*decided, *lessons_for(workspace, workspace.past(), brief))}
    for key in dict.fromkeys(ids):
        if key not in offered:
            raise BadInput(f'No lesson "{key}" is offered to this brief.', Remedy("see_lessons"))
        brief = offered[key].taken_into(brief)
    return brief
