"""Verdicts, debates and tenets from two clones at once."""

from typing import TYPE_CHECKING

from macprobe.records.at_once.rivals import Rivals, conflict_key
from macprobe.records.conflicts import Conflict
from macprobe.records.doctrine import MEANINGS, Tenet
from macprobe.records.journal import Debated, Entry, Examined, Overlaid, Remarked
from macprobe.records.map.appendix import Verdict
from macprobe.records.map.edits import Edit
from macprobe.records.reproduction import Checked

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState


class Findings:
    def __init__(self, state: "DiveState", rivals: Rivals) -> None:
        self._state, self._rivals = state, rivals

    def examined(self, entry: Entry, what: Examined) -> Examined:
        """Of opposite verdicts neither stands. Otherwise the one that reached a side does."""
        verdict, key = what.verdict, conflict_key("verdict", what.row)
        words = f"had {verdict.staffing.seat} examine it, who found it {verdict.outcome}: {verdict.findings}"
        writes = self._rivals.write(key, entry, verdict, words)
        writes = [each for each in writes if each.value.statement == verdict.statement]
        sided = [each for each in writes if each.value.side]
        self._state.stage_conflicts.pop(key, None)
        if len({each.value.side for each in sided}) > 1:
            sides = tuple(each.side for each in sided)
            self._state.stage_conflicts[key] = Conflict(about="verdict", sides=sides, rows=(what.row,))
            both = " ".join(f"{side.by} {side.words}" for side in sides)
            reasoning = f"The verdicts are opposite. {both}"
            neither = Verdict(
                staffing=verdict.staffing, statement=verdict.statement, outcome="inconclusive", reasoning=reasoning
            )
            return Examined(row=what.row, verdict=neither)
        standing = (sided or writes)[-1]
        for other in (each for each in writes if each.value != standing.value):
            note = f"Row {what.row} was examined in two clones. Besides its verdict, {other.entry.by} {other.words}"
            self._state.merge_notes += [note] * (note not in self._state.merge_notes)
        return Examined(row=what.row, verdict=standing.value)

    def edited(self, entry: Entry, edit: Edit) -> None:
        """A ruling settles the verdicts that its writer saw."""
        for key in (conflict_key("verdict", row) for row in edit.rows if edit.kind == "rule"):
            if key in self._state.stage_conflicts and not self._rivals.unseen(key, entry):
                del self._state.stage_conflicts[key]

    def remarked(self, entry: Entry, what: Remarked) -> Remarked | None:
        """A seat that was asked twice and said the same is heard once."""
        *others, _ = self._rivals.write((what.stage, what.seat, what.round), entry, what)
        return None if any(each.value == what for each in others) else what

    def debated(self, what: Debated) -> Debated | None:
        """A round that was held in both clones is one round, and a row stays open if it did in either."""
        for place, held in enumerate(self._state.debate):
            if held.round == what.round:
                still_open = tuple(dict.fromkeys((*held.open, *what.open)))
                self._state.debate[place] = Debated(
                    round=what.round, open=still_open, stopped=held.stopped and what.stopped
                )
                return None
        return what

    def checked(self, entry: Entry, what: Checked) -> Checked:
        """Of two runs of one check, the one that tells more stands."""
        runs = (self._rivals.write(each.check, entry, each) for each in what.outcomes)
        return Checked(outcomes=tuple(min(both, key=lambda run: run.value.rank).value for both in runs))

    def overlaid(self, entry: Entry, what: Overlaid) -> Overlaid:
        return what.model_copy(update={"tenets": tuple(self._tenet(entry, tenet) for tenet in what.tenets)})

    def _tenet(self, entry: Entry, tenet: Tenet) -> Tenet:
        """A person's mark outranks the clerk's reading, and of two readings the graver stands."""
        if tenet.marked:
            words = f"marked it {tenet.standing} ({tenet.marked})"
            self._rivals.contest(f"standing of tenet {tenet.id}", entry, tenet.standing, words)
        tenets: list[Tenet] = [each.value for each in self._rivals.write(("tenet", tenet.id), entry, tenet)]
        standing = min(tenets, key=lambda each: (not each.marked, list(MEANINGS).index(each.standing)))
        statements = dict.fromkeys(key for each in tenets for key in each.statements)
        return standing.model_copy(update={"statements": tuple(statements)})
