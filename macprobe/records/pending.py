"""From the rounds' maps to what the author must answer. Contradictions wait for the Integrator."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from macprobe.records.hardening import Answered, Signal, Task
from macprobe.records.map.row import Position, Row
from macprobe.records.packet import Basis
from macprobe.records.sealed import Statement

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState

_FIRMEST_FIRST: tuple[Basis, ...] = ("ran", "read", "recalled")


class PendingFinding(NamedTuple):
    round: int
    statements: tuple[str, ...]
    wordings: tuple[str, ...]
    quotes: tuple[str, ...]
    signal: Signal
    basis: Basis | None = None
    fixes: tuple[str, ...] = ()
    follows: str = ""
    """The task that the operator has answered."""
    blocker: bool = False

    @property
    def recalled(self) -> bool:
        """The operator's word outranks a reviewer's memory."""
        return self.basis == "recalled" and self.signal != "ruled"

    @property
    def text(self) -> str:
        return "\n".join(self.wordings)

    def once(self, said: Sequence[str]) -> Sequence[str]:
        """Reviewers who make one point say much the same, so the fullest stands for all. A ruling is never cut."""
        return said if self.signal == "ruled" else sorted(said, key=len)[-1:]


def pending_findings(whole: "DiveState") -> list[PendingFinding]:
    """Of every round, so that a contradiction which is ruled on late still reaches the next revision."""
    versions = whole.hardening.versions if whole.hardening else []
    waiting = []
    for state in whole.mapped_rounds:
        answers = [each for version in versions for each in version.revision.answers if each.round == state.round]
        for row in state.map.rows.values():
            waiting += [each for each in _findings_of(state, row) if not _is_answered(each, row, answers)]
    waiting = [each for each in waiting if each.signal == "ruled" or not _repeats_a_task(whole, each)]
    ruled = {(each.round, key) for each in waiting for key in each.statements}
    waiting += [
        _with_answer(whole, task)
        for task in standing_tasks(whole)
        if task.answer and not any((task.finding.round, key) in ruled for key in task.finding.statements)
    ]
    return sorted(waiting, key=lambda each: (each.signal == "lone", each.wordings))


def standing_tasks(whole: "DiveState") -> list[Task]:
    """Those that have not gone back to the author, and whose finding the Integrator has not thrown out."""
    tasks = whole.hardening.tasks.values() if whole.hardening else ()
    return [task for task in tasks if task.taken_in is None and _still_stands(whole, task.finding)]


def open_tasks(whole: "DiveState") -> list[Task]:
    return [task for task in standing_tasks(whole) if task.answer is None]


def waiting_blockers(whole: "DiveState") -> list[Task]:
    """The tasks on which a blocker waits, whether it raised the task or joined it."""
    versions = whole.hardening.versions if whole.hardening else []
    answers = [each for version in versions for each in version.revision.answers]
    joined = {each.same_as for each in answers if each.same_as and is_blocker(said_in(whole, each))}
    return [task for task in open_tasks(whole) if task.id in joined or is_blocker(said_in(whole, task.finding))]


def is_blocker(said: Sequence[Statement]) -> bool:
    return any(each.severity == "blocker" for each in said)


def left_to_operator(whole: "DiveState", state: "DiveState") -> set[str]:
    """The statements of a round that wait on a task, which no further round can help."""
    versions = whole.hardening.versions if whole.hardening else []
    waiting = {task.id: task.finding for task in standing_tasks(whole) if not task.answer}
    joined = [each for version in versions for each in version.revision.answers if each.same_as in waiting]
    own = {key for each in (*waiting.values(), *joined) if each.round == state.round for key in each.statements}
    points = {point_of(each) for finding in waiting.values() for each in said_in(whole, finding)}
    return own | {key for key, each in state.statements.items() if point_of(each) in points}


def point_of(said: Statement) -> tuple[str, frozenset[str]]:
    """The same words about the same passages. Likeness alone would also match the opposite claim."""
    return " ".join(said.text.casefold().split()), frozenset(each.cited.quote for each in said.citations)


def faults_on(row: Row) -> list[Position]:
    """Problems, and claims of unknown kind, which may be problems."""
    if row.kind != "claim" or row.reports == "condition":
        return []
    if row.sorting:
        return list(row.positions) if row.reports == "problem" else []
    return [position for position in row.positions if position.reports in (None, "problem")]


def waiting_rulings(whole: "DiveState") -> list[PendingFinding]:
    """The Integrator's calls that the author has not had: rulings, and answers to tasks."""
    return [each for each in pending_findings(whole) if each.signal == "ruled"]


def contradictions(whole: "DiveState") -> list[tuple["DiveState", Row]]:
    return [(state, row) for state in whole.mapped_rounds for row in state.map.rows.values() if _is_open_fight(row)]


def _is_answered(finding: PendingFinding, row: Row, answers: Sequence[Answered]) -> bool:
    """A ruling replaces any earlier one on its row, and overrides the author's declining."""
    if finding.signal == "ruled":
        keys = {row.id, *(position.statement for position in row.positions)}
        rulings = [each for each in answers if each.signal == "ruled" and not each.follows]
        if earlier := [each for each in rulings if keys.intersection(each.statements)]:
            return earlier[-1].text == finding.text
        answers = [each for each in answers if each.applied]
    return {key for each in answers for key in each.statements}.issuperset(finding.statements)


def said_in(whole: "DiveState", finding: Answered | PendingFinding) -> list[Statement]:
    states = (state for state in whole.mapped_rounds if state.round == finding.round)
    return [state.statements[key] for state in states for key in finding.statements if key in state.statements]


def _repeats_a_task(whole: "DiveState", finding: PendingFinding) -> bool:
    assert whole.hardening
    earlier = {
        point_of(each)
        for task in whole.hardening.tasks.values()
        if task.finding.round < finding.round <= (task.taken_in or finding.round)
        for each in said_in(whole, task.finding)
    }
    return bool(earlier) and all(point_of(each) in earlier for each in said_in(whole, finding))


def _still_stands(whole: "DiveState", finding: Answered) -> bool:
    keys = set(finding.statements)
    rows = [row for state in whole.mapped_rounds if state.round == finding.round for row in state.map.rows.values()]
    homes = [row for row in rows if row.id in keys or keys & {position.statement for position in row.positions}]

    def stands(row: Row) -> bool:
        upheld = {position.statement for position in row.standing} | (set() if row.is_false else {row.id})
        return not _is_parked(row) and bool(keys & upheld)

    return not homes or any(map(stands, homes))


def _with_answer(whole: "DiveState", task: Task) -> PendingFinding:
    finding, said = task.finding, said_in(whole, task.finding)
    words = (finding.text, f"The editor was asked: {finding.needs}", f"The editor answers: {task.answer}")
    return PendingFinding(finding.round, finding.statements, words, _quotes(said), "ruled", follows=task.id)


def _is_parked(row: Row) -> bool:
    return row.bucket == "out" and (row.overrule is not None or row.context.parked)


def _is_open_fight(row: Row) -> bool:
    return row.kind != "decision" and row.bucket == "disagree" and not (row.ruling or row.held)


def _findings_of(state: "DiveState", row: Row) -> Iterator[PendingFinding]:
    faults = faults_on(row)
    harmless = row.reports in ("benefit", "fact") and not faults
    if row.kind == "decision" or harmless or _is_parked(row) or _is_open_fight(row):
        return
    if row.ruling or row.contested:
        yield from _as_ruled(state, row)
    elif not row.positions:
        yield _by_integrator(state, row, row.text)
    elif not (row.context.cause and row.is_false):
        # A look-alike may say the opposite, so each is answered by itself.
        yield from (_finding(state, [p.statement], "lone") for p in faults if p.link == "unconfirmed")
        majority = row.bucket == "agree" and 2 * len(row.blind_seats) > len(state.panel)
        if linked := [position.statement for position in faults if position.link != "unconfirmed"]:
            yield _finding(state, linked, "majority" if majority else "lone")


def _as_ruled(state: "DiveState", row: Row) -> Iterator[PendingFinding]:
    upheld = [position.statement for position in row.positions if position.side == row.held]
    note = (f"The editor rules: {row.ruling.why}",) if row.ruling else ()
    if upheld:
        finding = _finding(state, upheld, "ruled")
        yield finding._replace(wordings=finding.wordings + note)
    elif row.held != "against":
        yield _by_integrator(state, row, " ".join((row.text, *note)))


def _by_integrator(state: "DiveState", row: Row, words: str) -> PendingFinding:
    return PendingFinding(state.round, (row.id,), (words,), (), "ruled")


def _finding(state: "DiveState", keys: list[str], signal: Signal) -> PendingFinding:
    said = [state.statements[key] for key in keys]
    basis = next((basis for basis in _FIRMEST_FIRST if any(each.basis == basis for each in said)), None)
    if basis != "recalled" and signal != "ruled":  # what one seat recalls must not ride on what another has read
        said = [each for each in said if each.basis != "recalled"]
    wordings, fixes = sorted({each.text for each in said}), sorted({each.fix for each in said} - {""})
    found = PendingFinding(state.round, tuple(keys), tuple(wordings), _quotes(said), signal, basis, tuple(fixes))
    return found._replace(blocker=is_blocker(said))


def _quotes(said: Sequence[Statement]) -> tuple[str, ...]:
    quotes = {citation.cited.quote for each in said for citation in each.citations if citation.located}
    return tuple(sorted(quotes - {""}))
