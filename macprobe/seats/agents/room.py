"""The folders made for one call: a copy of the evidence, a home and a place for temporary files."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from macprobe.sandbox.views import within
from macprobe.seats.wire import Fault

Export = Callable[[Path, Callable[[str], bool]], None]
"""Writes the freeze into an empty folder, leaving out the paths that the second argument picks."""

AGENT_CONFIGURATION = frozenset(
    {"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", "opencode.json", "opencode.jsonc"}
    | {".claude", ".codex", ".gemini", ".opencode", ".agents", ".mcp.json", ".env"}
    | {"copilot-instructions.md"}
)
_PREFIX = "macprobe-seat-"
_IN_ANY_CASE = {name.casefold() for name in AGENT_CONFIGURATION}


@dataclass(frozen=True)
class Workplace:
    export: Export | None
    """None for a question that needs no evidence."""
    hidden: tuple[Path, ...]
    """Folders that hold live files or other seats' output."""
    collect: Callable[[Path], None] | None = None
    """For a builder, which may write in its folder. This reads the folder once the program has ended."""


@dataclass(frozen=True)
class Room:
    root: Path
    editing: bool = False
    """Whether the evidence may be changed."""

    @property
    def evidence(self) -> Path:
        return self.root / "evidence"

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def tmp(self) -> Path:
        return self.root / "tmp"

    @property
    def mark(self) -> Path:
        """A folder that is never made. It ends the seat's PATH, for `is_within_a_seat` to find."""
        return self.root / "mark"

    @property
    def prompt(self) -> Path:
        return self.root / "prompt.txt"


def configures_agents(source: str) -> bool:
    return any(part.casefold() in _IN_ANY_CASE for part in PurePosixPath(source).parts)


def is_within_a_seat() -> bool:
    """Whether a seat started this process. Agents strip an MCP server's environment, but they all pass on PATH."""
    folders = (Path.cwd(), *map(Path, os.get_exec_path()))
    return any(part.startswith(_PREFIX) for folder in folders for part in folder.parts)


def temporary_folders() -> tuple[Path, ...]:
    """Every place where a room may be made."""
    folders = (Path(name).resolve() for name in (tempfile.gettempdir(), "/tmp", "/var/tmp"))
    return tuple(dict.fromkeys(folder for folder in folders if folder.is_dir()))


@contextlib.contextmanager
def empty_room(hidden: tuple[Path, ...], editing: bool = False) -> Iterator[Room]:
    base = _neutral_ground(hidden)
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=base, ignore_cleanup_errors=True) as name:
        room = Room(Path(name), editing)
        for folder in (room.evidence, room.home, room.tmp):
            folder.mkdir()
        yield room


def _neutral_ground(hidden: tuple[Path, ...]) -> Path:
    """Agents also load configuration from the folders above their own."""
    for base in temporary_folders():
        above = (folder / name for folder in (base, *base.parents) for name in AGENT_CONFIGURATION)
        if not within(base, hidden) and not any(path.exists() for path in above):
            return base
    raise Fault(
        "rejected",
        "Every temporary folder is in the workspace or beneath agent configuration, such as CLAUDE.md or .env."
        " Set TMPDIR to a folder that is not.",
    )
