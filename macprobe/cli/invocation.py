"""One run of a verb: its project, and how it speaks."""

import json
import sys
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from macprobe.errors import BudgetReached, SeatFailed

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from macprobe.engine import Backends, Dive, Project
    from macprobe.engine.typed import TypedIn
    from macprobe.records.dive import DiveState

T = TypeVar("T")


@dataclass
class Invocation:
    """Click's context object. To lend backends, pass one as in `main(obj=Invocation(backends))`."""

    backends: "Backends | None" = None
    at_terminal: bool = field(default_factory=lambda: sys.stdin.isatty() and sys.stdout.isatty())
    as_json: bool = False
    config: Path | None = None
    printed: bool = False
    page: "Callable[[DiveState], RenderableType] | None" = None
    """How this verb prints a dive, if not in full."""
    _typed: list[Path] = field(default_factory=list)

    @property
    def interactive(self) -> bool:
        return self.at_terminal and not self.as_json

    @property
    def has_lent_backends(self) -> bool:
        return self.backends is not None

    @cached_property
    def project(self) -> "Project":
        from macprobe.engine import Project

        return Project.open(Path.cwd(), config=self.config and self.config.absolute(), backends=self.backends)

    @cached_property
    def stderr(self) -> "Console":
        return _console(stderr=True)

    def dive(self, name: str) -> "Dive":
        """For the verbs that make no sense of a hardening as a whole."""
        return self.project.dive(name, hardening=False)

    def path(self, typed: Path) -> Path:
        """The engine knows no working folder, so it is given the whole path."""
        self._typed.append(typed)
        return typed.absolute()

    @property
    def here(self) -> "TypedIn":
        return self.project.typed_in(Path.cwd())

    def file_or_words(self, typed: str) -> str:
        self._typed.append(Path(typed))
        return self.here.path(typed)

    def dives_or_files(self, *typed: str) -> list[str]:
        self._typed += map(Path, typed)
        return self.here.dives_or_files(typed)

    def as_typed(self, message: str) -> str:
        for typed in self._typed:
            message = message.replace(str(typed.absolute()), str(typed)) if typed.name else message
        return message

    def perform(self, work: Coroutine[None, None, T], dive: "Dive | None" = None) -> T:
        """Run it, showing its progress. A dive that stops on a failed seat or its budget is still printed."""
        import asyncio

        from macprobe.cli.progress import ProgressDisplay

        try:
            with ProgressDisplay(self.stderr) as display:
                (dive or self.project).on_event = display.on_event
                return asyncio.run(work)
        except (SeatFailed, BudgetReached):
            if dive:
                self.print_dive(dive)
            raise

    def note(self, words: str, style: str | None = None) -> None:
        self.stderr.print(words, style=style, soft_wrap=True)

    def print(self, data: object, page: Callable[[], "RenderableType"]) -> None:
        self.project.write_views()
        self.printed = True
        if self.as_json:
            click.echo(json.dumps(data, indent=2))
        else:
            _console(stderr=False).print(page(), crop=False)

    def print_dive(self, dive: "Dive", **more: object) -> None:
        """`more` is what the verb adds to the JSON."""

        def data() -> object:
            from macprobe.views.json import hardening_report, report

            made = hardening_report(dive.state) if dive.state.hardening else report(dive.state)
            return made | {"folder": str(dive.folder), **more}

        def page() -> "RenderableType":
            from macprobe.cli import pages

            return pages.hardening(dive) if dive.state.hardening else pages.dive(dive.state, self.page)

        if dive.state.hardening:
            dive.refresh()
        self.print(data() if self.as_json else None, page)

    def print_done(self, dive: "Dive", done: str) -> None:
        """What an edit did. JSON gives the whole dive too."""
        data = None
        if self.as_json:
            from macprobe.views.json import report

            data = report(dive.state) | {"done": done}
        self.print(data, lambda: f"Done: {done}.")

    def close(self) -> list[str]:
        """Returns the last news for the operator."""
        if "project" not in vars(self):
            return []
        self.project.close()
        return self.project.view_notes()


def _console(*, stderr: bool) -> "Console":
    from rich.console import Console

    from macprobe.views.terminal.palette import TERMINAL

    return Console(stderr=stderr, theme=TERMINAL.styles(), markup=False, highlight=False, emoji=False)
