"""Shell completion for the names that a workspace knows."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.shell_completion import CompletionItem

from macprobe.errors import MacprobeError

if TYPE_CHECKING:
    from macprobe.engine import Project


class _Name(click.types.StringParamType):
    def __init__(self, known: "Callable[[Project], Iterable[str]]") -> None:
        self._known = known

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        from macprobe.engine import Project

        names: list[str] = []
        with suppress(MacprobeError, OSError):
            names = list(self._known(Project.open(Path.cwd())))
        # A folder's name may have come with a clone, and a shell inserts it as it is.
        safe = (name for name in names if all(char.isalnum() or char in "-_." for char in name))
        return [CompletionItem(name) for name in safe if incomplete in name]


class _Place(click.types.StringParamType):
    """Usually a path, though it may be other words."""

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        return [CompletionItem(incomplete, type="file")]


_DIVES = _Name(lambda project: project.dive_names())
_SEATS = _Name(lambda project: project.settings().seats)
_BY_PARAMETER = {
    "dive": _DIVES,
    **dict.fromkeys(["seat", "seats", "author", "judge", "owner", "fast"], _SEATS),
    **dict.fromkeys(["file", "paths", "doctrine", "withhold"], _Place()),
    "skill": _Name(lambda project: project.skills().skills),
}


def completing(command: click.Command) -> click.Command:
    for parameter in command.params:
        if parameter.type is click.STRING:
            parameter.type = _BY_PARAMETER.get(parameter.name or "", parameter.type)
    return command
