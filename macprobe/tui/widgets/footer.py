"""The keys along the bottom of a screen."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Footer


class KeysFooter(Footer):
    """Textual builds its keys anew whenever they may have changed. This one waits until they have."""

    def __init__(self) -> None:
        super().__init__(compact=True, show_command_palette=False)
        self._shown: list[tuple[Binding, bool, str]] | None = None

    def compose(self) -> ComposeResult:
        for key in super().compose():
            yield key.add_class("-compact", update=False)  # Once it is mounted, that would style it a second time.

    async def recompose(self) -> None:
        if not self.is_attached:
            return
        active = self.screen.active_bindings.values()
        if (keys := [(key.binding, key.enabled, key.tooltip) for key in active if key.binding.show]) != self._shown:
            self._shown = keys
            await super().recompose()
