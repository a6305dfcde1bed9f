"""Walls around programs that macprobe does not trust: checks that a model wrote, and coding agents."""

from macprobe.sandbox.check import CheckResult, programs, run_check
from macprobe.sandbox.limits import CheckLimits
from macprobe.sandbox.mending import how_to_mend
from macprobe.sandbox.system import NoSandbox, sandbox_problem
from macprobe.sandbox.toolchain import toolchains

__all__ = [
    "CheckLimits",
    "CheckResult",
    "NoSandbox",
    "how_to_mend",
    "programs",
    "run_check",
    "sandbox_problem",
    "toolchains",
]
