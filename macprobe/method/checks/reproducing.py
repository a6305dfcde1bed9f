"""One claim's check, on one state of the evidence."""

from macprobe.asking.run import Run
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.formats.shell import false_start, prints_regardless, without_echoes
from macprobe.method.tier2.checks import Bench
from macprobe.records.map.appendix import CheckRun
from macprobe.records.packet import ClaimCheck
from macprobe.records.reproduction import Reproduction, Status
from macprobe.records.text import clip

KEPT_CHARS = 2_000


async def reproduce(run: Run, evidence: FrozenEvidence, check: ClaimCheck) -> Reproduction:
    """In a fresh copy. Whether the command is trusted is for the caller to know."""
    return refusal(check) or judge(check, await Bench(run, evidence, "claims").afresh(check.command))


def refusal(check: ClaimCheck) -> Reproduction | None:
    if prints_regardless(check.command, check.shows):
        return Reproduction(status="not_run", why="the command prints the text itself, whatever the evidence holds")
    return None


def judge(check: ClaimCheck, ran: CheckRun, *, at_base: bool = False) -> Reproduction:
    """The base may well lack a file or a module that the change adds, so there a false start is an answer."""

    def found(status: Status, why: str = "") -> Reproduction:
        whole = Reproduction(status=status, why=why, output=ran.output, exit_status=ran.status)
        return whole.cut(check.shows, KEPT_CHARS)

    if ran.status is None:
        return found("not_run", ran.obstacle or ran.problem)
    if check.shows in without_echoes(ran.output, check.command, check.shows):
        return found("reproduced")
    if ran.cut:
        return found("not_run", "it printed too much, and the text may be in the part that was left out")
    if not at_base and (line := false_start(ran.output)):
        return found("not_run", f"it could not start: {clip(line, 200)}")
    echoed = check.shows in ran.output
    return found("not_reproduced", "the text is only in a line that repeats the command" * echoed)
