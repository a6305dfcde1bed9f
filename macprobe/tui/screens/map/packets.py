"""Whole packets side by side, as many as fit."""

from macprobe.records.dive import DiveState
from macprobe.tui.dialogs import Read
from macprobe.tui.keys import bindings
from macprobe.views.terminal.layout import BLANK
from macprobe.views.terminal.marks import headline_text
from macprobe.views.terminal.packets import packets

PACKET_WIDTH = 38


class PacketsDialog(Read):
    BINDINGS = bindings("packets")
    KEYS = (("{packets.previous}/{packets.next}", "other seats"), *Read.KEYS)

    def __init__(self, state: DiveState) -> None:
        super().__init__("Packets, as they were sealed", BLANK, headline_text(state))
        self._state = state
        self._seats = [seat for seat in state.panel if seat in state.packets]

    def on_resize(self) -> None:
        self.action_shift(0)

    def action_shift(self, step: int) -> None:
        self._seats = self._seats[step:] + self._seats[:step]
        self._page.show(packets(self._state, self._seats[: max(2, self.size.width // PACKET_WIDTH)]))
