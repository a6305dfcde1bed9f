"""Keys that arrive faster than the console acts on them.

Textual aims each key at whatever has the focus when it arrives, and acts on it later. So in a burst, keys overtake the
Enter that should have moved them on, or miss the dialog that is about to open. Here each waits for the one before.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump
from textual.widgets import Input, TextArea

from macprobe.records.text import one_line

Typed = events.Key | events.Paste
_PATIENCE_SECONDS = 5
"""After this, a console that is stuck gets its keys anyway, so that it can be left."""


class Typeahead:
    def __init__(self, app: App[Any], deliver: Callable[[Typed], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._waiting: deque[Typed] = deque()
        self._holds = 0
        self.busy = False

    def add(self, event: Typed) -> None:
        self._waiting.append(event)
        if not self.busy:
            self.busy = True
            self._app.run_worker(self._feed(), description="typeahead")

    @contextmanager
    def held(self) -> Iterator[None]:
        """While a dialog is being prepared, keys wait for it."""
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1

    async def _feed(self) -> None:
        try:
            await self._deliver_in_turn()
        finally:
            self.busy = False

    async def _deliver_in_turn(self) -> None:
        await self._settled()
        while self._waiting:
            event = self._waiting.popleft()
            in_a_run = self._is_text(event) and self._waiting and self._is_text(self._waiting[0])
            await self._deliver(self._fitted(event))
            if not in_a_run:
                await self._settled()

    def _is_text(self, event: Typed) -> bool:
        field = self._app.focused
        in_a_field = isinstance(field, Input) or (isinstance(field, TextArea) and not field.read_only)
        return in_a_field and isinstance(event, events.Key) and event.is_printable

    def _fitted(self, event: Typed) -> Typed:
        """A field of one line would keep only the first line of a paste."""
        if isinstance(event, events.Paste) and isinstance(self._app.focused, Input) and not event.text.isprintable():
            event.text = one_line(event.text)
        return event

    async def _settled(self) -> None:
        """Until the way from the focus up to the app has twice been quiet and has not changed."""
        quiet, deadline = 0, asyncio.get_running_loop().time() + _PATIENCE_SECONDS
        while quiet < 2 and (left := deadline - asyncio.get_running_loop().time()) > 0:
            way = self._way()
            for node in way:
                await _drained(node, left)
            if self._holds:
                await asyncio.sleep(0.01)
            still = not self._holds and way == self._way() and not any(node.message_queue_size for node in way[:-1])
            quiet = quiet + 1 if still else 0

    def _way(self) -> list[MessagePump]:
        if not self._app.screen_stack:
            return [self._app]
        return [*(self._app.focused or self._app.screen).ancestors_with_self]


async def _drained(node: MessagePump, seconds: float) -> None:
    """Until it has handled the messages that it has now, or has closed."""
    reached = asyncio.get_running_loop().create_future()
    # Textual inspects each callback, which takes a millisecond for a built-in.
    if node._task and node.call_later(lambda: reached.set_result(None)):
        await asyncio.wait([reached, node._task], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
