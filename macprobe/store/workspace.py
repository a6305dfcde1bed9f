"""The user's own folder, with macprobe.toml, briefs/, dives/ and skills/."""

import copy
import getpass
import os
import secrets
import shutil
import subprocess
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from datetime import date
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Self

from macprobe.errors import BadInput, MacprobeError, Remedy
from macprobe.records.base import digest
from macprobe.records.dive import DiveState
from macprobe.records.journal import Happening, Opened
from macprobe.records.review import rules_permissions
from macprobe.records.settings import Settings
from macprobe.records.text import plain, slug
from macprobe.store import places, trust
from macprobe.store.base import Base
from macprobe.store.dive import MARKER, DiveFolder
from macprobe.store.files import is_inside, make_folder, read_text, write_whole
from macprobe.store.names import one_named
from macprobe.store.settings import FILE_NAME, asked_by, read_settings, user_file, user_settings, with_programs_of
from macprobe.store.summary import Summary, keep_summary, kept_summary

if TYPE_CHECKING:
    from macprobe.records.past import PastDive
    from macprobe.store.index.memory import Memory
    from macprobe.store.skills import Shelf

EXAMPLE = "example"

Preparation = Callable[[Path], None]


class Workspace:
    for_agent = False

    def __init__(self, root: Path, config: Path | None = None) -> None:
        self.root = root.resolve()
        self.config = places.under(self.root, str(config)) if config else None
        self.base: Base | None = None
        self._bases: dict[str, Base] = {}
        if self.config:
            trust.grant(self.config, asked_by(self.config))

    @classmethod
    def around(cls, start: Path, config: Path | None = None) -> "Workspace":
        """The nearest folder with a macprobe.toml or a git repository, else `start` itself."""
        start = start.resolve()
        marked = (
            folder for folder in (start, *start.parents) if any((folder / m).exists() for m in (FILE_NAME, ".git"))
        )
        return cls(next(marked, start), config)

    def at(self, commit: str) -> Self:
        """For a review: the same workspace, with the settings, skills, guidelines and retros of that commit."""
        pinned = copy.copy(self)
        pinned.base = self._bases.setdefault(commit, Base(self.root, commit))
        return pinned

    def of(self, dive: DiveFolder | None) -> Self:
        """As it governs that dive."""
        if not (dive and (commit := dive.state.rules_commit)):
            return self
        trust.require(dive.folder / "brief.md", rules_permissions(commit))  # a clone's journal may name any commit
        return self.at(commit)

    def root_for(self, name: str) -> Path:
        """The folder in which to read a file that steers a dive."""
        return self.base.root_for(self.root / name) if self.base else self.root

    @property
    def briefs(self) -> Path:
        return self._own("briefs")

    @property
    def dives(self) -> Path:
        return self._own("dives")

    def settings_file(self, dive: DiveFolder | None = None) -> Path:
        """A dive that was started with --config goes on with that file, on this machine."""
        if not self.config and dive and (remembered := _remembered_config(dive.whole.folder)).is_file():
            return Path(remembered.read_text(encoding="utf-8"))
        return self.config or self.root / FILE_NAME

    def settings(self, dive: DiveFolder | None = None) -> Settings:
        """The workspace's settings over the user's, if the operator trusts them."""
        settings, base = Settings(), self.of(dive).base
        for layer in self.layers(dive).values():
            settings = layer.over(settings)
        if problem := settings.clerk_problem():
            raise BadInput(f"{self.settings_file(dive)}: {problem}.")
        return with_programs_of(base, settings) if base else settings

    def layers(self, dive: DiveFolder | None = None) -> dict[Path, Settings]:
        path, own = self.settings_file(dive), user_settings()
        is_named = self.config or (dive and _remembered_config(dive.whole.folder).is_file())
        base = None if is_named else self.of(dive).base
        source = base.locate(path) if base else path
        if path == user_file() or (path == self.root / FILE_NAME and not source.exists()):
            return {user_file(): own}
        settings = read_settings(path, base)
        remedy = Remedy("trust_base", file=base.commit[:12]) if base and source != path else None
        trust.require(path, settings.permissions(own), remedy)
        return {user_file(): own, path: settings}

    def skills(self, dive: DiveFolder | None = None) -> "Shelf":
        from macprobe.store.skills import find_skills  # YAML is slow to import

        return find_skills(self.root, self.of(dive).base)

    @cached_property
    def operator(self) -> str:
        asked = subprocess.run(["git", "config", "user.name"], cwd=self.root, capture_output=True, check=False)
        return plain(asked.stdout.decode(errors="replace")).strip() or getpass.getuser()

    def new_dive(
        self,
        opened: Opened,
        brief_text: str,
        parent: Path | None = None,
        *then: Happening,
        first: Preparation | None = None,
    ) -> DiveFolder:
        """No kill can leave a dive that lacks the entries in `then`, or for whose folder `first` has not run."""
        # The random tail keeps two teammates' dives on one brief from colliding in git.
        names = (f"{date.today()}-{slug(opened.brief.title)}-{secrets.token_hex(2)}" for _ in count())
        folder = next(path for name in names if not (path := (parent or self.dives) / name).exists())
        make_folder(folder)
        self.remember_config(folder)
        if first:
            first(folder)
        in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
        opened = opened.model_copy(update={"unattended": self.for_agent or in_ci})
        DiveFolder.lay_out(folder, opened, brief_text, self.operator, *then)
        return DiveFolder(folder, self.operator)

    def remember_config(self, folder: Path) -> None:
        if self.config:
            write_whole(_remembered_config(folder), str(self.config))

    def new_brief_path(self, title: str) -> Path:
        names = (slug(title) + (f"-{number}" if number > 1 else "") for number in count(1))
        return next(path for name in names if not (path := self.briefs / f"{name}.md").exists())

    def dive_folders(self) -> list[Path]:
        return _dives_in(self.dives)

    def open_dive(self, name: str) -> DiveFolder:
        """A dive with a map of its own, or on the way to one."""
        dive = self.open_any(name)
        if dive.state.hardening:
            raise BadInput(f"{dive.state.id} is a hardening.", Remedy("name_round", dive.state.id))
        return dive

    def open_any(self, name: str) -> DiveFolder:
        """By folder, id or new name, or by any part that only one dive has. A hardening's round is ID/NUMBER."""
        dive = self._named(name)
        dive.mend_views()
        return dive

    def _named(self, name: str) -> DiveFolder:
        if ((place := places.under(self.root, name)) / MARKER).is_file():
            return DiveFolder(place.resolve(), self.operator)
        whole, slash, number = name.rpartition("/")
        if slash and number.isdecimal():
            return self._round(self.open_any(whole), int(number))
        return self._by_id(name)

    def _by_id(self, name: str) -> DiveFolder:
        if folder := one_named(name, self.dive_folders()):
            return DiveFolder(folder, self.operator)
        if name == EXAMPLE:
            return self.example()
        raise BadInput(f'There is no dive "{name}" in {self.dives}.', Remedy("see_dives"))

    def example(self) -> DiveFolder:
        """The operator's own copy of the bundled dive, to edit freely."""
        bundled = places.bundled("dives") / EXAMPLE
        copy = places.cache_home() / "examples" / digest(read_text(bundled / "summary.json"))[:12] / EXAMPLE
        if not (copy / MARKER).exists():
            shutil.copytree(bundled, copy, ignore=shutil.ignore_patterns(MARKER, "raw"), dirs_exist_ok=True)
            shutil.copy(bundled / MARKER, copy)
        example = DiveFolder(copy, self.operator)
        example.state.team.vacant = not example.state.team.hand_overs
        return example

    def summaries(self) -> list[Summary]:
        """Newest day first. A dive that does not open comes with its error, and hides no other."""
        return [kept_summary(folder) or self._summarise(folder) for folder in self.dive_folders()]

    def dives_with(self, fact: str) -> list[DiveState]:
        """The dives of whose summary this fact is true."""
        states = []
        for folder in self.dive_folders():
            if (kept_summary(folder) or self._summarise(folder)).get(fact):
                with suppress(MacprobeError):
                    states.append(DiveFolder(folder, self.operator).state)
        return states

    def locked(self) -> AbstractContextManager[object]:
        """For a change that depends on more than one dive."""
        from filelock import FileLock  # slow to import

        return FileLock(places.state_home() / "locks" / digest(str(self.root))[:16])

    def past(self, dive: DiveFolder | None = None) -> "list[PastDive]":
        """The dives that have a retro to learn from."""
        return self.memory.past(self.of(dive).base)

    @cached_property
    def memory(self) -> "Memory":
        from macprobe.store.index.memory import Memory  # reading one dive needs no SQLite

        return Memory(self.dives)

    def _summarise(self, folder: Path) -> Summary:
        try:
            return keep_summary(DiveFolder(folder, self.operator))
        except MacprobeError as error:
            return {"dive": plain(folder.name), "stage": None, "error": plain(str(error))}

    @staticmethod
    def _round(dive: DiveFolder, number: int) -> DiveFolder:
        if not 1 <= number <= len(dive.rounds()):
            raise BadInput(f"{dive.state.id} has no round {number}.")
        return dive.rounds()[number - 1]

    def _own(self, name: str) -> Path:
        if not is_inside(self.root / name, self.root):
            raise BadInput(f"{self.root / name}: it is a link out of the workspace, and macprobe will not follow it.")
        return self.root / name


def _dives_in(parent: Path) -> list[Path]:
    return sorted((each.parent for each in parent.glob(f"*/{MARKER}") if not each.parent.is_symlink()), reverse=True)


def _remembered_config(folder: Path) -> Path:
    """Not in the dive's folder, where a clone could choose which settings apply."""
    return places.state_home() / "configs" / digest(str(folder.resolve()))[:20]
