"""Everything that takes time or money is a step: it can be priced, then run, and run again after a kill."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from macprobe.asking.estimate import quote
from macprobe.asking.run import Run
from macprobe.timing import timed

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    name: str
    label: str
    _work: Callable[[], Awaitable[None]] = field(repr=False)
    _within: Run = field(repr=False)
    calls: Sequence[str] = ()
    """The seat of each question that it would put."""
    proposed: bool = True
    advice: str = ""
    """Why it is proposed, or why not."""
    most_chars: int | None = None
    """What the first request of each question is kept to, if it is."""

    async def run(self) -> None:
        with timed(_log, f"step {self.name}"):
            await self._work()

    async def quote(self) -> str:
        return await quote(self._within, self.calls, self.most_chars) if self.calls else "free"

    async def announce(self) -> str:
        """The quote, told to whoever follows the dive's events."""
        cost = await self.quote()
        if self.calls:
            self._within.job("estimate").tell(self.label, f"{self.label}: {cost}")
        return cost

    async def take(self) -> None:
        """Announce it, and run it."""
        await self.announce()
        await self.run()
