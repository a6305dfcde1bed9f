"""One dive: what it shows, the edits that it takes, and the steps that move it on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from macprobe.errors import BadInput
from macprobe.method.brief.options import DiveOptions
from macprobe.records.dive import DiveState
from macprobe.records.elsewhere import WHOLE_DIVE, Elsewhere
from macprobe.records.map.edits import Edit
from macprobe.records.settings import Settings
from macprobe.store.dive import DiveFolder

if TYPE_CHECKING:
    from macprobe.asking.run import Run
    from macprobe.engine.document import Document
    from macprobe.engine.exports import Exports
    from macprobe.engine.follow_up import FollowUp
    from macprobe.engine.panel import Panel
    from macprobe.engine.patches import Patches
    from macprobe.engine.project import Project
    from macprobe.engine.retro import RetroEditor
    from macprobe.engine.sources import Sources
    from macprobe.engine.steps import Step, Steps
    from macprobe.evidence.drift import Drift
    from macprobe.evidence.frozen import FrozenEvidence
    from macprobe.evidence.survey import Survey
    from macprobe.formats.prose.review import Review
    from macprobe.method.gate.editor import MapEditor
    from macprobe.method.gate.team import TeamEditor
    from macprobe.method.plan.editor import PlanEditor
    from macprobe.method.tier2.routing import Router
    from macprobe.records.doctrine import Standing
    from macprobe.records.events import Emit
    from macprobe.records.map.calls import Ground
    from macprobe.records.recheck import Recheck
    from macprobe.records.seat import Panelist
    from macprobe.views.model import DiveView

Until = Literal["freeze", "tier1", "map", "plan"]


class Dive:
    def __init__(
        self,
        project: "Project",
        stored: DiveFolder,
        options: DiveOptions | None = None,
        new_from: Path | str | None = None,
    ) -> None:
        """`new_from` names the brief of a dive that was just opened. Such a dive is removed if it cannot be frozen."""
        self.project, self.stored, self.options, self.new_from = project, stored, options or DiveOptions(), new_from
        self.on_event: Emit = project.on_event

    def __repr__(self) -> str:
        return f"<Dive {self.state.id}, at {self.state.stage}>"

    @property
    def state(self) -> DiveState:
        return self.stored.state

    @property
    def operator(self) -> str:
        """As this dive spells their name."""
        return self.stored.operator

    @property
    def folder(self) -> Path:
        return self.stored.folder

    @property
    def raw(self) -> Path:
        """The folder of evidence and transcripts, which git ignores."""
        return self.stored.raw

    @property
    def whole(self) -> "Dive":
        """For a round its hardening, and else itself."""
        return Dive(self.project, self.stored.whole) if self.state.round else self

    def rounds(self) -> list["Dive"]:
        return [Dive(self.project, each) for each in self.stored.rounds()]

    @property
    def heads(self) -> tuple[str, ...]:
        """The ids of the journal's latest entries, which tell whether anything has changed."""
        return self.stored.heads

    def refresh(self) -> None:
        """Take in what another process has recorded."""
        self.stored.refresh()

    def running_elsewhere(self) -> Elsewhere:
        """What other processes are doing to it now. It is false if they are doing nothing."""
        return Elsewhere(tuple(self.stored.claims.of_others()))

    def settings(self) -> Settings:
        return self.project.workspace.settings(self.stored)

    def configure(self, options: DiveOptions) -> None:
        """Change the budget, the search or who sits from here on."""
        if options.lessons or (self.state.hardening and options.seats):
            raise BadInput("Lessons are for a new dive, and a hardening keeps its seats.")
        self.project.workspace.remember_config(self.folder)
        self.allow(options)
        self.options = replace(options, seats=options.seats or self.options.seats)

    def allow(self, options: DiveOptions) -> None:
        """Change the budget or the search, and nothing else."""
        options.apply(self.stored)

    def view(self) -> "DiveView":
        """What it shows now: its headline, seats, packets, rows and plan."""
        from macprobe.views.model import DiveView

        return DiveView.snapshot(self.state)

    def apply(self, edit: Edit) -> str:
        """Edit the map. Returns what was done, in a few words."""
        return self.map.apply(edit)

    def steps(self) -> list["Step"]:
        """What can run now, the likeliest first."""
        return self.step.available()

    async def advance(self, until: Until = "map") -> None:
        """Steps that are done are not done again. Failed seats are tried again, and reported last."""
        with self.stored.claims.holding(WHOLE_DIVE):  # for onlookers: each step makes the claim that counts
            await self.step.advance(until)

    async def evidence(self) -> "FrozenEvidence":
        """Exactly what the seats can see."""
        return await self.run.evidence()

    async def sources(self) -> "Sources":
        """The evidence, for browsing."""
        from macprobe.engine.sources import Sources

        return Sources(await self.evidence())

    async def redactions(self) -> "Survey":
        """The secrets that were taken out of the evidence."""
        return await self.run.redactions()

    def read_review(self, file: Path | str, **corrections: Any) -> "Review":
        """An answer written elsewhere, as JSON or prose. Prose takes `choice`, `sides`, `blockers`, `not_blockers`."""
        from macprobe.method.tier1.outside import Corrections, read_review

        brief = self.state.brief
        return Corrections(**corrections).applied(read_review(self.project.path(file), brief), brief)

    async def file(self, review: "Review", author: "Panelist", *, blind: bool) -> None:
        """Seal it as a packet, and join it to the map if there is one."""
        from macprobe.method.tier1.outside import file_review

        await file_review(self.run, review, author, blind=blind)

    def mark(self, tenet: str, standing: "Standing", rows: Sequence[str] = (), why: str = "") -> str:
        """Say whether an audit's tenet is kept or broken, and by which rows."""
        from macprobe.modes.audit.overlay import mark

        return mark(self.stored, tenet, standing, rows, why)

    def drift(self) -> "Drift | None":
        """How far the repository has moved since the freeze."""
        from macprobe.evidence.drift import drift

        freeze = None if self.state.round else self.state.freeze
        return drift(freeze, self.project.root, self.stored.raw) if freeze else None

    async def recheck(self, rev: str = "HEAD") -> "Recheck":
        """Run its checks and look up its citations at that commit. No model is called."""
        from macprobe.method.recheck.rechecking import recheck

        return await recheck(self.run, rev)

    def require_trusted_checks(self) -> None:
        """A recheck passes over commands that wait for trust. This raises, so that the operator can be asked."""
        from macprobe.method.recheck.rechecking import require_trust

        require_trust(self.run)

    def ground(self, rests_on: Sequence[str] = (), revisit: str = "") -> "Ground":
        """For a ruling that is made now: the rows and paths that it rests on, and a date such as 2027-06-30."""
        from macprobe.method.recheck.ground import pin

        return pin(self.project.root, self.state, rests_on, revisit)

    def router(self) -> "Router":
        """Proposes a specialist for a row, and staffs it."""
        from macprobe.method.tier2.routing import Router

        return Router(self.project.workspace, self.stored)

    @cached_property
    def map(self) -> "MapEditor":
        from macprobe.method.gate.editor import MapEditor

        return MapEditor(self.stored)

    @cached_property
    def team(self) -> "TeamEditor":
        from macprobe.method.gate.team import TeamEditor

        return TeamEditor(self.stored, for_agent=self.project.workspace.for_agent)

    @cached_property
    def plan(self) -> "PlanEditor":
        from macprobe.method.plan.editor import PlanEditor

        return PlanEditor(self.project.workspace, self.stored)

    @cached_property
    def patches(self) -> "Patches":
        from macprobe.engine.patches import Patches

        return Patches(self)

    @cached_property
    def export(self) -> "Exports":
        from macprobe.engine.exports import Exports

        return Exports(self)

    @cached_property
    def document(self) -> "Document":
        from macprobe.engine.document import Document

        return Document(self)

    @cached_property
    def follow_up(self) -> "FollowUp":
        from macprobe.engine.follow_up import FollowUp

        return FollowUp(self)

    @cached_property
    def retro(self) -> "RetroEditor":
        from macprobe.engine.retro import RetroEditor

        return RetroEditor(self.stored)

    @cached_property
    def panel(self) -> "Panel":
        from macprobe.engine.panel import Panel

        return Panel(self)

    @cached_property
    def step(self) -> "Steps":
        """Each step by name, as in `dive.step.debate(rounds=2)`."""
        from macprobe.engine.steps import Steps

        return Steps(self)

    @cached_property
    def run(self) -> "Run":
        from macprobe.asking.run import Run

        run = Run(self.project.workspace, self.stored, self.project.backends, lambda event: self.on_event(event))
        self.project.runs.add(run)
        return run
