"""The loop: review, map, revise, judge. Every step picks up where it was left."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from macprobe.asking.run import Run, reporting
from macprobe.errors import BudgetReached, Remedy, SeatFailed
from macprobe.evidence.raw import RawFolder
from macprobe.method.gate.draft import draft
from macprobe.method.tier1 import review as tier1
from macprobe.modes.harden.author import revise
from macprobe.modes.harden.document import hardening_of
from macprobe.modes.harden.judge import close
from macprobe.modes.harden.review import review_question
from macprobe.records.freeze import Freeze
from macprobe.records.hardening import DOCUMENT, Hardening, Revision, Stopped
from macprobe.records.journal import Appointed, Opened
from macprobe.records.pending import pending_findings, waiting_rulings
from macprobe.store.dive import DiveFolder
from macprobe.store.files import read_text


async def harden(run: Run) -> None:
    while not hardening_of(run.dive).finished:
        await review(run)
        await answer(run)
    await apply_rulings(run)


async def review(run: Run) -> None:
    """Have the next version reviewed and mapped."""
    with _stepping(run) as hardening:
        if _stop_reason(hardening):
            return
        on_round = run.within(_open_round(run.dive, hardening))
        state = on_round.dive.state
        if not state.appointment:
            on_round.dive.record(Appointed(clerk=hardening.charter.clerk and hardening.charter.clerk.name))
        if not state.launched:
            tier1.launch(on_round, [seat.name for seat in hardening.charter.reviewers])
        if not state.draft:
            await tier1.review(on_round, state.waiting, review_question)
            _stop_for_failures(run.dive, on_round.dive)
            await draft(on_round)


async def answer(run: Run) -> None:
    """Have the author answer the findings, and the judge read the round."""
    with _stepping(run) as hardening:
        if len(run.dive.rounds()) > len(hardening.closed):
            on_round = run.within(run.dive.rounds()[-1])
            if not hardening.of_round(on_round.dive.state.round):
                run.dive.record(await _revision(on_round, hardening))
            run.dive.record(await close(on_round))
        if reason := _stop_reason(hardening):
            run.dive.record(Stopped.model_validate({"reason": reason}))


async def apply_rulings(run: Run) -> None:
    """Once the rounds have stopped, the author alone takes a ruling: no further round is paid for."""
    with _stepping(run) as hardening:
        if late_calls(run.dive):
            run.dive.record(await _revision(run.within(run.dive.rounds()[-1]), hardening))


def late_calls(dive: DiveFolder) -> list[str]:
    hardening = hardening_of(dive)
    return [hardening.charter.author.name] if hardening.finished and waiting_rulings(dive.state) else []


def round_calls(dive: DiveFolder) -> list[str]:
    charter = hardening_of(dive).charter
    return [seat.name for seat in (*charter.reviewers, charter.clerk, charter.author, charter.judge) if seat]


def awaits_author(dive: DiveFolder) -> bool:
    rounds = dive.rounds()
    return len(rounds) > len(hardening_of(dive).closed) and rounds[-1].state.draft is not None


@contextmanager
def _stepping(run: Run) -> Iterator[Hardening]:
    with run.dive.claimed("the hardening"):
        try:
            yield hardening_of(run.dive)
        except BudgetReached:
            if not hardening_of(run.dive).finished:
                run.dive.record(Stopped(reason="budget"))
            raise


def _stop_reason(hardening: Hardening) -> str | None:
    if len(hardening.closed) > hardening.taken_up_after and hardening.closed[-1].converged:
        return "converged"
    return "rounds" if len(hardening.closed) >= hardening.limit else None


def _open_round(dive: DiveFolder, hardening: Hardening) -> DiveFolder:
    number = len(hardening.closed) + 1
    if len(dive.rounds()) < number:
        opened = Opened(brief=dive.state.brief, budget=dive.state.budget, round=number)
        folder = dive.round_folder(number)
        (folder / "journal.jsonl").unlink(missing_ok=True)  # left by a kill before the folder was a dive
        DiveFolder.lay_out(folder, opened, read_text(dive.folder / "brief.md"), dive.operator)
    current = dive.rounds()[number - 1]
    stored = RawFolder(current.raw).keep_text(DOCUMENT, "document", hardening.text)
    if not current.state.freeze:
        current.seal_freeze(Freeze(stored=(stored,), named=(DOCUMENT,)))
    return current


def _stop_for_failures(whole: DiveFolder, current: DiveFolder) -> None:
    """A reviewer's first failure stops the loop, so that it can be mended. After that the rounds go on without it."""
    state = current.state
    first = [seat for seat in state.failures if sum(each.state.failure_counts[seat] for each in whole.rounds()) == 1]
    if first or not state.packets:
        causes = "".join(f"\n  {seat}: {error}" for seat, error in state.failures.items())
        raise SeatFailed(
            f"Not every reviewer filed in round {state.round}:{causes}", Remedy("retry_reviewers", whole.state.id)
        )


async def _revision(run: Run, hardening: Hardening) -> Revision:
    whole = run.dive.whole.state
    number, pending, job = run.dive.state.round, pending_findings(whole), run.job("author")
    if not pending:
        return Revision(round=number, changes=(), answers=())
    with reporting(job, f"Revising after round {number}"):
        caller = await run.caller(run.seat(hardening.charter.author.name), "author", job, may_search=True)
        revision = await revise(caller, whole, pending, number)
    done = Counter(each.action for each in revision.answers)
    left = f", {done['task']} left to you" if done["task"] else ""
    job.finish(f"{done['applied']} applied, {done['declined']} declined{left}")
    return revision
