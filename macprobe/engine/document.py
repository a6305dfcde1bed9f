"""The document of a hardening: deciding on its changes, and handing it back."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.modes.harden import saving
from macprobe.modes.harden.document import answer_task, decide, hardening_of, limit_rounds
from macprobe.records.hardening import Hardening, Task
from macprobe.records.pending import open_tasks
from macprobe.store.files import write_whole
from macprobe.views.markdown import log_of

if TYPE_CHECKING:
    from macprobe.engine.dive import Dive


class Document:
    def __init__(self, dive: "Dive", damage: Sequence[str] = ()) -> None:
        hardening_of(dive.stored)
        self._dive, self._stored, self._damage = dive, dive.stored, damage

    @property
    def hardening(self) -> Hardening:
        return hardening_of(self._stored)

    @property
    def source(self) -> Path | None:
        """The file that it began as, unless it began as a sentence."""
        return saving.source_file(self._dive.project.workspace, self._stored)

    def decide(self, number: int, change: int, *, accepted: bool) -> str:
        """Accept or reject a change of round `number`. Both count from 1."""
        return decide(self._stored, number, change, accepted=accepted)

    def tasks(self) -> list[Task]:
        """What the author could not apply without you."""
        return open_tasks(self._stored.state)

    def answer(self, task: str, words: str) -> str:
        """The author has it with the next revision."""
        return answer_task(self._stored, task, words)

    def drop(self, task: str) -> str:
        return answer_task(self._stored, task, None)

    def limit_rounds(self, rounds: int) -> None:
        limit_rounds(self._stored, rounds)

    def notes(self) -> list[str]:
        """What a reader of `hardening.text` must know."""
        return [*self._damage, *saving.unapplied(self._stored), *saving.still_redacted(self.hardening.text)]

    def save(self, to: Path | str) -> list[str]:
        """Write it with its secrets put back, replacing the file. Returns what the operator must know of it."""
        project = self._dive.project
        return [*self._damage, *saving.save_document(project.workspace, self._stored, project.path(to))]

    def log(self) -> str:
        return log_of(self._dive.state)

    def save_log(self, to: Path | str) -> None:
        write_whole(self._dive.project.path(to), self.log())
