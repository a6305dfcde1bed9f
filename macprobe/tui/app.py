"""The console: which screen is in front, and what belongs to all of them."""

import asyncio
import signal
from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.screen import Screen

from macprobe.engine import Dive, DiveOptions, Project, personal
from macprobe.engine.debug_log import record_crash
from macprobe.errors import BadInput, MacprobeError
from macprobe.records.brief import Brief
from macprobe.tui.asking import Dismissed, action, ask, say, trusting
from macprobe.tui.dialogs import Agree, Choose
from macprobe.tui.keyboard import read_keys_in_the_terminals_encoding
from macprobe.tui.keys import bindings
from macprobe.tui.keys.remapping import user_keymap
from macprobe.tui.screens.frame import Framed
from macprobe.tui.screens.home import HomeScreen
from macprobe.tui.themes import PALETTES, textual_theme
from macprobe.tui.typeahead import Typeahead

if TYPE_CHECKING:
    from macprobe.records.dive import Stage
    from macprobe.tui.navigator import Navigator


class _Leaving(Agree):
    pass


class ConsoleApp(App[MacprobeError | None]):
    """Its result is the error, if any, that kept the brief named on the command line from starting."""

    TITLE = "macprobe"
    CSS_PATH = "console.tcss"
    BINDINGS = bindings("app")

    def __init__(
        self,
        project: Project,
        *,
        brief: Path | Brief | None = None,
        dive: Dive | None = None,
        stage: "Stage | None" = None,
        options: DiveOptions | None = None,
    ) -> None:
        """It opens at `dive`, or starts `brief` with `options`, or else shows Home. The caller closes the project."""
        super().__init__()
        self.project = project
        self.last_dive: Dive | None = None
        self._first_brief, self._first_dive, self._first_stage, self._options = brief, dive, stage, options
        read_keys_in_the_terminals_encoding()
        self.typeahead = Typeahead(self, super().on_event)
        for name, palette in PALETTES.items():
            self.register_theme(textual_theme(name, palette))
        self._use_theme(personal.chosen_theme())
        self.set_keymap(user_keymap())

    @cached_property
    def navigator(self) -> "Navigator":
        from macprobe.tui.navigator import Navigator

        return Navigator(self)

    async def on_mount(self) -> None:
        if not self.is_headless:  # Dying of the signal would leave the terminal on our screen, reporting the mouse.
            leave = partial(self.exit, return_code=128 + signal.SIGTERM)
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, leave)
        await self.push_screen(HomeScreen())
        self.set_interval(1, self._pass_on_notes)
        if self._first_dive:
            self.navigator.resume(self._first_dive, self._first_stage)
        elif self._first_brief:
            self._start_first(self._first_brief)

    def _pass_on_notes(self) -> None:
        for note in self.project.view_notes(wait=False):
            say(self, note, problem=True)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.typeahead.add(event)
        else:
            await super().on_event(event)

    def go_home(self) -> None:
        self.show(HomeScreen())

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for key in screen.keys() if isinstance(screen, Framed) else ():
            help_text = f"{key.tooltip} ({self.get_key_display(key)})"
            yield SystemCommand(key.description, help_text, partial(self._press, screen, key))

    @action
    async def action_help(self) -> None:
        if not isinstance(screen := self.screen, Framed):
            return
        keys = {key.action: key for key in screen.keys()}  # noqa: SIM118
        choices = {
            name: Text.assemble(
                (f"{self.get_key_display(key):6}", "accent.bold"), f"{key.description:16}", (key.tooltip, "muted")
            )
            for name, key in keys.items()
        }
        await self._press(screen, keys[await ask(self, Choose("Keys", choices, screen.legend()))])

    def action_switch_theme(self) -> None:
        self._use_theme("light" if self.theme == "dark" else "dark")
        personal.remember_theme(self.theme)

    @action
    async def action_leave(self) -> None:
        if self.navigator.busy:
            await ask(
                self,
                _Leaving("Quit while work is running?", "What is finished is kept, and `macprobe resume` goes on."),
            )
        self.exit()

    async def action_quit(self) -> None:
        """Textual's ctrl+q. Pressed again at the question, it is the answer."""
        if isinstance(self.screen, _Leaving):
            self.exit()
        else:
            self.action_leave()

    @action
    async def _start_first(self, brief: Path | Brief) -> None:
        try:
            await trusting(self, partial(self.navigator.start_dive, brief, self._options))
        except Dismissed:
            self.exit(BadInput("Not trusted, so nothing was sent."))
        except MacprobeError as error:
            self.exit(error)

    async def _press(self, screen: Screen[Any], key: Binding) -> None:
        name = key.action.partition("(")[0]
        await self.run_action(key.action, screen if hasattr(screen, f"action_{name}") else self)

    def show(self, screen: Framed) -> None:
        """Work may end while a dialog is open. The dialog goes, since its screen does."""
        while not isinstance(self.screen, Framed):
            self.pop_screen()
        self.switch_screen(screen)

    def _use_theme(self, name: str) -> None:
        self.console.push_theme(PALETTES[name].styles())
        self.theme = name

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own crash report prints local variables, and a key may be among them."""
        record_crash(cause := getattr(error, "error", error))
        report = personal.crash_report(cause)
        self._return_code, self._exception = 1, self._exception or error
        self._exception_event.set()
        self.panic(Text(f"{report}\nmacprobe crashed. Everything that it had recorded is kept."))
