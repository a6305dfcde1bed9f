"""A dive's retro."""

from collections.abc import Mapping, Sequence

from macprobe.errors import BadInput, Remedy
from macprobe.method.retro.recording import outcomes_open_to, record_retro, revised
from macprobe.records.map.calls import stored_side
from macprobe.records.map.row import Row
from macprobe.records.outcomes import offered_outcomes
from macprobe.records.retro import Retro
from macprobe.store.dive import DiveFolder
from macprobe.store.drafts import UnsavedText


class RetroEditor:
    def __init__(self, stored: DiveFolder) -> None:
        if stored.state.round:
            raise BadInput("A round of a hardening has no retro.")
        if not stored.state.draft:
            raise BadInput("This dive has no map yet.", Remedy("resume", stored.state.id))
        self._stored, self._draft = stored, UnsavedText(stored.folder)

    def outcomes_open_to(self, row: Row) -> list[str]:
        return outcomes_open_to(self._stored.state, row)

    def record(self, retro: Retro) -> None:
        """It replaces the one before, which stays in the journal."""
        record_retro(self._stored, retro)
        self._draft.discard()

    def add(
        self,
        outcomes: Mapping[str, str],
        ratings: Mapping[str, int | str],
        lists: Mapping[str, Sequence[str]],
        *,
        kind: str | None = None,
        afresh: bool = False,
        accept: bool = False,
    ) -> None:
        """Record these on top of the last retro. `lists` is by the names of a Retro's lists, such as "notes".

        With `accept`, the outcomes that a recheck offers are recorded too.
        """
        earlier = (None if afresh else self._stored.state.retro) or Retro()
        added = {
            name: tuple(dict.fromkeys(filter(str.strip, (*getattr(earlier, name), *new))))
            for name, new in lists.items()
        }
        offered = offered_outcomes(self._stored.state, earlier) if accept else {}
        outcomes = offered | {row: stored_side(side) for row, side in outcomes.items()}
        marks = {"outcomes": {**earlier.outcomes, **outcomes}, "ratings": {**earlier.ratings, **ratings}}
        self.record(revised(earlier, kind=kind or earlier.kind, **added, **marks))

    def draft(self) -> Retro:
        """What was filled in since the last retro and is not recorded yet, or else that retro."""
        typed, state = self._draft.load(), self._stored.state
        current = typed.get("after") == str(len(state.retros))
        return Retro.model_validate_json(typed["retro"]) if current else state.retro or Retro()

    def revise(self, retro: Retro, **fields: object) -> Retro:
        """Change these fields, and keep the result as the draft."""
        retro = revised(retro, **fields)
        self._draft.save({"retro": retro.model_dump_json(), "after": str(len(self._stored.state.retros))})
        return retro
