"""The frame around every screen: the stage bar, the headline, the next step and the keys."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding
from textual.containers import Vertical
from textual.keys import key_to_character
from textual.screen import Screen

from macprobe.records.dive import STAGE_NAMES, Stage
from macprobe.tui.keys import KEYS, keyed
from macprobe.tui.widgets.footer import KeysFooter
from macprobe.tui.widgets.page import FittedBlock
from macprobe.tui.widgets.tabs import Tabs

if TYPE_CHECKING:
    from macprobe.tui.app import ConsoleApp

STAGES: list[Stage] = [stage for stage in STAGE_NAMES if stage not in ("harden", "done")]
WIDE_COLUMNS = 120


def next_step(key: str, does: str, aside: str = "") -> Text:
    """`key` is written as for `keyed`. The rest may hold anyone's words, and is left as it is."""
    return Text.assemble(
        (f" {keyed(key)} ", "key") if key else "", (f" {does}" if key else does, "bold"), (f"  {aside}", "muted")
    )


def stage_tabs(current: Stage, reached: Stage) -> list[tuple[str, Text]]:
    done = list(STAGE_NAMES).index(reached)
    return [
        (stage, Text(f" {STAGE_NAMES[stage]} ", "key" if stage == current else "good" if number < done else "muted"))
        for number, stage in enumerate(STAGES)
    ]


class Framed(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (WIDE_COLUMNS, "wide")]

    def __init__(self) -> None:
        super().__init__()
        self.bar = Tabs(self.open_stage, id="bar")
        self.headline = FittedBlock(id="headline")
        self.next = FittedBlock(id="next")

    @property
    def console(self) -> "ConsoleApp":
        return cast("ConsoleApp", self.app)

    def compose(self) -> ComposeResult:
        # Textual would say which only after it had laid the screen out and painted it.
        self.add_class("wide" if self.app.size.width >= WIDE_COLUMNS else "narrow", update=False)
        yield self.bar
        yield from self.lead()
        yield self.headline
        with Vertical(id="body"):
            yield from self.body()
        yield self.next
        yield KeysFooter()

    def lead(self) -> ComposeResult:
        """What comes before even the headline."""
        yield from ()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def on_key(self) -> None:
        self.app.clear_notifications()  # they cover the next step

    def open_stage(self, stage: str) -> None:
        pass

    def legend(self) -> RenderableType:
        """What the screen's signs mean, for the help."""
        return ""

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """Textual leaves out the keys that a field would type, but it does so before it remaps them."""
        field = self.focused or self
        active = super().active_bindings
        return {key: each for key, each in active.items() if not field.check_consume_key(key, key_to_character(key))}

    def keys(self) -> Iterator[Binding]:
        """One table feeds the footer, the help and the command palette."""
        listed = {active.binding.action: active.binding for active in reversed(self.active_bindings.values())}
        return (binding for binding in reversed(listed.values()) if binding.tooltip and binding.id in KEYS)
