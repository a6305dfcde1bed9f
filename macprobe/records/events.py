"""What a running stage tells whoever shows it."""

from collections.abc import Callable
from dataclasses import dataclass

from macprobe.errors import MacprobeError, Remedy


@dataclass(frozen=True)
class Event:
    job: str
    """A seat's name in Tier 1, a row's id in Tier 2, else the name of the step."""


@dataclass(frozen=True)
class Started(Event):
    label: str
    instant: bool = False
    """Its result follows at once."""


@dataclass(frozen=True)
class Progress(Event):
    label: str
    done: int
    total: int
    """0 when it is not known."""


@dataclass(frozen=True)
class Said(Event):
    text: str


@dataclass(frozen=True)
class Noted(Event):
    note: str


@dataclass(frozen=True)
class Finished(Event):
    result: str
    failed: bool = False
    remedy: Remedy | None = None


OnProgress = Callable[[str, int, int], None]
"""Takes a label, the amount done, and the total, which is 0 when there is no telling."""
Emit = Callable[[Event], None]


@dataclass(frozen=True)
class Job:
    """The voice of one piece of work."""

    name: str
    emit: Emit

    def start(self, label: str) -> None:
        self.emit(Started(self.name, label))

    def progress(self, label: str, done: int, total: int) -> None:
        self.emit(Progress(self.name, label, done, total))

    def said(self, text: str) -> None:
        self.emit(Said(self.name, text))

    def note(self, note: str) -> None:
        self.emit(Noted(self.name, note))

    def finish(self, result: str, *, failed: bool = False, remedy: Remedy | None = None) -> None:
        self.emit(Finished(self.name, result, failed, remedy))

    def fail(self, error: MacprobeError) -> None:
        self.finish(error.cause, failed=True, remedy=error.remedy)

    def tell(self, label: str, news: str, remedy: Remedy | None = None) -> None:
        """A job that is over as it starts."""
        self.emit(Started(self.name, label, instant=True))
        self.finish(news, remedy=remedy)
