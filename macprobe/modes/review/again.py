"""Reviewing a subject again: carrying the earlier findings and rulings forward."""

from macprobe.asking.run import Run
from macprobe.method.gate.draft import draft
from macprobe.method.gate.editor import MapEditor
from macprobe.modes.follow_up.matching import compare, comparison
from macprobe.modes.review.earlier import earlier_reviews, findings_of
from macprobe.modes.review.fixes import rechecked
from macprobe.modes.review.repeats import takes_ruling, with_repeats
from macprobe.records.follow_up import Compared, Finding
from macprobe.records.map.edits import Rule
from macprobe.records.map.row import opposite
from macprobe.records.standing import accusers, progress
from macprobe.store.dive import DiveFolder


async def draft_and_compare(run: Run) -> None:
    await draft(run)
    await compare_with_earlier(run)


async def compare_with_earlier(run: Run) -> None:
    """For any dive. It is free, and is done again on each resume, since a finding may have been ruled on since."""
    state = run.dive.state
    if not (state.review and state.follows and state.draft):
        return await compare(run)
    reviews = earlier_reviews(run.workspace, state.review, before=state.id)
    job = run.job("earlier findings")
    job.start("Rechecking the earlier findings")
    here = {each.dive.state.id for each in reviews}
    # Deleting a review must not delete what it handed on.
    handed = state.compared.findings if state.compared and state.follows not in here else ()
    kept = (each for each in handed if each.dive not in here)
    earlier = list({each.key: each for each in (*kept, *findings_of(reviews))}.values())
    findings = await with_repeats(run, job, await rechecked(run, reviews, earlier))
    maps = await comparison(run) or state.compared or Compared(rows=(), options={}, matches=())
    _carry_rulings(run.dive, findings)
    if (compared := maps.model_copy(update={"findings": tuple(findings)})) != state.compared:
        run.dive.record(compared)
    return job.finish(progress(state).counts)


def _carry_rulings(dive: DiveFolder, findings: list[Finding]) -> None:
    """Not where the cited lines have changed, nor a second time: the Integrator may have undone it."""
    state = dive.state
    done = {(each.key, each.anchors) for each in state.compared.findings if each.ruling} if state.compared else set()
    for row in [row for row in state.map.rows.values() if row.kind == "claim" and not (row.ruling or row.verdict)]:
        claims = accusers(state, row)
        raised = [each for each in findings if any(claim.statement in each.anchors for claim in claims)]
        due = [each for each in raised if each.now != "changed" and (each.key, each.anchors) not in done]
        if due and all(each.ruling for each in raised) and takes_ruling(state, row, due):
            first = due[0]
            assert first.ruling
            why, side = f"{first.ruling.why} (As on {first.row} of {first.dive}.)", opposite(claims[0].side)
            MapEditor(dive).apply(Rule(rows=(row.id,), side=side, why=why, first_by=first.ruling.by))
