"""A measurement, and the target that it is held to."""

from dataclasses import dataclass, field
from statistics import median
from typing import Any, Literal


@dataclass
class Figure:
    work: str
    value: float | None
    """None when it could not be measured, and the method then says why."""
    unit: Literal["s", "ms", "MB", "times", "tokens", "calls"]
    target: float | None = None
    """The most that is allowed. For seconds it is a multiple of L."""
    method: str = ""
    detail: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of_runs(cls, work: str, seconds: list[float], target: float | None, method: str, **detail: Any) -> "Figure":
        return cls(work, median(seconds), "s", target, method, {"runs": seconds, **detail})


class Unfinished(Exception):
    """The work did not do its job, so its time would mean nothing."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Unfinished(complaint)
