"""Renaming, archiving, superseding and deleting dives. Each has a way back, and says in a sentence what it did."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from macprobe.errors import BadInput, Remedy
from macprobe.records.shelving import Archived, Renamed, Superseded, chain
from macprobe.records.text import one_line, plain
from macprobe.store import keeping
from macprobe.store.dive import Damaged
from macprobe.store.names import given_name, one_named
from macprobe.store.summary import Summary
from macprobe.store.trash import Trash, refuse_running

if TYPE_CHECKING:
    from macprobe.engine.dive import Dive
    from macprobe.engine.project import Project

LONGEST_NAME = 200


class Deletion(NamedTuple):
    """What deleting a dive would do."""

    folder: Path
    shared: bool
    referred_to_by: list[str]

    def lines(self) -> list[str]:
        said = {
            "The whole folder goes to dives/.trash, which git ignores.": True,
            f"These dives refer to it, and still will: {', '.join(self.referred_to_by)}.": self.referred_to_by,
            "Once you commit this, it goes from every clone. If a teammate has changed it meanwhile, git stops at a "
            "modify/delete conflict; restoring it then keeps the work of both. Archiving never conflicts.": self.shared,
        }
        return [plain(line) for line, applies in said.items() if applies]


class DiveShelf:
    def __init__(self, project: "Project") -> None:
        self._project, self._workspace = project, project.workspace

    def rename(self, dive: "Dive", name: str | None) -> str:
        """With None, it has its brief's title again. Its id and folder never change."""
        was, name = _whole(dive).state.title, name if name is None else one_line(plain(name))
        if name is not None and not 0 < len(name) <= LONGEST_NAME:
            raise BadInput(f"A name has 1 to {LONGEST_NAME} characters.")
        dive.stored.record(Renamed(name=name))
        return f"“{was}” is now “{dive.state.title}”."

    def archive(self, dive: "Dive", *, archived: bool = True) -> str:
        if _whole(dive).state.shelving.archived != archived:
            dive.stored.record(Archived(archived=archived))
        return f"“{dive.state.title}” is {'archived. Search still finds it' if archived else 'in the list'}."

    def supersede(self, new: "Dive", old: "Dive") -> str:
        later, earlier = self._own(_whole(new).folder).name, self._own(_whole(old).folder).name
        if later == earlier:
            raise BadInput("A dive cannot supersede itself.")
        if not keeping.is_kept(new.folder) and keeping.is_kept(old.folder):
            raise BadInput(f"Git does not see {later}, so a teammate could not read it.", Remedy("keep", later))
        with self._workspace.locked():
            if between := chain(_successors(self._workspace.summaries()), later, earlier):
                raise BadInput(f"That would make a circle: {_worded(between)}.")
            _link(old, Superseded(link="superseded_by", dive=later))
            _link(new, Superseded(link="supersedes", dive=earlier))
        return f"“{new.state.title}” supersedes “{old.state.title}”."

    def reinstate(self, old: "Dive") -> str:
        """Let a superseded decision stand again. What superseded it may have been deleted."""
        if not (successors := old.state.shelving.superseded_by):
            raise BadInput(f"Nothing supersedes {old.state.id}.")
        there = self._project.dive_names()
        for later in successors:
            if later in there:
                _link(self._project.dive(later), Superseded(link="supersedes", dive=old.state.id, stands=False))
            _link(old, Superseded(link="superseded_by", dive=later, stands=False))
        return f"“{old.state.title}” stands again."

    def deletion(self, name: str) -> Deletion:
        """The dive need not open."""
        try:
            folder = _whole(self._project.dive(name)).folder
        except Damaged as damaged:
            folder = damaged.folder
        refuse_running(self._own(folder))
        journals = (each / "journal.jsonl" for each in self._workspace.dive_folders() if each != folder)
        referring = [each for each in journals if each.is_file() and bytes(Path(folder.name)) in each.read_bytes()]
        return Deletion(folder, keeping.is_kept(folder), [each.parent.name for each in referring])

    def delete(self, deletion: Deletion) -> str:
        Trash(self._workspace.dives).take(deletion.folder)
        return f"{plain(deletion.folder.name)} is in the trash."

    def deleted(self) -> dict[str, str]:
        """The ids in the trash, the last deleted first, each with any name that it was given."""
        return {plain(each.name): given_name(each) or "" for each in Trash(self._workspace.dives).contents()}

    def restore(self, name: str) -> str:
        """Returns its id. Of two copies, the one that was deleted last."""
        trash = Trash(self._workspace.dives)
        latest = {each.name: each for each in reversed(trash.contents())}
        if not (deleted := one_named(name, list(latest.values()))):
            raise BadInput(f'There is no dive "{name}" in the trash.', Remedy("see_trash"))
        return plain(trash.give_back(deleted).name)

    def _own(self, folder: Path) -> Path:
        if folder.parent.resolve() != self._workspace.dives.resolve():
            raise BadInput(f"{folder} is not one of the dives in {self._workspace.dives}.")
        return folder


def circles(summaries: Sequence[Summary]) -> dict[str, str]:
    """By dive, in words. Only a merge can make one."""
    successors = _successors(summaries)
    found = {dive: chain(successors, dive, dive) for dive in successors}
    return {dive: f"A merge made a circle: {_worded(circle)}." for dive, circle in found.items() if circle}


def _successors(summaries: Sequence[Summary]) -> dict[str, list[str]]:
    return {each["dive"]: each["superseded_by"] for each in summaries if each.get("superseded_by")}


def _worded(dives: Sequence[str]) -> str:
    return f"{dives[0]} is superseded by " + ", and that by ".join(dives[1:])


def _whole(dive: "Dive") -> "Dive":
    if dive.state.round:
        raise BadInput(f"{dive.state.id} is a round. Name the hardening, without the round's number.")
    dive.refresh()
    return dive


def _link(dive: "Dive", what: Superseded) -> None:
    with dive.stored.locked():
        if dive.state.shelving.after(what) != dive.state.shelving:
            dive.stored.record(what)
