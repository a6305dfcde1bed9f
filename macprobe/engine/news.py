"""What is new to the operator since they last looked, and what waits for them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from macprobe.records.base import digest
from macprobe.records.team.names import same_person
from macprobe.records.team.news import MOST_OF_EACH, latest_entries, rows_of
from macprobe.store.seen import Seen
from macprobe.store.summary import Summary

if TYPE_CHECKING:
    from macprobe.engine.dive import Dive
    from macprobe.engine.project import Project


def with_news(project: "Project", dives: list[Summary]) -> list[Summary]:
    """Each gains "new", a count of entries by their author, and "waiting"."""
    if not dives:
        return dives
    me = project.operator
    seen = Seen(me)
    if (workspace := digest(str(project.root))[:16]) not in seen.ids:
        seen.add([workspace, *(key for dive in dives if _is_history(dive, me) for key in _ids(dive))])
    return [_told(dive, me, seen) for dive in dives]


def look(dive: "Dive") -> set[str]:
    """Returns the rows with news, which from now on is no longer news."""
    if not dive.folder.is_relative_to(dive.project.workspace.dives.resolve()):
        return set()
    me = dive.operator
    seen = Seen(me)
    new = {key for ids in _unseen(latest_entries(dive.state), me, seen).values() for key in ids}
    seen.add(new)
    return rows_of(dive.state, new)


def new_in_words(dive: Summary) -> str:
    counts: Mapping[str, int] = dive.get("new", {})
    return ", ".join(f"{count}{'+' * (count == MOST_OF_EACH)} from {name}" for name, count in counts.items())


def _told(dive: Summary, me: str, seen: Seen) -> Summary:
    rest = dict(dive)
    activity = rest.pop("activity", {"latest": {}, "waits": []})
    mine = (each for each in activity["waits"] if same_person(each["who"] or me, me))
    return rest | {
        "new": {name: len(ids) for name, ids in _unseen(activity["latest"], me, seen).items()},
        "waiting": [each["what"] for each in mine if each["until_seen"] not in seen.ids],
    }


def _unseen(latest: Mapping[str, list[str]], me: str, seen: Seen) -> dict[str, list[str]]:
    others = {name: ids for name, ids in latest.items() if not same_person(name, me)}
    return {name: new for name, ids in others.items() if (new := [key for key in ids if key not in seen.ids])}


def _is_history(dive: Summary, me: str) -> bool:
    """To a newcomer, what was planned without them is no news."""
    if not (dive.get("planned") or dive["stage"] == "done"):
        return False
    return not any(same_person(name, me) for name in (dive["integrator"], *dive["activity"]["latest"]))


def _ids(dive: Summary) -> list[str]:
    return [key for ids in dive["activity"]["latest"].values() for key in ids]
