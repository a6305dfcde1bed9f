"""What other processes are doing to a dive right now."""

from typing import NamedTuple

WHOLE_DIVE = "this dive"
"""The job of a process that takes one step after another. It covers the moments between them."""


def seat_job(seat: str) -> str:
    return f"seat {seat}"


class Elsewhere(NamedTuple):
    jobs: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.jobs)

    def __str__(self) -> str:
        named = [job for job in self.jobs if job != WHOLE_DIVE]
        return f"Another macprobe is running {', '.join(named) or WHOLE_DIVE}"

    def asks(self, seat: str) -> bool:
        return seat_job(seat) in self.jobs
