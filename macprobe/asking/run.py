"""What the stages that reach the outside world need in hand."""

import asyncio
import tempfile
import threading
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from macprobe.asking.budget import BudgetGuard
from macprobe.asking.caller import SeatCaller
from macprobe.asking.cap import guard_for
from macprobe.asking.clerks import clerk_for
from macprobe.errors import BadInput, BudgetReached, Remedy, SeatFailed
from macprobe.evidence.base import freeze_base
from macprobe.evidence.export import export_screenshots, export_tree
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.secrets import load_rules_early
from macprobe.evidence.survey import Survey, survey
from macprobe.records.brief import Evidence
from macprobe.records.events import Emit, Job
from macprobe.records.seat import Seat
from macprobe.records.settings import SEARCH_PERMISSION
from macprobe.seats.agents import Workplace
from macprobe.seats.backends import Backends
from macprobe.seats.keys import require_key
from macprobe.seats.launchers import refuse_running_the_change
from macprobe.store import trust
from macprobe.store.consent import require_consent
from macprobe.store.dive import DiveFolder
from macprobe.store.permissions import outside_permissions
from macprobe.store.places import under
from macprobe.store.settings import user_settings
from macprobe.store.workspace import Workspace


@dataclass(eq=False)
class Run:
    workspace: Workspace
    dive: DiveFolder
    backends: Backends
    emit: Emit
    _budget_guard: BudgetGuard = field(init=False)
    _evidence: FrozenEvidence | None = None
    _base: FrozenEvidence | None = None
    _closing: ExitStack = field(default_factory=ExitStack)
    _opening: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        if commit := self.dive.state.rules_commit:
            self.workspace = self.workspace.at(commit)
        self._budget_guard = guard_for(self.workspace)

    def job(self, name: str) -> Job:
        return Job(name, self.emit)

    def clerk(self) -> Seat | None:
        state = self.dive.state
        return clerk_for(self.workspace.settings(self.dive), state, state.panel.values())

    def seat(self, name: str) -> Seat:
        """Where a call goes is read from trusted settings each time, never from the dive."""
        seats = self.workspace.settings(self.dive).seats
        if name not in seats:
            file = self.workspace.settings_file(self.dive)
            raise BadInput(f'{file}: there is no seat "{name}". The seats are: {", ".join(seats)}.')
        if self.dive.state.rules_commit:
            refuse_running_the_change(seats[name])
        require_key(seats[name])
        return seats[name]

    async def caller(
        self, seat: Seat, stage: str, job: Job, *, may_search: bool = False, evidence: FrozenEvidence | None = None
    ) -> SeatCaller:
        payer = self.dive.whole
        search = may_search and bool(payer.state.search)
        trust.require(
            payer.folder / "brief.md",
            [*payer.state.budget.permissions(user_settings().limits), *[SEARCH_PERMISSION] * search],
        )
        require_consent(payer)
        abilities, workplace = await self.backends.abilities(seat), await self._workplace(seat, stage, evidence)
        number = self.dive.state.round
        return SeatCaller(
            seat, abilities, stage, payer, self.backends, self._budget_guard, job, workplace, search, number
        )

    def within(self, dive: DiveFolder) -> "Run":
        """The same run, on one of its rounds."""
        run = Run(self.workspace, dive, self.backends, self.emit)
        run._budget_guard = self._budget_guard
        return run

    async def _workplace(self, seat: Seat, stage: str, other: FrozenEvidence | None) -> Workplace:
        freeze, root = self.dive.state.freeze, self.workspace.root
        live = [under(root, freeze.commit.folder)] if freeze and freeze.commit else []
        wanted = self.dive.state.brief.evidence
        live += [under(root, name) for name in (*wanted.doctrine, *wanted.withheld, *filter(None, [wanted.login]))]
        hidden = tuple(dict.fromkeys(folder.resolve() for folder in (root, self.dive.whole.folder, *live)))
        if not (seat.runs and freeze) or stage in ("clerk", "judge"):
            return Workplace(None, hidden)
        evidence = other or await self.evidence()

        def export(folder: Path, skip: Callable[[str], bool]) -> None:
            export_tree(evidence, folder, skip)
            export_screenshots(evidence, folder)

        return Workplace(export, hidden)

    async def redactions(self) -> Survey:
        """Cancelling it stops the search, which takes seconds and would slow all else that the process does."""
        over = threading.Event()
        try:
            return await asyncio.to_thread(survey, await self.evidence(), lambda: not over.is_set())
        finally:
            over.set()

    async def evidence(self) -> FrozenEvidence:
        return self._evidence or await asyncio.to_thread(self._open_evidence)

    async def base(self) -> FrozenEvidence | None:
        """The commit that the diff starts from, or None where the evidence is no diff."""
        head = await self.evidence()
        if not (head.freeze.commit and head.freeze.commit.base):
            return None
        return self._base or await asyncio.to_thread(self._open_base, head)

    def close(self) -> None:
        self._closing.close()
        self._base = None
        if self._evidence:
            self._evidence.close()

    def _open_base(self, head: FrozenEvidence) -> FrozenEvidence:
        with self._opening:
            if self._base is None:
                brief, raw = self.dive.state.brief, self.dive.raw
                trust.require(self.dive.folder / "brief.md", outside_permissions(self.workspace, brief.evidence))
                scratch = self._closing.enter_context(tempfile.TemporaryDirectory(prefix="base-", dir=raw))
                self._base = self._closing.enter_context(closing(freeze_base(head, brief, raw, Path(scratch))))
            return self._base

    def _open_evidence(self) -> FrozenEvidence:
        with self._opening:
            if not (freeze := self.dive.state.freeze):
                raise BadInput("Nothing is frozen yet.", Remedy("resume", self.dive.state.id))
            if self._evidence is None:
                load_rules_early()
                # A dive that came with a clone is frozen again from the folder that it names.
                named = Evidence(repo=freeze.commit and freeze.commit.folder)
                trust.require(self.dive.folder / "brief.md", outside_permissions(self.workspace, named))
                self._evidence = FrozenEvidence(freeze, self.dive.raw, self.workspace.root)
            return self._evidence


@contextmanager
def reporting(job: Job, label: str) -> Iterator[None]:
    """Start a job, and end it with the cause if it fails."""
    job.start(label)
    try:
        yield
    except (SeatFailed, BudgetReached) as error:
        job.fail(error)
        kind = SeatFailed if isinstance(error, SeatFailed) else BudgetReached
        raise kind(f"{label}: {error.cause}", error.remedy) from None


async def all_of(jobs: Iterable[Awaitable[None]]) -> None:
    """Let every job finish, and only then raise the first error: what the others paid for is not thrown away."""
    for outcome in await asyncio.gather(*jobs, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
