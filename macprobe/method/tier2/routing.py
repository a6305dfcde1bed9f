"""Which specialist a row goes to."""

from collections.abc import Sequence

from macprobe.errors import BadInput, Remedy
from macprobe.method.gate.editor import MapEditor
from macprobe.method.operator_words import for_a_seat
from macprobe.method.retro.staffing import Ranked, rank, weights_from
from macprobe.records.journal import Skipped
from macprobe.records.map.appendix import Staffing
from macprobe.records.map.edits import Staff
from macprobe.records.map.row import Row
from macprobe.records.map.wording import words_of
from macprobe.records.skill import Skill, best_skill
from macprobe.seats.keys import has_key
from macprobe.store.dive import DiveFolder
from macprobe.store.workspace import Workspace


class Router:
    def __init__(self, workspace: Workspace, dive: DiveFolder) -> None:
        self._dive = dive
        self.skills = workspace.skills(dive).skills
        seats, weights = workspace.settings(dive).seats.values(), weights_from(workspace.past(dive))
        self._sharpest = rank(seats, weights, dive.state.brief.kind, "sharpness")
        self._fastest = rank(seats, weights, dive.state.brief.kind, "speed")
        self.seats = [seat.name for seat, _ in self._sharpest]

    def propose(self, row: Row) -> Staffing:
        state = self._dive.state
        skill, because = self._skill_for(row)
        speakers = [state.panel[name] for name in row.stances()]
        models, labs = {speaker.model for speaker in speakers}, {speaker.family for speaker in speakers}

        def bias(ranked: Ranked) -> tuple[bool, ...]:
            seat = ranked.seat
            return seat.name in state.failures or not has_key(seat), seat.label in models, seat.trial, seat.lab in labs

        need, choices = self._for([row])
        seat, record = min(choices, key=bias)
        standing = "every model has spoken on it" if seat.label in models else f"{seat.name} took no side"
        return Staffing(skill=skill.name, seat=seat.name, why=f"{because}; {standing}; {need} ({record})")

    def _skill_for(self, row: Row) -> tuple[Skill, str]:
        """Keywords decide only where no clerk named a skill that is still there."""
        if row.skill in self.skills:
            return self.skills[row.skill], "the clerk proposed it"
        state = self._dive.state
        said = "\n".join([row.text, *(words_of(state, position) for position in row.positions)])
        return best_skill(list(self.skills.values()), said, state.brief.kind)

    def _for(self, rows: Sequence[Row]) -> tuple[str, list[Ranked]]:
        if any(row.contested or row.blocking for row in rows):
            return "a hard one, for the sharpest seat", self._sharpest
        return "a routine one, for the fastest seat", self._fastest

    def staff(self, row_ids: Sequence[str], skill: str | None = None, seat: str | None = None, note: str = "") -> str:
        """Staff rows as proposed, but for a skill or seat that the Integrator names."""
        if seat and seat not in self.seats:
            raise BadInput(f'There is no seat "{seat}". The seats are: {", ".join(self.seats)}.')
        chosen = {"skill": skill and self.skill(skill).name, "seat": seat}
        staffings = []
        for row in map(self._dive.state.map.row, row_ids):
            proposal = self.propose(row)
            overruled = {name: value for name, value in chosen.items() if value and value != getattr(proposal, name)}
            why = {"why": f"chosen by {self._dive.operator}"} if overruled else {}
            staffings.append(proposal.model_copy(update=overruled | why | {"note": for_a_seat(note, "note")}))
        return MapEditor(self._dive).apply(Staff(rows=tuple(row_ids), staffings=tuple(staffings)))

    def skill(self, name: str) -> Skill:
        if name not in self.skills:
            raise BadInput(f'There is no skill "{name}".', Remedy("see_skills"))
        return self.skills[name]


def skip_tier2(dive: DiveFolder) -> None:
    if not dive.state.tier2_skipped and not any(row.verdict for row in dive.state.map.rows.values()):
        dive.record(Skipped())
