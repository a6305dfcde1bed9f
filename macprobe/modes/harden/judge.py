"""Reading a round for convergence."""

from pydantic import Field

from macprobe.asking.conversation import ask_plainly
from macprobe.asking.question import asking_for
from macprobe.asking.run import Run, reporting
from macprobe.records import headline
from macprobe.records.base import Text
from macprobe.records.dive import DiveState
from macprobe.records.hardening import Closed
from macprobe.records.map.row import Row
from macprobe.records.map.wording import choice_of, tally
from macprobe.records.packet import Words, Written
from macprobe.records.pending import faults_on, left_to_operator, point_of
from macprobe.records.text import clip

MOST_EARLIER = 150
_FATES = {"applied": "revised", "declined": "declined by the author", "task": "went to the editor"}


class Convergence(Written):
    repeats: dict[Text, Text] = Field({}, description='Findings that repeat an earlier one, such as {"n2": "e5"}.')
    converged: bool
    reasoning: Words


class RoundFindings:
    """A round's distinct findings, and what code knows of them for sure."""

    def __init__(self, state: DiveState, whole: DiveState) -> None:
        before = [each for each in whole.mapped_rounds if each.round < state.round]
        self.rows = {f"n{place}": row for place, row in enumerate(_findings(state), 1)}
        latest = {
            clip(row.text, 240): [row.severity, *_fates(row, each, whole)] for each in before for row in _findings(each)
        }
        self.earlier = {f"e{place}": each for place, each in enumerate(list(latest.items())[-MOST_EARLIER:], 1)}
        self._fates = {key: _fates(row, state, whole) for key, row in self.rows.items()}
        points = {point_of(said) for each in before for said in each.statements.values()}
        self.repeated = self._all_in({key for key, said in state.statements.items() if point_of(said) in points})
        self.waiting = self._all_in(left_to_operator(whole, state))

    def listed(self) -> list[tuple[str, list[str], str]]:
        return [(key, self._labels(key, row), clip(row.text, 400)) for key, row in self.rows.items()]

    def new(self, verdict: Convergence) -> int:
        paired = {key for key, earlier in verdict.repeats.items() if earlier in self.earlier}
        return len(self.rows.keys() - self.repeated - paired)

    def only_waits(self, seat: str) -> bool:
        """All that it found is with the operator."""
        own = {key for key, row in self.rows.items() if any(each.seat == seat for each in faults_on(row))}
        return bool(own) and own <= self.waiting

    def _all_in(self, statements: set[str]) -> set[str]:
        return {key for key, row in self.rows.items() if all(each.statement in statements for each in faults_on(row))}

    def _labels(self, key: str, row: Row) -> list[str]:
        labels = {
            "ruled on by the editor" if row.ruling else row.severity: True,
            "disputed": row.contested and not row.ruling,
            "raised before, word for word": key in self.repeated,
        }
        return [*(label for label, applies in labels.items() if applies), *self._fates[key]]


def _fates(row: Row, state: DiveState, whole: DiveState) -> list[str]:
    """What has become of a finding of that round."""
    assert whole.hardening
    said = {each.statement for each in faults_on(row)}
    if said <= left_to_operator(whole, state):
        return ["waits for the editor"]
    fates: dict[str, str] = {}
    for version in whole.hardening.versions:
        undone = {place for number in version.rejected for place in version.revision.changes[number].answers}
        for place, answer in enumerate(version.revision.answers):
            fate = "its change was rejected" if place in undone else _FATES[answer.action]
            fates |= dict.fromkeys(said.intersection(answer.statements) if answer.round == state.round else (), fate)
    return sorted(set(fates.values()))


async def close(run: Run) -> Closed:
    """`run` is on the round."""
    state, whole, job = run.dive.state, run.dive.whole.state, run.job("judge")
    assert whole.hardening
    judge, ready, found = whole.hardening.charter.judge, tally(state)["o1"], RoundFindings(state, whole)
    unchanged = not any(version.revision.changes for version in whole.hardening.of_round(state.round))
    with reporting(job, f"Judging round {state.round}"):
        content = all(seat in ready or found.only_waits(seat) for seat in state.packets)
        verdict = Convergence(converged=content, reasoning="With no judge, all reviewers must say so.")
        if judge:
            views = sorted(
                (choice_of(state, seat), clip(each.packet.summary, 600)) for seat, each in state.packets.items()
            )
            values = {"findings": found.listed(), "views": views, "earlier": found.earlier}
            question = asking_for(Convergence, "judge", "submit_convergence", number=state.round, **values)
            verdict = await ask_plainly(question, await run.caller(run.seat(judge.name), "judge", job))
    converged, reasoning, new = verdict.converged, verdict.reasoning, found.new(verdict)
    if not converged and unchanged and found.rows and found.waiting == found.rows.keys():
        converged, reasoning = True, f"Every finding waits for you, so no round can add to it. Otherwise: {reasoning}"
    job.finish(f"{'converged' if converged else 'not converged'}; {new} of {len(found.rows)} distinct findings are new")
    return Closed(
        round=state.round,
        filed=len(state.packets),
        findings=len(found.rows),
        new=new,
        ready=len(ready),
        converged=converged,
        reasoning=reasoning,
        caveats=tuple(_caveats(state, whole)),
    )


def _findings(state: DiveState) -> list[Row]:
    return sorted(filter(faults_on, state.map.rows.values()), key=lambda row: row.text)


def _caveats(state: DiveState, whole: DiveState) -> list[str]:
    unsearched = [seat for seat, sealed in state.packets.items() if whole.search and not sealed.reading.could_search]
    return headline.caveats(state) + [f"could not search: {', '.join(sorted(unsearched))}"] * bool(unsearched)
