"""How one model did on one dive. Weights are made from these and from nothing else."""

from datetime import datetime
from typing import NamedTuple


class Scored(NamedTuple):
    """A statement whose outcome is known."""

    held: bool
    probability: float | None = None
    """That it would hold, if the seat said."""
    severity: str = "major"
    """As the seat itself rated it."""
    alone: bool = True
    """No other seat made it."""
    forced_a_check: bool = False
    """A dissent that led to a useful check."""
    stance: bool = False
    """A side on a question that the brief put, and so not something that the seat found."""
    problem: bool = True
    """A benefit or a fact can be right or wrong, and yields nothing."""


class Showing(NamedTuple):
    model: str
    kind: str
    dive: str
    when: datetime
    scored: tuple[Scored, ...] = ()
    hedges: int = 0
    """Questions of the brief, since answered by events, on which it was unsure or silent."""
    failed: bool = False
    seconds: float | None = None
    cost: float | None = None
    rating: int | None = None
    """How sharp the Integrator found it, from 1 to 5."""
    fast: bool = False
    """The Integrator found it fast."""
