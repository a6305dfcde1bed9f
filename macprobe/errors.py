"""Failures that the operator can act on. The message names the cause; the class sets the exit status."""


class MacprobeError(Exception):
    exit_status = 1


class BadInput(MacprobeError):
    exit_status = 2


class SeatFailed(MacprobeError):
    """A seat gave no usable answer. The dive can be resumed."""

    exit_status = 3
    status: int | None = None
    """The provider's HTTP status, if it gave one."""


class BudgetReached(MacprobeError):
    exit_status = 4


class CheckFailed(MacprobeError):
    """The gate's conditions are not met, or a dive's files are not what was sealed."""

    exit_status = 5
