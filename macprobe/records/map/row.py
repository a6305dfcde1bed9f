"""One proposition, the stances on it, and the rules that compute its bucket."""

from functools import cached_property
from typing import Literal, get_args

from pydantic import Field

from macprobe.records.base import Record, Text
from macprobe.records.conflicts import Conflict
from macprobe.records.map.appendix import Remark, Staffing, Verdict
from macprobe.records.map.calls import SIDE_WORDS, Bucket, Overrule, Ruling, Sorting
from macprobe.records.map.position import Context as Context
from macprobe.records.map.position import Link as Link
from macprobe.records.map.position import Position as Position
from macprobe.records.packet import TITLE_CHARS, UNSURE
from macprobe.records.sealed import Reported
from macprobe.records.text import clip, plain

BUCKETS: tuple[Bucket, ...] = get_args(Bucket)
SEVERITIES = ("blocker", "major", "minor")
DECISION = "decision"
MIXED = "mixed"
_GRAVEST_FIRST: tuple[Reported, ...] = ("problem", "condition", "benefit", "fact")
FALSE = "False: "


class Row(Record):
    id: Text
    kind: Literal["decision", "crux", "claim", "question"]
    text: Text
    title: Text = ""
    first_text: Text = ""
    """Its words before the Integrator changed them."""
    positions: tuple[Position, ...] = ()
    excluded_by: Text | None = None
    overrule: Overrule | None = None
    ruling: Ruling | None = None
    staffing: Staffing | None = None
    verdict: Verdict | None = None
    remarks: tuple[Remark, ...] = ()
    history: tuple[Text, ...] = ()
    part_of: Text | None = None
    """The statement, or else the row, of which it is a case or an effect."""
    skill: Text | None = None
    """The specialist that the clerk proposes."""
    sorting: Sorting | None = None
    context: Context = Field(default_factory=Context, exclude=True)
    conflicts: tuple[Conflict, ...] = Field(default=(), exclude=True)
    """While it has any, no side stands and the row waits for the Integrator."""

    @property
    def label(self) -> str:
        """What a list shows."""
        return self.title or clip(self.text, TITLE_CHARS)

    @cached_property
    def standing(self) -> list[Position]:
        """The positions that nobody has refuted."""
        return [each for each in self.positions if each.side != UNSURE and self.held in (None, each.side)]

    @cached_property
    def reports(self) -> Reported | None:
        """What it is about, whether or not that stands."""
        said = {position.reports for position in self.positions}
        return self.sorting.reports if self.sorting else next((each for each in _GRAVEST_FIRST if each in said), None)

    @cached_property
    def calls_for_work(self) -> bool:
        """It reports a problem or sets a condition, and that side is not refuted. One seat is enough."""
        if self.sorting:
            return self.sorting.reports == "problem" and self.held in (None, self.sorting.side)
        return any(position.reports in ("problem", "condition") for position in self.standing)

    @cached_property
    def options(self) -> tuple[str, ...]:
        """Those that it is true of. With none it is true whatever is chosen, and one seat that says so is enough."""
        if self.sorting:
            return self.sorting.options
        named = [position.options for position in self.positions if position.reports == self.reports]
        return tuple(sorted({option for options in named for option in options})) if all(named) else ()

    @cached_property
    def severity(self) -> str:
        own = [position.severity for position in self.positions] or ["major"]
        return min([*own, self.context.severity], key=SEVERITIES.index)

    @cached_property
    def blocking(self) -> bool:
        return self.kind in ("decision", "crux") or self.severity == "blocker"

    @property
    def unconfirmed(self) -> bool:
        return any(position.link == "unconfirmed" for position in self.positions)

    @cached_property
    def contested(self) -> bool:
        taken = self.sides_taken()
        return len({side for _, side in taken}) > 1 and len({speaker for speaker, _ in taken}) > 1

    @property
    def attacked(self) -> bool:
        """An advocate's attack has landed. It is in no seat's column."""
        return self.contested and any(each.stage == "advocate" and each.takes_a_side for each in self.remarks)

    def sides_taken(self) -> list[tuple[str, str]]:
        """Who is firmly on which side, blind or in an appendix. An advocate speaks for no seat."""
        blind = [(position.seat, position.side) for position in self.positions if position.firm]
        later = [("" if r.stage == "advocate" else r.seat, r.side) for r in self.remarks if r.takes_a_side]
        added = [("the Integrator", "for")] if self.kind == "claim" and not self.positions and later else []
        return blind + added + later

    @cached_property
    def blind_seats(self) -> list[str]:
        return sorted({position.seat for position in self.positions if not position.tainted})

    @property
    def agreed(self) -> bool:
        one_side = len({position.side for position in self.positions}) == 1
        return one_side and len(self.blind_seats) > 1 and all(position.firm for position in self.positions)

    @property
    def computed_bucket(self) -> Bucket:
        if self.contested:
            return "disagree"
        if self.agreed:
            return "agree"
        return "out" if self.excluded_by and not self.blocking else "unknown"

    @cached_property
    def bucket(self) -> Bucket:
        own = "out" if self.context.parked else self.computed_bucket
        bucket = self.overrule.bucket if self.overrule else own
        return "unknown" if self.conflicts and bucket == "out" else bucket

    @property
    def status(self) -> str:
        if self.conflicts:
            return "conflict"
        if self.ruling:
            return "ruled"
        if self.verdict:
            return self.verdict.outcome
        if self.staffing:
            return "staffed"
        return "folded" if self.context.cause else "avoided" if self.context.avoided else "open"

    @cached_property
    def unsettled(self) -> bool:
        return bool(self.conflicts) or (self.bucket in ("disagree", "unknown") and self.status == "open")

    @cached_property
    def holds_gate(self) -> bool:
        return bool(self.conflicts) or (self.unsettled and self.blocking)

    @property
    def awaits_specialist(self) -> bool:
        return self.status == "staffed" and self.bucket != "out"

    @cached_property
    def held(self) -> str | None:
        """The side that stands, if any does. It is never found by counting."""
        if self.conflicts:
            return None
        if self.ruling and self.ruling.side:
            return self.ruling.side
        if self.verdict and self.verdict.side and self.id != DECISION:
            return self.verdict.side
        if self.context.held:
            return self.context.held
        sides = {position.side for position in self.positions} or {"for"}
        return sides.pop() if self.bucket == "agree" and len(sides) == 1 else None

    @property
    def is_false(self) -> bool:
        return self.held == "against" and self.needs_side

    @property
    def reading(self) -> str:
        """Its words for a reader. A statement that was rejected must never stand there as if it were so."""
        return f"{FALSE}{self.text}" if self.is_false else self.text

    @property
    def needs_side(self) -> bool:
        """A decision or a question can be answered in other words. A statement is true or it is not."""
        return self.kind in ("claim", "crux")

    @property
    def answered(self) -> bool:
        return bool(self.held or (self.status == "ruled" and not self.needs_side))

    @cached_property
    def reading_rank(self) -> tuple[int, ...]:
        """Disagree first; in each bucket the decision, then what blocks, then the gravest."""
        gravity = not self.blocking, SEVERITIES.index(self.severity), self.kind == "question"
        return BUCKETS.index(self.bucket), self.id != DECISION, *gravity

    def stances(self) -> dict[str, str]:
        """Each speaking seat's side. A seat on both sides of one row is mixed."""
        stances: dict[str, str] = {}
        for position in self.positions:
            stances[position.seat] = (
                position.side if stances.get(position.seat, position.side) == position.side else MIXED
            )
        return stances

    def contested_by(self, newcomer: Position) -> bool:
        """Whether a newcomer objects, or might: nobody has yet read a look-alike."""
        if newcomer.severity == "blocker" or newcomer.link == "unconfirmed":
            return True
        if self.held and (self.verdict or (self.ruling and self.ruling.side)):
            return newcomer.firm and newcomer.side != self.held
        if not newcomer.firm:
            return self.bucket == "agree"
        held = {position.side for position in self.positions if position.firm}
        return bool(held - {newcomer.side}) or (not held and self.ruling is not None)

    def changed(self, note: str = "", **fields: object) -> "Row":
        """A copy would carry the cached bucket over. The history is not validated again, since it only grows."""
        kept = {name: getattr(self, name) for name in Row.model_fields}
        history = (*self.history, plain(note)) if note else self.history
        return Row.model_validate(kept | fields | {"history": ()}).model_copy(update={"history": history})

    def reopened(self, cause: str) -> "Row":
        """The row with every earlier call on it turned into history."""
        calls = self.calls(in_full=True)
        note = f"Reopened: {cause}. Before that: {'; '.join(calls)}" if calls else ""
        return self.changed(note, overrule=None, ruling=None, verdict=None)

    def receiving(self, newcomers: tuple[Position, ...], cause: str) -> "Row":
        row = self.reopened(cause) if any(map(self.contested_by, newcomers)) else self
        return row.changed(positions=(*row.positions, *newcomers))

    @property
    def standing_side(self) -> str:
        """What an objection objects to: the side that stands, else the only one taken, else the row's own words."""
        taken = {side for _, side in self.sides_taken()}
        return self.held or (taken.pop() if len(taken) == 1 else "for")

    def hearing(self, remark: Remark, *, flipped: bool = False) -> "Row":
        """An objection reopens the row. `flipped` is for a remark that was made on the row's opposite."""
        if flipped:
            remark = remark.model_copy(update={"side": opposite(remark.side), "on_opposite": not remark.on_opposite})
        row = self.changed(remarks=(*self.remarks, remark))
        objects = remark.takes_a_side and remark.side != self.standing_side
        return row.reopened(f"{remark.seat} objected ({remark.stage})") if objects else row

    def calls(self, *, in_full: bool = False) -> list[str]:
        calls = []
        if self.overrule:
            calls.append(f"moved to {self.overrule.bucket.title()} by {self.overrule.by}: {self.overrule.why}")
        if self.verdict:
            found = f": {self.verdict.findings}" if in_full else ""
            calls.append(f"{self.verdict.outcome} by {self.verdict.staffing.seat} in Tier 2{found}")
        if self.ruling:
            side = f" ({SIDE_WORDS.get(self.ruling.side, self.ruling.side)})" if self.ruling.side else ""
            calls.append(f"ruled by {self.ruling.by}{side}: {self.ruling.account}")
        return calls


Rows = dict[str, Row]


def opposite(side: str) -> str:
    return {"for": "against", "against": "for"}.get(side, side)


def in_reading_order(rows: Rows) -> list[Row]:
    return sorted(rows.values(), key=lambda row: row.reading_rank)
