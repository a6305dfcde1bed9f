"""What two clones did at once, other than edit the map, made into entries that can follow one another.

Replay passes each entry through here first. In a journal with no merge, each comes out as it went in.
"""

from typing import TYPE_CHECKING

from macprobe.records import journal
from macprobe.records.at_once.findings import Findings
from macprobe.records.at_once.mapping import Mapping
from macprobe.records.at_once.planning import Planning
from macprobe.records.at_once.renaming import Renaming
from macprobe.records.at_once.retros import combined
from macprobe.records.at_once.revising import Revising
from macprobe.records.at_once.rivals import Rivals
from macprobe.records.build import Built
from macprobe.records.freeze import Freeze
from macprobe.records.hardening import HardeningEntry
from macprobe.records.journal import Entry, Happening
from macprobe.records.prerequisites import check_packet_fits
from macprobe.records.reproduction import Checked
from macprobe.records.sealed import SealedPacket
from macprobe.records.settings import Budget
from macprobe.records.shelving import Archived, Renamed, Superseded

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState


class AtOnce:
    def __init__(self, state: "DiveState") -> None:
        self._state, self._rivals = state, Rivals(state)
        self._renamings: list[Renaming] = []
        self._mapping, self._planning = Mapping(state, self._renamings), Planning(state, self._rivals, self._renamings)
        self._findings, self._revising = Findings(state, self._rivals), Revising(state, self._rivals)

    def admitted(self, entry: Entry) -> Entry | None:
        """None where it has nothing to add, or cannot stand. A note then says so."""
        for renaming in self._renamings:
            entry = renaming.applied(entry, self._state.saw)
        what = self._reconciled(entry)
        if what is None:
            return None
        return entry if what is entry.what else entry.model_copy(update={"what": what})

    def frozen(self, entry: Entry, freeze: Freeze) -> None:
        if self._state.freeze not in (None, freeze):
            self._state.merge_notes.append(
                f"{entry.by} froze other evidence than another clone did. The other's freeze stands. "
                f"What seats cited before the merge in {entry.by}'s clone was checked against the one that does not."
            )
        self._state.freeze = self._state.freeze or freeze

    def filed(self, entry: Entry, filed: journal.Filed, sealed: SealedPacket) -> None:
        check_packet_fits(self._state, sealed)
        self._state.file(self._mapping.seated(entry, filed, sealed))

    def builds_of(self, item: str) -> list[Built]:
        """Its latest, and any that another clone made meanwhile."""
        return [each.value for each in self._rivals.standing(("build", item))]

    def moved_the_plan(self, entry: Entry) -> None:
        self._rivals.write("ground of the plan", entry)

    def outdates(self, planned: Entry) -> bool:
        """Whether something that a plan rests on had changed out of its writer's sight."""
        return bool(self._rivals.unseen("ground of the plan", planned))

    def _reconciled(self, entry: Entry) -> Happening | None:
        match what := entry.what:
            case journal.Edited(edit=edit):
                self._findings.edited(entry, edit)
            case journal.Drafted():
                return self._mapping.drafted(entry, what)
            case journal.Joined():
                return self._mapping.joined(entry, what)
            case journal.Redrafted():
                return self._mapping.redrafted(entry, what)
            case journal.Examined():
                return self._findings.examined(entry, what)
            case journal.Remarked():
                return self._findings.remarked(entry, what)
            case journal.Debated():
                return self._findings.debated(what)
            case Checked():
                return self._findings.checked(entry, what)
            case journal.Overlaid():
                return self._findings.overlaid(entry, what)
            case _:
                return self._of_the_plan(entry)
        return what

    def _of_the_plan(self, entry: Entry) -> Happening | None:
        match what := entry.what:
            case journal.Itemised():
                return self._planning.itemised(entry, what)
            case journal.StepsDrafted():
                return self._planning.steps_drafted(entry, what)
            case journal.StepsJudged():
                return self._planning.steps_judged(entry, what)
            case journal.Amended():
                return self._planning.amended(entry, what)
            case Built():
                for other in self._rivals.write(("build", what.item), entry, what)[:-1]:
                    self._state.merge_notes.append(
                        f"{what.item} was built by both {other.entry.by} ({other.value.outcome}) and {entry.by} "
                        f"({what.outcome}). Each patch is in the clone that made it."
                    )
                return what
        return self._of_the_dive(entry)

    def _of_the_dive(self, entry: Entry) -> Happening | None:
        """Of two limits on spending or searching, the stricter stands."""
        match what := entry.what:
            case journal.Reflected(retro=retro):
                self._state.retro_of[entry.by] = retro
                return journal.Reflected(
                    retro=combined([each.value for each in self._rivals.write("retro", entry, retro)])
                )
            case journal.Budgeted(budget=budget):
                return journal.Budgeted(
                    budget=_strictest([each.value for each in self._rivals.write("budget", entry, budget)])
                )
            case journal.Searching(allowed=allowed):
                return journal.Searching(
                    allowed=all(each.value for each in self._rivals.write("search", entry, allowed))
                )
            case journal.Appointed(clerk=clerk):
                self._rivals.contest("clerk", entry, clerk, f"chose {clerk or 'no clerk'}")
        if isinstance(what, HardeningEntry) and not self._revising.admits(entry, what):
            return None
        return self._of_the_shelf(entry)

    def _of_the_shelf(self, entry: Entry) -> Happening:
        """No rule here depends on the order of replay, so the two dives of a supersession agree."""
        match what := entry.what:
            case Renamed(name=name):
                self._rivals.contest("name", entry, name, f"named it “{name or self._state.brief.title}”")
            case Archived(archived=archived):
                return Archived(archived=all(each.value for each in self._rivals.write("archived", entry, archived)))
            case Superseded(link=link, dive=dive, stands=stands):
                writes = self._rivals.write((link, dive), entry, stands)
                return Superseded(link=link, dive=dive, stands=any(each.value for each in writes))
        return what


def _strictest(budgets: list[Budget]) -> Budget:
    return Budget(dollars=min(each.dollars for each in budgets), tokens=min(each.tokens for each in budgets))
