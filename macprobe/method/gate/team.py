"""What colleagues do on a dive beside editing its map. Each method returns what it did, in a few words."""

from macprobe.errors import BadInput
from macprobe.records.map.calls import Ruling
from macprobe.records.team.entries import Commented, HandedOver, Withdrawn
from macprobe.records.team.names import same_person
from macprobe.records.team.team import ROLE
from macprobe.records.text import plain
from macprobe.store.dive import DiveFolder

MOST_CHARS = 20_000
MOST_NAME_CHARS = 200


class TeamEditor:
    def __init__(self, dive: DiveFolder, *, for_agent: bool = False) -> None:
        self._dive, self._for_agent = dive, for_agent

    def comment(self, row_id: str, text: str) -> str:
        with self._dive.locked():
            row = self._dive.state.map.row(row_id)
            statements = tuple(position.statement for position in row.positions)
            self._dive.record(Commented(row=row.id, text=_words(text, "A comment"), statements=statements))
        return f"comment on {row.id}"

    def object_to(self, row_id: str, text: str) -> str:
        self._require_person()
        with self._dive.locked():
            row, ruling = self._dive.state.map.row(row_id), self.ruling_to_oppose(row_id)
            self._dive.record(Commented(row=row.id, text=_words(text, "An objection"), objects_to=ruling))
        return f"object to the ruling by {ruling.by} on {row.id}"

    def ruling_to_oppose(self, row_id: str) -> Ruling:
        row = self._dive.state.map.row(row_id)
        if not row.ruling:
            raise BadInput(f"No ruling stands on row {row.id}, so there is none to object to. Comment instead.")
        if same_person(row.ruling.by, self._dive.operator):
            raise BadInput(f"The ruling on {row.id} is your own. Rule again, or undo it.")
        return row.ruling

    def withdraw(self, row_id: str) -> str:
        self._require_person()
        with self._dive.locked():
            state = self._dive.state
            row = state.map.row(row_id)
            if not (own := state.team.objections_by(self._dive.operator, row.id)):
                raise BadInput(f"You have no objection on row {row.id}. Only its author can withdraw one.")
            self._dive.record(Withdrawn(objections=tuple(each.entry for each in own)))
        return f"withdraw your objection on {row.id}"

    def hand_over(self, to: str, why: str = "") -> str:
        self._require_person()
        whole = self._dive.whole
        with whole.locked():
            state = whole.state
            if not state.team.answers(whole.operator):
                raise BadInput(
                    f"Only the Integrator, {state.integrator}, hands the role over. If they have left, take it over."
                )
            name = state.team.spelling(" ".join(_words(to, "A name", MOST_NAME_CHARS).split()))
            stranger = name not in (*state.team.names, whole.operator)
            return self._give(name, why) + "; nobody of that name has worked on this dive yet" * stranger

    def take_over(self, why: str = "") -> str:
        self._require_person()
        whole = self._dive.whole
        with whole.locked():
            state = whole.state
            if not (why.strip() or state.team.answers(whole.operator)):
                raise BadInput(f"Say why you take the role from {state.integrator}. It stays on record.")
            return self._give(whole.operator, why)

    def _give(self, name: str, why: str) -> str:
        whole = self._dive.whole
        state = whole.state
        if state.team.is_integrator(name) and not (state.team.vacant or ROLE in state.stage_conflicts):
            raise BadInput(f"{state.integrator} is the Integrator already.")
        whole.record(HandedOver(previous=state.integrator, to=name, why=why.strip() and _words(why, "A reason")))
        whole.refresh()  # which tells its rounds
        self._dive.state.integrator = state.integrator
        return f"{name} is the Integrator"

    def _require_person(self) -> None:
        if self._for_agent:
            raise BadInput("An agent can only comment.")


def fill_vacancy(dive: DiveFolder) -> list[str]:
    """Where CI or an agent opened the dive, the first person to make a call on its map becomes the Integrator."""
    team = dive.whole.state.team
    if not team.vacant or dive.operator == team.opener:
        return []
    return [TeamEditor(dive).take_over("no person had the role")]


def _words(text: str, what: str, most: int = MOST_CHARS) -> str:
    if len(text) > most:
        raise BadInput(f"{what} may have up to {most:,} characters. This has {len(text):,}.")
    if not (words := plain(text).strip()):
        raise BadInput(f"{what} cannot be empty.")
    return words
