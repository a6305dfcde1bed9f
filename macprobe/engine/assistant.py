"""A seat's help with a brief. It is priced first, and asked only by `take`."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.asking.clerks import clerks
from macprobe.asking.conversation import ask_plainly
from macprobe.asking.estimate import Estimate, total
from macprobe.asking.run import Run, reporting
from macprobe.asking.sizes import CHARS_PER_TOKEN
from macprobe.errors import BadInput, BudgetReached, Remedy, SeatFailed
from macprobe.formats.brief import brief_markdown
from macprobe.method.brief.assistant import Request, checking, drafting
from macprobe.method.brief.options import DiveOptions
from macprobe.method.brief.proposals import Source
from macprobe.records.brief import Brief
from macprobe.records.call import BRIEF_STAGE, Call
from macprobe.records.seat import Seat
from macprobe.records.suggestion import Suggestion
from macprobe.records.text import counted
from macprobe.seats.keys import require_key
from macprobe.seats.wire import Fault
from macprobe.store.files import write_whole
from macprobe.store.tab import Tab

if TYPE_CHECKING:
    from macprobe.engine.project import Project

ANSWER_TOKENS = (300, 3_000)
"""With no reasoning, and with some."""


@dataclass(frozen=True)
class Offer:
    seat: Seat
    estimate: Estimate
    request: Request

    @property
    def terms(self) -> dict[str, str]:
        return {
            "Seat": f"{self.seat.name} ({self.seat.lab}). If it reviews later, it starts afresh.",
            "Sent": f"{self.request.sends.capitalize()}. Secrets are redacted.",
            "To": self.seat.destination,
            "Cost": f"{total([self.estimate])}, counted in the dive's spending",
        }


class Assistant:
    def __init__(self, project: "Project", owner: Path, options: DiveOptions) -> None:
        """`owner` is whose tab the calls go on: see `Tab`."""
        self._project, self._workspace, self._options = project, project.workspace, options
        self._tab = Tab(self._workspace, owner)

    def seat(self) -> Seat | None:
        """The one that was named, else the clerk, else the first that is capable."""
        settings = self._workspace.settings()
        if not self._options.seats:
            return min(clerks(settings), key=lambda seat: seat.name != settings.clerk, default=None)
        if not (seat := settings.seats.get(name := self._options.seats[0])):
            raise BadInput(f'The settings have no seat "{name}". They have: {", ".join(settings.seats)}.')
        if seat.trial:
            raise BadInput(f'Seat "{name}" is a trial-size model, which cannot help with a brief.')
        require_key(seat)
        return seat

    async def to_draft(self, brief: Brief, source: Source | None = None) -> Offer:
        return await self._offer(partial(drafting, self._workspace.root, brief, source))

    async def to_check(self, brief: Brief) -> Offer:
        return await self._offer(partial(checking, brief))

    async def take(self, offer: Offer) -> list[Suggestion]:
        """Ask the seat. What it costs stays on the tab whether or not it answers."""
        dive, request = self._tab.open(), offer.request
        budget = self._options.budget_over(self._workspace.settings().limits)
        DiveOptions(budget.dollars, budget.tokens).apply(dive)
        run = Run(self._workspace, dive, self._project.backends, self._project.on_event)
        job = run.job(offer.seat.name)
        with reporting(job, request.label):
            try:
                answer = await ask_plainly(request.question, await run.caller(offer.seat, BRIEF_STAGE, job))
            except BudgetReached as error:
                raise BudgetReached(error.cause, Remedy("raise_brief_budget")) from None
            except Fault as fault:
                raise SeatFailed(f"{offer.seat.name}: {fault}") from None
            except SeatFailed as error:
                raise SeatFailed(f"{offer.seat.name}: {error.cause} Its folder is {dive.folder}.") from None
        suggestions = request.suggestions(answer)
        job.finish(counted(len(suggestions), "suggestion"))
        return suggestions

    def calls(self) -> Sequence[Call]:
        """Those that the brief's next dive will count as its own."""
        return self._tab.owed()

    def save(self, brief: Brief, source: Source | None = None) -> Path:
        """As a new file, finished or not. Its words may be anyone's, so it is granted no trust."""
        if source:
            source.keep(self._workspace)
        path = self._workspace.new_brief_path(brief.title or brief.question)
        write_whole(path, brief_markdown(brief))
        self._tab.pass_to(path)
        return path

    async def _offer(self, prepare: Callable[[], Request]) -> Offer:
        if not (seat := self.seat()):
            raise BadInput("No seat can help: that takes a full-size model and its key.", Remedy("set_up"))
        request, abilities = await asyncio.to_thread(prepare), await self._project.backends.abilities(seat)
        tokens = len(request.question.opening(has_tools=False)) // CHARS_PER_TOKEN
        reading, writing = abilities.prices or (0, 0)
        low, high = (reading * tokens + writing * answer for answer in ANSWER_TOKENS)
        return Offer(seat, Estimate(tokens, (low, high) if abilities.prices else None), request)
