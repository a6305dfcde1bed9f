"""Comparing statements on this machine, away from the event loop."""

import asyncio
from typing import TYPE_CHECKING

from macprobe.asking.run import Run
from macprobe.errors import SeatFailed
from macprobe.records.events import Job
from macprobe.records.journal import Note
from macprobe.records.sealed import Statement

if TYPE_CHECKING:
    from macprobe.method.gate.likeness import Likeness


async def look_alikes(run: Run, job: Job, statements: list[Statement], notes: list[Note]) -> "Likeness":
    loop = asyncio.get_running_loop()

    def progress(label: str, done: int, total: int) -> None:
        loop.call_soon_threadsafe(job.progress, label, done, total)

    def compare() -> "Likeness":
        from macprobe.method.gate.likeness import likeness  # numpy is slow to load

        vectors = None
        try:
            if len({statement.seat for statement in statements}) > 1:
                vectors = run.backends.encoder.encode([statement.text for statement in statements], progress)
        except SeatFailed as error:
            notes.append(f"Claims were compared by wording alone. {error}")
        return likeness(statements, vectors)

    statements.sort(key=by_words)
    return await asyncio.to_thread(compare)


def by_words(statement: Statement) -> tuple[str, str]:
    """An order that the order of the seats cannot change."""
    return statement.text, statement.id
