"""Everything that can happen to a dive. Its state is these entries, replayed."""

from typing import Annotated, Literal

from macprobe.errors import Remedy, worded
from macprobe.records.base import BY_KIND, Moment, Record, Text
from macprobe.records.brief import Brief
from macprobe.records.build import Built
from macprobe.records.call import Call
from macprobe.records.doctrine import Tenet
from macprobe.records.exchange import Exchange
from macprobe.records.follow_up import BriefFile, Compared, Followed
from macprobe.records.freeze import Hash
from macprobe.records.hardening import Charter, HardeningEntry
from macprobe.records.map.appendix import Remark, Stress, Verdict
from macprobe.records.map.arrivals import Arrival
from macprobe.records.map.edits import Edit
from macprobe.records.map.row import Row
from macprobe.records.pairs import Pairing
from macprobe.records.patch import PatchJudged
from macprobe.records.plan import Plan, StepDraft, WorkItem
from macprobe.records.recheck import Rechecked
from macprobe.records.reproduction import Checked
from macprobe.records.retro import Retro
from macprobe.records.review import ReviewOf
from macprobe.records.seat import Panelist, SeatName
from macprobe.records.settings import Budget
from macprobe.records.shelving import ShelfEntry
from macprobe.records.team.entries import TeamEntry

FORMAT = 2


class Opened(Record):
    kind: Literal["opened"] = "opened"
    brief: Brief
    budget: Budget
    round: int = 0
    """Its number, where the dive is one round of a hardening."""
    brief_seal: str = ""
    """Of the words in brief.md, so that checking the file needs no parser. Format 1 has none."""
    unattended: bool = False
    """CI or an agent opened it."""
    rules_commit: Hash | None = None
    """The commit that governed the review that it follows up."""


class Frozen(Record):
    kind: Literal["frozen"] = "frozen"
    seal: str


class Launched(Record):
    kind: Literal["launched"] = "launched"
    panel: tuple[Panelist, ...]


class Appointed(Record):
    """The Integrator's choice of clerk, in place of the proposal."""

    kind: Literal["appointed"] = "appointed"
    clerk: SeatName | None


class Searching(Record):
    kind: Literal["searching"] = "searching"
    allowed: bool


class Budgeted(Record):
    kind: Literal["budgeted"] = "budgeted"
    budget: Budget


class Called(Record):
    kind: Literal["called"] = "called"
    call: Call


class Filed(Record):
    kind: Literal["filed"] = "filed"
    seat: SeatName
    seal: str


class Failed(Record):
    kind: Literal["failed"] = "failed"
    seat: SeatName
    error: Text
    status: int | None = None
    """The provider's HTTP status."""


class Advised(Record):
    """A note with a remedy, which each front end words."""

    text: Text
    do: Literal["redraft"]
    dive: Text

    @property
    def remedy(self) -> Remedy:
        return Remedy(self.do, self.dive)

    def __str__(self) -> str:
        return worded(self.text, self.remedy)


Note = Text | Advised


class Drafted(Record):
    kind: Literal["drafted"] = "drafted"
    seats: tuple[SeatName, ...]
    rows: tuple[Row, ...]
    asides: tuple[Text, ...] = ()
    """Unknowns that only say what a seat could not do. Each is a note on its packet, and no row."""
    notes: tuple[Note, ...] = ()
    clerk_failure: Failed | None = None


class Joined(Record):
    kind: Literal["joined"] = "joined"
    seat: SeatName
    arrivals: tuple[Arrival, ...]
    asides: tuple[Text, ...] = ()
    notes: tuple[Note, ...] = ()
    clerk_failure: Failed | None = None


class Redrafted(Record):
    """The clerk's work, done late. The lifted statements leave their rows, and come back as the arrivals."""

    kind: Literal["redrafted"] = "redrafted"
    lifted: tuple[Text, ...]
    arrivals: tuple[Arrival, ...]
    asides: tuple[Text, ...] = ()
    notes: tuple[Note, ...] = ()


class Edited(Record):
    kind: Literal["edited"] = "edited"
    edit: Edit
    by_integrator: bool = True
    """Only the Integrator replaces another's ruling. In format 1, everyone counted as the Integrator."""


class Undone(Record):
    kind: Literal["undone"] = "undone"
    target: Text | None = None
    """The entry of the edit. Format 1 names none, and means the last."""


class Redone(Record):
    kind: Literal["redone"] = "redone"
    target: Text | None = None


class Signed(Record):
    kind: Literal["signed"] = "signed"
    covers: Text = ""
    """What `DiveState.signed_as` gave. Format 1 has none, and covers all that came before."""


class Overlaid(Record):
    """The tenets as they now stand. Those that it does not name are unchanged."""

    kind: Literal["overlaid"] = "overlaid"
    tenets: tuple[Tenet, ...]
    pairing: Pairing | None = None


class Remarked(Record):
    """All that one seat said in one ballot, attack or round of debate, by row."""

    kind: Literal["remarked"] = "remarked"
    stage: Stress
    seat: SeatName
    round: int = 0
    remarks: dict[Text, Remark]
    passed_over: tuple[Text, ...] = ()
    """Rows on which an advocate found no attack."""


class Debated(Record):
    """The end of a round."""

    kind: Literal["debated"] = "debated"
    round: int
    open: tuple[Text, ...]
    stopped: Text = ""


class Examined(Record):
    kind: Literal["examined"] = "examined"
    row: Text
    verdict: Verdict


class Skipped(Record):
    kind: Literal["skipped"] = "skipped"
    stage: Literal["tier2"] = "tier2"


class Planned(Record):
    kind: Literal["planned"] = "planned"
    plan: Plan


class StepsDrafted(Record):
    kind: Literal["steps_drafted"] = "steps_drafted"
    draft: StepDraft


class StepsJudged(Record):
    kind: Literal["steps_judged"] = "steps_judged"
    approved: bool


class Amended(Record):
    """The Integrator's own part of the plan, which outlives any rewriting of the rest."""

    kind: Literal["amended"] = "amended"
    thin: bool
    consequences: Text


class Itemised(Record):
    kind: Literal["itemised"] = "itemised"
    item: WorkItem
    changed: tuple[Text, ...] | None = None
    """The parts that its writer changed, so that a merge keeps another's changes to the rest. None is all of them."""


class Reflected(Record):
    kind: Literal["reflected"] = "reflected"
    retro: Retro


Happening = Annotated[
    Opened
    | BriefFile
    | ReviewOf
    | Followed
    | Compared
    | Frozen
    | Launched
    | Appointed
    | Searching
    | Budgeted
    | Called
    | Filed
    | Failed
    | Checked
    | Drafted
    | Joined
    | Redrafted
    | Edited
    | Undone
    | Redone
    | Signed
    | Overlaid
    | Remarked
    | Debated
    | Exchange
    | Examined
    | Skipped
    | Planned
    | StepsDrafted
    | StepsJudged
    | Amended
    | Itemised
    | Built
    | PatchJudged
    | Reflected
    | Rechecked
    | TeamEntry
    | ShelfEntry
    | Charter
    | HardeningEntry,
    BY_KIND,
]


class Entry(Record):
    at: Moment
    by: Text
    what: Happening
    after: tuple[Text, ...] = ()
    """The ids of the latest entries that its writer had. There are several after a merge."""
    id: str = ""
    """Its line's hash, which covers all of the above."""
