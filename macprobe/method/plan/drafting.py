"""A seat drafts the steps that carry out the decision. Code checks them, and places whatever they leave out."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from pydantic import Field

from macprobe.asking.clerks import clerks
from macprobe.asking.conversation import ask
from macprobe.asking.question import asking_for
from macprobe.asking.run import Run, reporting
from macprobe.asking.sizes import PLANNER_CHARS
from macprobe.errors import BadInput, BudgetReached, SeatFailed
from macprobe.method.plan.editor import trust_own_checks
from macprobe.method.plan.items import check_for, checked_paths
from macprobe.method.plan.placing import Pool
from macprobe.method.plan.writing import make_plan, write_plan
from macprobe.method.tier2.routing import Router
from macprobe.records.answer import answer_of
from macprobe.records.base import Text
from macprobe.records.dive import DiveState
from macprobe.records.events import Job
from macprobe.records.journal import StepsDrafted
from macprobe.records.map.row import DECISION, Row
from macprobe.records.map.wording import citations_of, standing
from macprobe.records.packet import Words, Written
from macprobe.records.plan import StepDraft, WorkItem
from macprobe.records.problems import current_steps, fingerprint, fixes_of, problem_text
from macprobe.records.text import counted, one_line

MAX_STEPS = 40


class DraftedStep(Written):
    title: Words = Field(description="An instruction of at most 80 characters.")
    what: Text = Field("", description="What to do, in one or two sentences, if the title does not say it all.")
    rows: tuple[Text, ...] = Field((), description="The ids of the problems and conditions that it deals with.")
    paths: tuple[Text, ...] = Field((), max_length=20, description="The files that it changes or adds, from the root.")
    done_when: Words = Field(description="One sentence that someone can check against the commit.")
    check: Text = Field("", description="A short shell command that fails now and passes once it is done.")
    after: tuple[int, ...] = Field((), description="The numbers of earlier steps that it needs. The first step is 1.")


class DraftedSteps(Written):
    steps: tuple[DraftedStep, ...] = Field(min_length=1, max_length=MAX_STEPS)


def planner(run: Run) -> str | None:
    """The sharpest full-size seat that has a key, if there is a decision to carry out."""
    state = run.dive.state
    if state.brief.is_audit or not state.map.row(DECISION).answered:
        return None
    capable = {seat.name for seat in clerks(run.workspace.settings(run.dive))}
    seats = [name for name in Router(run.workspace, run.dive).seats if name in capable]
    return min(seats, key=lambda name: name in state.failures, default=None)


def is_tried(state: DiveState) -> bool:
    """A draft for the map as it stands was made, discarded or failed, so none is offered unasked."""
    return bool(state.step_draft and state.step_draft.fingerprint == fingerprint(state))


async def draft_steps(run: Run, seat: str | None) -> None:
    """Code's plan is written first, so it stands whatever becomes of the draft."""
    dive, job = run.dive, run.job("planner")
    write_plan(dive)
    if dive.state.brief.is_audit or not dive.state.map.row(DECISION).answered:
        raise BadInput("No option is chosen, so there are no steps to draft. The plan that code wrote stands.")
    if not seat or run.seat(seat).trial:
        raise BadInput("Drafting steps takes a full-size seat with a key. The plan that code wrote stands.")
    draft = StepDraft(seat=seat, fingerprint=fingerprint(dive.state))
    try:
        with dive.claimed("the draft of the steps"), reporting(job, "Drafting the steps"):
            steps = await _ask(run, job, seat)
    except (SeatFailed, BudgetReached) as error:
        if not current_steps(dive.state):
            _record(run, draft.model_copy(update={"failure": one_line(error.cause)}))
        raise type(error)(f"{error.cause}\nThe plan stands as it was.") from None
    trust_own_checks(dive, *(step.check for step in steps))
    _record(run, draft.model_copy(update={"steps": steps}))
    job.finish(counted(len(steps), "step"))


def _record(run: Run, draft: StepDraft) -> None:
    with run.dive.locked():
        run.dive.record(StepsDrafted(draft=draft))
        write_plan(run.dive)


async def _ask(run: Run, job: Job, seat: str) -> tuple[WorkItem, ...]:
    state, pool = run.dive.state, Pool(run.dive.state)
    pool.take_questions(decided=True)
    decision, ruling = make_plan(state).decision, state.map.row(DECISION).ruling
    reasons = [ruling.why] if ruling and ruling.side else []
    question = asking_for(
        DraftedSteps,
        "planner",
        "submit_steps",
        brief=state.brief,
        decision=decision,
        reasons=[*reasons, *sorted(state.packets[name].packet.summary for name in answer_of(state).backers)],
        problems=[_shown(state, row, pool) for row in pool.causes()],
        kept=[item for item in state.items.values() if not item.first],
    )
    question = replace(question, check=partial(_checked, list(pool.rows)))
    cited = [citation for row in pool.rows.values() for citation in citations_of(state, row)]
    subject = "\n".join([decision, *(row.text for row in pool.rows.values())])
    caller = await run.caller(run.seat(seat), "plan", job)
    answer, _ = await ask(question, caller, await run.evidence(), subject, cited, PLANNER_CHARS)
    return _as_items(state, answer.steps, seat, decision)


def _shown(state: DiveState, row: Row, pool: Pool) -> dict[str, object]:
    return {
        "id": row.id,
        "kind": "condition" if row.reports == "condition" else row.severity,
        "text": problem_text(state, row),
        "effects": [problem_text(state, pool.rows[key]) for key in row.context.effects if key in pool.rows],
        "fixes": fixes_of(state, row),
        "places": sorted({citation.place for citation in citations_of(state, row) if citation.located}),
        "check": check_for(state, [row]),
    }


def _checked(known: Collection[str], answer: DraftedSteps, _notes: list[str]) -> DraftedSteps:
    for number, step in enumerate(answer.steps, 1):
        if unknown := [key for key in step.rows if key not in known]:
            raise BadInput(f'Step {number}: "{unknown[0]}" is not a listed id. They are: {", ".join(known) or "none"}')
        if not all(0 < earlier < number for earlier in step.after):
            raise BadInput(f"Step {number}: `after` takes only the numbers of earlier steps, counted from 1")
        checked_paths(step.paths)
    return answer


def _as_items(state: DiveState, steps: Sequence[DraftedStep], seat: str, decision: str) -> tuple[WorkItem, ...]:
    free = (key for number in count(1) if (key := f"s-{number}") not in state.items)
    keys = [next(free) for _ in steps]
    return tuple(
        WorkItem(
            id=key,
            title=one_line(step.title),
            detail=step.what,
            rows=step.rows,
            because=" ".join(standing(state, state.map.row(row)) for row in step.rows)
            or "It carries out the decision.",
            paths=checked_paths(step.paths),
            done_when=step.done_when,
            check=step.check,
            after=tuple(dict.fromkeys(keys[number - 1] for number in step.after)),
            drafted_by=seat,
            made_for=decision,
        )
        for key, step in zip(keys, steps, strict=True)
    )
