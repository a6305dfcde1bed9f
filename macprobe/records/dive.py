"""A dive's state, rebuilt from its journal, and what follows from it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, get_args

from macprobe.errors import BadInput, Remedy
from macprobe.records import journal
from macprobe.records.ancestry import Ancestry
from macprobe.records.at_once import AtOnce
from macprobe.records.base import digest
from macprobe.records.brief import Brief
from macprobe.records.build import Built
from macprobe.records.call import Call
from macprobe.records.conflicts import Conflict
from macprobe.records.doctrine import Tenet
from macprobe.records.effects import take_effect
from macprobe.records.exchange import Exchange
from macprobe.records.follow_up import BriefFile, Compared, Followed
from macprobe.records.freeze import Freeze
from macprobe.records.hardening import Hardening
from macprobe.records.map.conflict_map import ConflictMap
from macprobe.records.packet import ClaimCheck
from macprobe.records.pairs import Pairing
from macprobe.records.patch import Fate
from macprobe.records.pending import waiting_rulings
from macprobe.records.plan import Plan, StepDraft, WorkItem
from macprobe.records.recheck import RowNow
from macprobe.records.reproduction import CheckOutcome
from macprobe.records.retro import Retro
from macprobe.records.review import ReviewOf
from macprobe.records.sealed import SealedPacket, Statement
from macprobe.records.seat import Panelist
from macprobe.records.settings import Budget
from macprobe.records.shelving import Shelving
from macprobe.records.team.team import Team

Stage = Literal["brief", "freeze", "tier1", "map", "tier2", "plan", "retro", "harden", "done"]
STAGE_NAMES: dict[Stage, str] = {stage: stage.capitalize().replace("Tier", "Tier ") for stage in get_args(Stage)}


@dataclass
class DiveState:
    id: str
    brief: Brief
    integrator: str
    opened: datetime
    budget: Budget
    round: int = 0
    brief_seal: str = ""
    ancestry: Ancestry = field(default_factory=Ancestry, compare=False, repr=False)
    shelving: Shelving = field(default_factory=Shelving)
    brief_file: BriefFile | None = None
    review: ReviewOf | None = None
    rules_commit: str | None = None
    """Where the settings come from, in a review and in what follows it up."""
    followed: list[Followed] = field(default_factory=list)
    compared: Compared | None = None
    hardening: Hardening | None = None
    rounds: list["DiveState"] = field(default_factory=list)
    """A hardening's, each from a journal of its own."""
    freeze: Freeze | None = None
    launched: bool = False
    panel: dict[str, Panelist] = field(default_factory=dict)
    appointment: journal.Appointed | None = None
    search: bool | None = None
    """None until it is decided."""
    calls: list[Call] = field(default_factory=list)
    packets: dict[str, SealedPacket] = field(default_factory=dict)
    statements: dict[str, Statement] = field(default_factory=dict)
    checks: dict[ClaimCheck, CheckOutcome] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    failure_statuses: dict[str, int | None] = field(default_factory=dict)
    failure_counts: Counter[str] = field(default_factory=Counter)
    draft: ConflictMap | None = None
    mapped_seats: set[str] = field(default_factory=set)
    asides: set[str] = field(default_factory=set)
    """The unknowns that the clerk found to be notes on their packets."""
    drafting: list[journal.Note] = field(default_factory=list)
    clerk_failure: journal.Failed | None = None
    """Set while some of the map lacks the clerk's work."""
    map_log: list[tuple[journal.Entry, str]] = field(default_factory=list)
    """What people did to the map, each in a few words."""
    signatures: dict[str, journal.Entry] = field(default_factory=dict)
    """By what each covers, the latest last."""
    upsets: list[str] = field(default_factory=list)
    """The objections, late packets and redrafts after which the map must be signed again."""
    tenets: list[Tenet] | None = None
    pairing: Pairing | None = None
    remarked: list[journal.Remarked] = field(default_factory=list)
    debate: list[journal.Debated] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    tier2_skipped: bool = False
    plan: Plan | None = None
    plan_stale: bool = False
    step_draft: StepDraft | None = None
    amendment: journal.Amended | None = None
    items: dict[str, WorkItem] = field(default_factory=dict)
    """The work items that someone has touched."""
    builds: list[Built] = field(default_factory=list)
    patch_fates: dict[str, Fate] = field(default_factory=dict)
    retros: list[tuple[datetime, Retro]] = field(default_factory=list)
    retro_of: dict[str, Retro] = field(default_factory=dict)
    merge_notes: list[str] = field(default_factory=list)
    at_once: AtOnce = field(init=False, compare=False, repr=False)
    team: Team = field(init=False, compare=False, repr=False)
    rechecked: dict[str, RowNow] = field(default_factory=dict)
    stage_conflicts: dict[str, Conflict] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.at_once, self.team = AtOnce(self), Team(self)

    @property
    def conflicts(self) -> list[Conflict]:
        return list(dict.fromkeys([*(self.draft.conflicts if self.draft else ()), *self.stage_conflicts.values()]))

    @property
    def not_applied(self) -> list[str]:
        """What a merge made impossible. It stays in the journal."""
        return [*map(str, self.draft.unapplied if self.draft else ()), *self.merge_notes]

    def signed_as(self) -> str:
        """What a signature would cover now. One is stale when this is no longer what it stored."""
        return digest([self.map.calls, sorted(self.upsets)])

    @property
    def signature(self) -> journal.Entry | None:
        """The one that covers the map, or else the latest."""
        latest = next(reversed(self.signatures.values()), None)
        return latest and self.signatures.get(self.signed_as(), latest)

    @property
    def drafting_notes(self) -> list[str]:
        """With any remedy as a command."""
        return list(map(str, self.drafting))

    @property
    def map(self) -> ConflictMap:
        if self.draft is None:
            raise BadInput("This dive has no map yet.", Remedy("resume", self.id))
        return self.draft

    @property
    def title(self) -> str:
        """For people. A seat is given the brief's own."""
        return self.shelving.name or self.brief.title

    @property
    def follows(self) -> str | None:
        return self.brief.follows

    @property
    def mapped_rounds(self) -> list["DiveState"]:
        return [each for each in self.rounds if each.draft]

    @property
    def waiting(self) -> list[str]:
        """The seats that still owe a packet."""
        return [name for name in self.panel if name not in self.packets]

    @property
    def gate(self) -> Literal["unsigned", "signed", "stale"]:
        if not self.signatures:
            return "unsigned"
        return "stale" if self.signed_as() not in self.signatures or self.map.holding_gate else "signed"

    @property
    def stage(self) -> Stage:
        """Where the work stands: the stage that the Integrator would open next."""
        if self.hardening:
            return "done" if self.hardening.finished and not waiting_rulings(self) else "harden"
        if self.freeze is None:
            return "freeze"
        if self.draft is None:
            return "tier1"
        if self.plan and not self.plan_stale:
            if not self.retro and (self.steps_await_approval or any(item.status != "done" for item in self.work)):
                return "plan"
            return "done" if self.retro or self.review else "retro"  # nobody comes back to a review for its retro
        if self.gate != "signed":
            return "map"
        rows = self.draft.rows.values()
        examined = any(row.verdict for row in rows) and not any(row.awaits_specialist for row in rows)
        return "plan" if self.tier2_skipped or examined or self.plan else "tier2"

    @property
    def retro(self) -> Retro | None:
        return self.retros[-1][1] if self.retros else None

    @property
    def work(self) -> list[WorkItem]:
        return [item for item in self.items_of(self.plan) if item.status != "dropped"] if self.plan else []

    def items_of(self, plan: Plan) -> list[WorkItem]:
        """Its items as the Integrator left them, with those added and those dropped."""
        planned = {item.id: item.touched_as(self.items.get(item.id, item)) for item in plan.work}
        return [*planned.values(), *(item for key, item in self.items.items() if not (key in planned or item.first))]

    @property
    def steps_await_approval(self) -> bool:
        draft = self.step_draft
        if not (self.plan and draft) or draft.approved_by or draft.discarded_by:
            return False
        return any(step.id == item.id for step in draft.steps for item in self.plan.work)

    @property
    def thin(self) -> bool:
        """A list of deltas, in place of a plan pack."""
        return self.amendment.thin if self.amendment else self.brief.is_audit

    def exchanges_on(self, row_id: str) -> list[Exchange]:
        return [each for each in self.exchanges if self.map.home_of(each.row) == row_id]

    def build_of(self, item: str) -> Built | None:
        return next((each for each in reversed(self.builds) if each.item == item), None)

    def seat_status(self, name: str) -> str:
        return "filed" if name in self.packets else "failed" if name in self.failures else "waiting"

    def file(self, sealed: SealedPacket) -> None:
        name = sealed.author.name
        self.panel[name], self.packets[name] = sealed.author, sealed
        self.statements |= {statement.id: statement for statement in sealed.statements}
        self.failures.pop(name, None)

    def saw(self, later_id: str, earlier_id: str) -> bool:
        return self.ancestry.saw(later_id, earlier_id)

    def apply(self, entry: journal.Entry) -> None:
        self.ancestry.add(entry.id, entry.after)
        if admitted := self.at_once.admitted(entry):
            take_effect(self, admitted)
