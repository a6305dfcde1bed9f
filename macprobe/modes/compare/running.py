"""Running the cases under one budget. Each has a dive of its own for its calls, apart from the hardening's."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from macprobe.asking.run import Run
from macprobe.errors import BudgetReached, Remedy, SeatFailed
from macprobe.formats.brief import brief_markdown
from macprobe.method.brief.options import DiveOptions
from macprobe.modes.compare.baselines import baselines
from macprobe.modes.compare.cases import Matchup
from macprobe.modes.compare.judging import judge_pair
from macprobe.records.call import known_cost, spending, unpriced_tokens
from macprobe.records.comparison import Comparison, Entrant, Usage
from macprobe.records.events import Emit, Event, Finished
from macprobe.records.journal import Opened
from macprobe.records.settings import Budget
from macprobe.seats.backends import Backends
from macprobe.store.dive import MARKER, DiveFolder
from macprobe.store.workspace import Workspace


async def compare(
    workspace: Workspace,
    cases: Sequence[Matchup],
    budget: Budget,
    backends: Backends,
    emit: Emit,
    keep: Callable[[Path, Comparison], object],
) -> list[Comparison]:
    """The budget is for all the cases together, with what earlier runs spent on them. `keep` gets each result."""
    dives, results = [_scratch(workspace, case) for case in cases], []
    try:
        for case, dive in zip(cases, dives, strict=True):
            with dive.claimed("the comparison"):
                _options(case, budget, [other for other in dives if other is not dive]).apply(dive)
                results.append(await _compared(Run(workspace, dive, backends, partial(_relay, emit)), case))
                keep(case.folder, results[-1])
    except BudgetReached:
        raise BudgetReached(_out_of_budget(budget, dives, len(results)), Remedy("repeat_with_budget")) from None
    except SeatFailed as error:
        raise SeatFailed(
            f"{error}\nIts transcripts are under {dives[len(results)].folder}.", Remedy("repeat")
        ) from None
    return results


async def _compared(run: Run, case: Matchup) -> Comparison:
    if isinstance(case.against, Entrant):
        rivals, refinement, caveats = [case.against], None, []
    else:
        made = await baselines(run, case.against.author, case.against.text, case.subject.size.tokens or 0)
        rivals, refinement, caveats = [made.one_pass, made.self_refined], made.refinement, made.caveats
    pairs = [await judge_pair(run, case.judge, case.subject, rival) for rival in rivals]
    others = sorted({f"{call.answered} answered for {call.seat}." for call in run.dive.state.calls if call.substituted})
    return Comparison(
        case=case.name,
        judge=case.judge.panelist,
        independent=case.independent,
        caveats=(*case.caveats, *caveats, *others),
        subject=case.subject,
        pairs=tuple(pairs),
        refinement=refinement,
        spent=Usage.of(run.dive.state.calls),
    )


def _scratch(workspace: Workspace, case: Matchup) -> DiveFolder:
    """Passes made under another search setting are other baselines, and must not count toward these."""
    folder = case.folder / "raw" / ("comparison-with-search" if case.searches else "comparison")
    with workspace.locked():
        if not (folder / MARKER).is_file():
            (folder / "journal.jsonl").unlink(missing_ok=True)  # left by a kill before the folder was a dive
            opened = Opened(brief=case.brief, budget=Budget())
            DiveFolder.lay_out(folder, opened, brief_markdown(case.brief), workspace.operator)
    return DiveFolder(folder, workspace.operator)


def _options(case: Matchup, budget: Budget, others: Sequence[DiveFolder]) -> DiveOptions:
    calls = [call for dive in others for call in dive.state.calls]
    dollars, tokens = max(0.0, budget.dollars - known_cost(calls)), max(1, budget.tokens - unpriced_tokens(calls))
    return DiveOptions(dollars, tokens, search=case.searches)


def _relay(emit: Emit, event: Event) -> None:
    """The budget's remedy is to resume a dive, which would not go on with the comparison."""
    emit(replace(event, remedy=None) if isinstance(event, Finished) else event)


def _out_of_budget(budget: Budget, dives: Sequence[DiveFolder], done: int) -> str:
    spent = spending([call for dive in dives for call in dive.state.calls])
    return (
        f"Stopped in case {done + 1} of {len(dives)}, after {spent}: the next call could pass the budget of "
        f"${budget.dollars:g}, or of {budget.tokens:,} tokens of unknown price."
    )
