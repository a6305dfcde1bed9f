"""A hardening that went on in two clones. A change fits only the text that it was made for."""

from typing import TYPE_CHECKING

from macprobe.records.at_once.rivals import Rivals
from macprobe.records.hardening import Closed, Decided, HardeningEntry, Limited, Revision, Stopped, TaskAnswered
from macprobe.records.journal import Entry

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState


class Revising:
    def __init__(self, state: "DiveState", rivals: Rivals) -> None:
        self._state, self._rivals = state, rivals
        self._last_step = ""
        """The last entry that revised the text or closed a round."""
        self._rewritten = self._limited = ""
        self._decisions: list[str] = []
        self._set_aside: list[str] = []

    def admits(self, entry: Entry, what: HardeningEntry) -> bool:
        if not self._fits(entry, what):
            self._set_aside += [entry.id] * isinstance(what, Revision)
            if did := _described(what):
                self._state.merge_notes.append(
                    f"{entry.by} {did} while another clone changed the document. The other's text stands, "
                    "and this is kept in the journal."
                )
            return False
        if isinstance(what, Revision | Closed):
            self._last_step, self._decisions = entry.id, []
        elif isinstance(what, Decided):
            self._decisions.append(entry.id)
            self._rewritten = entry.id if what.text is not None else self._rewritten
            self._rivals.contest(
                f"call on change {what.round}.{what.change + 1}", entry, what.accepted, _described(what)
            )
        elif isinstance(what, Limited):
            self._limited = entry.id
        elif isinstance(what, TaskAnswered):
            self._rivals.contest(f"answer to task {what.task}", entry, what.words, _described(what))
        return True

    def _fits(self, entry: Entry, what: HardeningEntry) -> bool:
        needed = [self._last_step]
        match what:
            case Limited():
                return True
            case TaskAnswered() if not any(self._state.saw(entry.id, key) for key in self._set_aside):
                return True
            case Decided(text=None):
                needed += [self._rewritten]
            case Stopped():
                needed += [*self._decisions, self._limited]
            case Revision() | Decided():
                needed += self._decisions
            case Closed(round=number) if self._set_aside and (hardening := self._state.hardening):
                if not hardening.of_round(number):
                    return False
        return all(self._state.saw(entry.id, key) for key in needed if key)


def _described(what: HardeningEntry) -> str:
    match what:
        case Revision():
            return f"had the author answer round {what.round}"
        case Decided():
            return f"{'accepted' if what.accepted else 'rejected'} change {what.round}.{what.change + 1}"
        case TaskAnswered():
            return f'answered task {what.task} with "{what.words}"'
    return ""
