"""From the rounds' maps to what the author must answer. Contradictions wait for the Integrator."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from macprobe.records.hardening import Answered, Signal
from macprobe.records.map.row import Row

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState


class PendingFinding(NamedTuple):
    round: int
    statements: tuple[str, ...]
    wordings: tuple[str, ...]
    quotes: tuple[str, ...]
    signal: Signal

    @property
    def text(self) -> str:
        return "\n".join(self.wordings)


def pending_findings(whole: "DiveState") -> list[PendingFinding]:
    """Of every round, so that a contradiction which is ruled on late still reaches the next revision."""
    versions = whole.hardening.versions if whole.hardening else []
    waiting = []
    for state in whole.mapped_rounds:
        answers = [each for version in versions for each in version.revision.answers if each.round == state.round]
        for row in state.map.rows.values():
            waiting += [each for each in _findings_of(state, row) if not _is_answered(each, row, answers)]
    return sorted(waiting, key=lambda each: (each.signal == "lone", each.wordings))


def waiting_rulings(whole: "DiveState") -> list[PendingFinding]:
    """The Integrator's calls that the author has not had."""
    return [each for each in pending_findings(whole) if each.signal == "ruled"]


def contradictions(whole: "DiveState") -> list[tuple["DiveState", Row]]:
    return [(state, row) for state in whole.mapped_rounds for row in state.map.rows.values() if _is_open_fight(row)]


def _is_answered(finding: PendingFinding, row: Row, answers: Sequence[Answered]) -> bool:
    """A ruling replaces any earlier one on its row, and overrides the author's declining."""
    if finding.signal == "ruled":
        keys = {row.id, *(position.statement for position in row.positions)}
        if earlier := [each for each in answers if each.signal == "ruled" and keys.intersection(each.statements)]:
            return earlier[-1].text == finding.text
        answers = [each for each in answers if each.applied]
    return {key for each in answers for key in each.statements}.issuperset(finding.statements)


def _is_open_fight(row: Row) -> bool:
    return row.kind != "decision" and row.bucket == "disagree" and not (row.ruling or row.held)


def _findings_of(state: "DiveState", row: Row) -> Iterator[PendingFinding]:
    parked = row.overrule is not None and row.bucket == "out"
    if row.kind == "decision" or parked or _is_open_fight(row):
        return
    if row.ruling or row.contested:
        yield from _as_ruled(state, row)
        return
    # A look-alike may say the opposite, so each is answered by itself.
    yield from (_finding(state, [p.statement], "lone") for p in row.positions if p.link == "unconfirmed")
    majority = row.bucket == "agree" and 2 * len(row.blind_seats) > len(state.panel)
    linked = [position.statement for position in row.positions if position.link != "unconfirmed"]
    yield (
        _finding(state, linked, "majority" if majority else "lone") if linked else _by_integrator(state, row, row.text)
    )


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
    quotes = {citation.cited.quote for each in said for citation in each.citations if citation.located}
    return PendingFinding(
        state.round, tuple(keys), tuple(sorted({each.text for each in said})), tuple(sorted(quotes - {""})), signal
    )
