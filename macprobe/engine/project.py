"""A workspace and its dives."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self
from weakref import WeakSet

from macprobe.engine.dive import Dive
from macprobe.engine.news import with_news
from macprobe.engine.setup import Setup
from macprobe.engine.typed import TypedIn
from macprobe.errors import BadInput
from macprobe.method.brief.options import DiveOptions
from macprobe.records.brief import Brief
from macprobe.records.review import ReviewRequest
from macprobe.records.seat import USUAL_PANEL
from macprobe.records.settings import Settings
from macprobe.store import keeping
from macprobe.store.dive import DiveFolder
from macprobe.store.places import under
from macprobe.store.summary import Summary
from macprobe.store.upkeep import upkeep
from macprobe.store.workspace import Workspace

if TYPE_CHECKING:
    from macprobe.asking.run import Run
    from macprobe.engine.briefs import Briefs
    from macprobe.engine.checkups import Checkup
    from macprobe.engine.document import Document
    from macprobe.engine.measures import Measures
    from macprobe.engine.shelf import DiveShelf
    from macprobe.engine.verify import Verification
    from macprobe.method.retro.staffing import Standing
    from macprobe.records.dive import DiveState
    from macprobe.records.events import Emit
    from macprobe.records.weights.building import BuilderWeight
    from macprobe.seats.backends import Backends
    from macprobe.store.skills import Shelf

USUAL = DiveOptions()
WORK_IN_HAND = ReviewRequest()


def _write_views(folder: Path) -> list[str]:
    from macprobe.views.markdown.writing import write_views  # Jinja is slow to import

    return write_views(folder)


upkeep.writer = _write_views


class Project:
    """Paths are relative to its root, never to the working folder. Closing it ends the processes that it started."""

    def __init__(self, workspace: Workspace, on_event: "Emit | None", backends: "Backends | None") -> None:
        self.workspace, self.root = workspace, workspace.root
        self.on_event: Emit = on_event or (lambda _: None)
        self.setup = Setup(workspace)
        self.runs: WeakSet[Run] = WeakSet()
        self._lent = backends

    @classmethod
    def open(
        cls,
        root: Path | str,
        *,
        config: Path | str | None = None,
        on_event: "Emit | None" = None,
        backends: "Backends | None" = None,
    ) -> Self:
        """`root` may be any folder inside the workspace. A `config` file is trusted, and `backends` are left open."""
        if not (folder := under(Path(), str(root))).is_dir():
            raise BadInput(f"{folder}: there is no such folder.")
        return cls(Workspace.around(folder, Path(config) if config else None), on_event, backends)

    def __repr__(self) -> str:
        return f"<Project {self.root}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        upkeep.catch_up()
        for run in list(self.runs):
            run.close()
        if (started := vars(self).pop("backends", None)) and not self._lent:
            started.close()

    @cached_property
    def backends(self) -> "Backends":
        from macprobe.seats.backends import Backends

        return self._lent or Backends()

    @cached_property
    def briefs(self) -> "Briefs":
        return self.briefs_under(USUAL)

    def briefs_under(self, options: DiveOptions) -> "Briefs":
        """By the rules of a review's base, where the options name one."""
        from macprobe.engine.briefs import Briefs

        return Briefs(options.governing(self.workspace))

    @cached_property
    def measure(self) -> "Measures":
        from macprobe.engine.measures import Measures

        return Measures(self)

    @cached_property
    def shelf(self) -> "DiveShelf":
        from macprobe.engine.shelf import DiveShelf

        return DiveShelf(self)

    def warm(self) -> None:
        """Start loading what a dive will need. Call it inside the event loop."""
        from macprobe.sandbox.toolchain import locate_early

        self.backends.warm()
        locate_early(self.root)
        from macprobe.engine.warming import start_warming  # once the worker, which takes longest, is on its way

        start_warming(self.root)

    def write_views(self) -> None:
        """Bring the dives' Markdown up to date now. A thread does so anyway, a moment after each change."""
        upkeep.finish()

    def hold_views(self) -> None:
        """Keep that thread from starting for a second, since it slows all else in the process."""
        upkeep.hold()

    def view_notes(self, *, wait: bool = True) -> list[str]:
        """News for the operator: edits to a view that were set aside, and views that could not be written."""
        if wait:
            upkeep.catch_up()
        return upkeep.notes()

    @property
    def operator(self) -> str:
        """Whose name goes on each entry."""
        return self.workspace.operator

    def path(self, name: Path | str) -> Path:
        return under(self.root, str(name))

    def typed_in(self, folder: Path) -> TypedIn:
        """For a front end, whose operator may stand in another folder."""
        return TypedIn(self.root, folder)

    def settings(self) -> Settings:
        return self.workspace.settings()

    def summaries(self) -> list[Summary]:
        """The newest first. Each says whether it is "kept", where git can see it, and has the operator's news."""
        dives = sorted(
            with_news(self, self.workspace.summaries()), key=lambda dive: dive.get("opened", ""), reverse=True
        )
        folder = self.workspace.dives
        return [dive | {"kept": keeping.is_kept(folder / dive["dive"])} for dive in dives]

    def keep(self, dive: Dive) -> None:
        """Let git see a review. Nothing is added or committed."""
        keeping.keep(dive.folder)

    def dive_names(self) -> list[str]:
        return [folder.name for folder in self.workspace.dive_folders()]

    def verify(self, name: str) -> "Verification":
        """Hold a dive's files against its journal. The dive need not open."""
        from macprobe.engine.verify import verify

        return verify(self.workspace, name)

    async def examine(self) -> "list[Checkup]":
        """Check the machine and each seat."""
        from macprobe.engine.doctor import examine

        return await examine(self.workspace, self.backends)

    def skills(self) -> "Shelf":
        from macprobe.store.skills import find_skills

        return find_skills(self.root)

    def weights(self) -> "tuple[list[Standing], DiveState | None]":
        """Every model at every kind of work that it has done, and the dive whose retro came last."""
        from macprobe.method.retro.staffing import standings

        return standings(self.workspace)

    def builder_weights(self) -> "list[BuilderWeight]":
        """Every model that has built a work item, the best first."""
        from macprobe.method.retro.staffing import builder_weights

        weights = builder_weights(self.workspace)
        return [weights.by_model[model] for model in weights.order(list(weights.by_model))]

    def search_is_undecided(self, options: DiveOptions = USUAL) -> bool:
        """Whether to ask, before a hardening, if its seats may search the web."""
        from macprobe.modes.harden.charter import search_is_undecided

        return search_is_undecided(self.workspace, options)

    def document(self, name: str) -> "Document":
        """A hardening's document, for saving. Unlike `dive(name).document`, it opens though a round is damaged."""
        from macprobe.engine.document import Document
        from macprobe.modes.harden.saving import open_for_saving

        stored, damage = open_for_saving(self.workspace, name)
        return Document(Dive(self, stored), damage)

    def dive(self, name: str, *, hardening: bool = True) -> Dive:
        """By folder, id or new name, or by any part that only one dive has. A hardening's round is ID/NUMBER.

        Without `hardening`, a hardening as a whole is refused: it has no map of its own.
        """
        return Dive(self, self.workspace.open_any(name) if hardening else self.workspace.open_dive(name))

    def listed(self, summary: Summary) -> Dive:
        """The dive of a summary, with no search among the others."""
        return Dive(self, DiveFolder(self.workspace.dives / summary["dive"], self.operator))

    def example(self) -> Dive:
        return Dive(self, self.workspace.example())

    def start(self, brief: Path | str | Brief, options: DiveOptions = USUAL) -> Dive:
        """Open a new dive. Nothing is frozen or sent yet."""
        return self._start(brief, options, None)

    @contextmanager
    def rehearse(self, brief: Path | str | Brief, options: DiveOptions = USUAL) -> Iterator[Dive]:
        """A dive that is not kept, to see what it would send and cost."""
        with tempfile.TemporaryDirectory() as scratch:
            try:
                yield self._start(brief, options, Path(scratch))
            finally:
                upkeep.catch_up()  # before the folder goes

    def review(self, request: ReviewRequest = WORK_IN_HAND, options: DiveOptions = USUAL) -> Dive:
        """Open a review of a change, out of git's sight until it is kept. Nothing is frozen or sent yet.

        A change that is as it was last reviewed gets that review, finished or not.
        """
        from macprobe.modes.review.opening import open_review

        stored = open_review(self.workspace, request, options)
        return Dive(self, stored, options, new_from=None if stored.state.freeze else "")

    def audit(
        self, origin: str, doctrine: Sequence[str] = (), withheld: Sequence[str] = (), options: DiveOptions = USUAL
    ) -> Dive:
        """Look at what shipped after the dive `origin`, blind to it. `origin` may also be a brief."""
        return self.start(self.briefs.for_audit(origin, doctrine, withheld), options)

    def harden(
        self,
        subject: str,
        anti_brief: Sequence[str],
        options: DiveOptions = USUAL,
        *,
        rounds: int | None = None,
        reviewers: int = USUAL_PANEL,
        author: str | None = None,
    ) -> Dive:
        """`subject` is a file, or a sentence that stands in for one."""
        from macprobe.modes.harden.charter import begin

        opened = begin(self.workspace, subject, anti_brief, options, rounds=rounds, reviewers=reviewers, author=author)
        return Dive(self, opened, options)

    def _start(self, brief: Path | str | Brief, options: DiveOptions, parent: Path | None) -> Dive:
        from macprobe.method.brief.opening import dive_from_file, dive_from_typed

        workspace = options.governing(self.workspace)
        if isinstance(brief, Brief):
            return Dive(self, dive_from_typed(workspace, brief, options, parent), options, new_from="")
        path = self.path(brief)
        return Dive(self, dive_from_file(workspace, path, options, parent), options, new_from=path)
