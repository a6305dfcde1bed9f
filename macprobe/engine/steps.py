"""The steps that a dive offers, and the order in which it takes them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.asking.sizes import AUDIT_CHARS, PLANNER_CHARS, chars_for_rows
from macprobe.engine.step import Step
from macprobe.errors import BadInput, MacprobeError, Remedy, SeatFailed
from macprobe.method.checks.checking import any_can_run, checking_meanwhile, run_checks
from macprobe.method.freeze import freeze, freeze_new
from macprobe.method.plan.acceptance import acceptance_auditor, report_done
from macprobe.method.plan.drafting import draft_steps, is_tried, planner
from macprobe.method.stress.advocate import Advocate
from macprobe.method.stress.ballot import Ballot
from macprobe.method.stress.choosing import suited_to
from macprobe.method.stress.debate import Debate
from macprobe.method.stress.hearing import Challenge
from macprobe.method.stress.inquiry import Inquiry, askable_seats
from macprobe.method.tier1.review import review, to_launch
from macprobe.method.tier2.dispatch import Specialists
from macprobe.modes.audit.overlay import overlay, overlay_calls
from macprobe.modes.build.attempts import MAX_ATTEMPTS
from macprobe.modes.build.waves import build_all, orders_for
from macprobe.modes.follow_up.brief import hide_like_the_earlier, link_back
from macprobe.modes.harden import rounds
from macprobe.modes.harden.review import review_question
from macprobe.modes.review.again import compare_with_earlier, draft_and_compare
from macprobe.records.checks import open_checks
from macprobe.records.text import one_line

if TYPE_CHECKING:
    from macprobe.engine.dive import Dive, Until

__all__ = ["Step", "Steps"]

_ROUTE = ("freeze", "tier1", "map", "overlay", "tier2", "plan")


class Steps:
    def __init__(self, dive: "Dive") -> None:
        self._dive, self._run = dive, dive.run

    def available(self) -> list[Step]:
        if self._dive.state.hardening:
            return self._of_hardening()
        steps = [self._named(name) for name in _ROUTE if self._is_due(name)]
        state = self._dive.state
        if state.plan and not (state.plan_stale or state.retro or state.steps_await_approval):
            steps += filter(None, [self.offered_planner()])
        steps += [self.checks()] if open_checks(self._dive.state) and not self._is_due("map") else []
        challenges = [step for step in self.challenges() if step.calls] if self._dive.state.draft else []
        return sorted([*steps, *challenges], key=lambda step: (not step.proposed, step.name == "plan"))

    async def advance(self, until: "Until") -> None:
        if until not in _ROUTE:
            raise BadInput(f'There is no step "{until}" to advance to. There are: {", ".join(_ROUTE)}.')
        if self._dive.state.hardening:
            return await self._harden()
        if until != "freeze" and (self._is_due("freeze") or self._is_due("tier1")):
            self._run.backends.warm()
        for name in _ROUTE[: _ROUTE.index(until) + 1]:
            if name == "tier1" and self._unlaunched():  # before the quote, since launching may turn search on
                self._dive.panel.launch(to_launch(self._run, self._dive.options.seats))
            if self._is_due(name):
                await self._named(name).take()
            elif name == "map":  # drafting would have run them
                await self.checks().run()
                await self.comparison().run()
        if until == "tier1":
            await self.checks().run()
        if until == "map" and self._dive.state.draft and (advocate := self.advocate()).proposed:
            self._run.job("advice").tell("Reading the map", advocate.advice, Remedy("advocate", self._dive.state.id))
        return None if until == "freeze" else self._report_failures()

    def freeze(self, brief_called: str = "") -> Step:
        """A new dive whose evidence is refused is removed, and the error names its brief."""

        async def work() -> None:
            dive = self._dive
            new_from, dive.new_from = dive.new_from, None  # a dive that outlives its first try is kept
            hide_like_the_earlier(dive.project.workspace, dive.stored)
            await (freeze(self._run) if new_from is None else freeze_new(self._run, brief_called or new_from))
            link_back(dive.project.workspace, dive.stored)
            dive.options.apply(dive.stored)  # consent is for the pages that are frozen

        return Step("freeze", "The freeze", work, self._run)

    def tier1(self, seats: Sequence[str] | None = None) -> Step:
        """Ask these seats, or all that owe a packet. The proposed panel is launched if none is."""
        launching = seats is None and self._unlaunched()
        joining = to_launch(self._run, self._dive.options.seats) if launching else []
        asked = list(self._owing(joining) if seats is None else seats)

        async def work() -> None:
            if launching:
                await self._run.evidence()  # which refuses if nothing is frozen
                self._dive.panel.launch(joining)
            async with checking_meanwhile(self._run):
                await review(self._run, asked, review_question if self._dive.state.round else None)

        return Step("tier1", "Tier 1", work, self._run, asked)

    def map(self) -> Step:
        """Draft the map, or join the packets that came after it."""

        async def work() -> None:
            link_back(self._dive.project.workspace, self._dive.stored)  # if a kill came just after the freeze
            await draft_and_compare(self._run)

        return Step("map", "The map", work, self._run)

    def comparison(self) -> Step:
        """Hold a follow-up's map against the earlier one as that now stands. Drafting the map does so too."""
        return Step("comparison", "The comparison", partial(compare_with_earlier, self._run), self._run)

    def checks(self) -> Step:
        """Run the claims' checks that have not been run. Drafting the map does so too."""
        return Step("checks", "The checks", partial(run_checks, self._run), self._run, proposed=any_can_run(self._run))

    def challenges(self, rows: Sequence[str] = ()) -> list[Step]:
        """For these rows, the best first. With none, for the whole map. One that cannot run has no calls."""
        steps = [self.ballot(rows), self.advocate(rows=rows), self.debate(rows=rows)]
        if not rows:
            return steps
        try:
            steps.append(self.specialist(rows))
        except MacprobeError as error:
            steps.append(
                Step(
                    "specialist",
                    "Specialist",
                    Specialists(self._run, rows).hold,
                    self._run,
                    (),
                    False,
                    one_line(str(error)),
                )
            )
        state, able = self._dive.state, [step.name for step in steps if step.calls]
        gravest_first = sorted(map(state.map.row, rows), key=lambda row: row.reading_rank)
        suited = [name for row in gravest_first for name in suited_to(state, row) if name in able]
        order = [*suited, *able, *(step.name for step in steps)]
        steps.sort(key=lambda step: order.index(step.name))
        return [replace(step, proposed=step.name in suited[:1]) for step in steps]

    def ballot(self, rows: Sequence[str] = ()) -> Step:
        return self._challenge("ballot", Ballot(self._run, rows))

    def advocate(self, seat: str | None = None, rows: Sequence[str] = ()) -> Step:
        return self._challenge("advocate", Advocate(self._run, seat, rows))

    def debate(self, rounds: int | None = None, rows: Sequence[str] = ()) -> Step:
        return self._challenge("debate", Debate(self._run, rounds, rows))

    def ask(self, row: str, question: str, seat: str | None = None) -> Step:
        """Put your own question about a row to one seat, or to all that sat."""
        return self._challenge("ask", Inquiry(self._run, row, question, seat))

    def askable(self) -> list[str]:
        return askable_seats(self._run)

    def specialist(self, rows: Sequence[str], note: str = "") -> Step:
        """Staff these rows as proposed, unless they are staffed, and run them and no others."""
        return self._challenge("specialist", Specialists(self._run, rows, note))

    def overlay(self, documents: Sequence[Path] = ()) -> Step:
        """Lay an audit's doctrine, and these documents, over its map."""
        work = partial(overlay, self._run, [self._dive.project.path(each) for each in documents])
        return Step("overlay", "The overlay", work, self._run, overlay_calls(self._run))

    def tier2(self, note: str = "") -> Step:
        return replace(self.specialist((), note), name="tier2", label="Tier 2")

    def plan(self) -> Step:
        async def work() -> None:
            self._dive.plan.write()

        return Step("plan", "The plan", work, self._run)

    def planner(self, seat: str | None = None) -> Step:
        """A seat drafts the steps that carry out the decision. `advance` never takes it: its plan costs nothing."""
        seat = seat or planner(self._run)
        work, proposed = partial(draft_steps, self._run, seat), not is_tried(self._dive.state)
        advice = "A seat turns the decision and its problems into steps, which you then approve."
        return Step(
            "planner", "Drafting the steps", work, self._run, [seat] if seat else [], proposed, advice, PLANNER_CHARS
        )

    def offered_planner(self) -> Step | None:
        with suppress(MacprobeError):  # code's plan needs neither settings nor trust
            return step if (step := self.planner()).calls and step.proposed else None
        return None

    def acceptance(self, item: str, rev: str = "HEAD") -> Step:
        """Check a work item that is reported done, at this commit."""
        auditor = acceptance_auditor(self._run, self._dive.plan.item(item))
        work = partial(report_done, self._run, item, rev)
        return Step("acceptance", "Audit", work, self._run, [auditor.name] if auditor else [], most_chars=AUDIT_CHARS)

    def build(self, items: Sequence[str] = (), builder: str | None = None, *, wave: int | None = None) -> Step:
        """Give these items, or a wave's, to a coding agent. Each result is in `state.builds`, with a patch."""
        orders = orders_for(self._run, items, wave, builder)
        calls = [seat.name for order in orders for seat in (order.builder, order.auditor) if seat]
        advice = " ".join(f"{order.builder.name} builds {order.item.id} ({order.why})." for order in orders)
        label, work = f"Building, for each of up to {MAX_ATTEMPTS} attempts", partial(build_all, self._run, orders)
        return Step("build", label, work, self._run, calls, advice=advice, most_chars=2 * AUDIT_CHARS)

    def round(self) -> Step:
        """A hardening's next reviews, even if it had stopped. Its quote covers the revision that follows them."""

        async def work() -> None:
            document = self._dive.document
            if document.hardening.finished:
                document.limit_rounds(len(document.hardening.closed) + 1)
            await rounds.review(self._run)

        return Step("round", "Each round", work, self._run, rounds.round_calls(self._dive.stored))

    def revision(self) -> Step:
        """The author's answer to a round, or to the rulings that came after the last."""
        if late := rounds.late_calls(self._dive.stored):
            return Step("rulings", "Your rulings", partial(rounds.apply_rulings, self._run), self._run, late)
        return Step("revision", "The revision", partial(rounds.answer, self._run), self._run)

    def _named(self, name: str) -> Step:
        makers = self.freeze, self.tier1, self.map, self.overlay, self.tier2, self.plan
        return makers[_ROUTE.index(name)]()

    def _is_due(self, name: str) -> bool:
        state = self._dive.state
        rows = state.draft.rows.values() if state.draft else ()
        return {
            "freeze": not state.freeze,
            "tier1": bool(state.freeze and (self._unlaunched() or state.waiting)),
            "map": bool(state.packets.keys() - state.mapped_seats or state.clerk_failure),
            "overlay": bool(rows and state.brief.is_audit and state.tenets is None),
            "tier2": any(row.awaits_specialist for row in rows),
            "plan": bool(rows and (state.plan_stale or not state.plan)),
        }[name]

    def _unlaunched(self) -> bool:
        state = self._dive.state
        return not (state.launched or state.draft) or bool(set(self._dive.options.seats) - state.panel.keys())

    def _owing(self, joining: Sequence[str]) -> list[str]:
        state, gone = self._dive.state, self._gone()
        return [seat for seat in dict.fromkeys((*state.waiting, *joining)) if seat not in {*state.packets, *gone}]

    def _gone(self) -> set[str]:
        """A seat that failed and was then taken out of the settings stays failed."""
        failures = self._dive.state.failures
        return failures.keys() - self._dive.settings().seats.keys() if failures else set()

    def _report_failures(self) -> None:
        state = self._dive.state
        if state.failures.keys() - self._gone():
            causes = "".join(f"\n  {seat}: {error}" for seat, error in state.failures.items())
            raise SeatFailed(f"Not every seat filed:{causes}", Remedy("retry_seats", state.id))

    def _challenge(self, name: str, challenge: Challenge) -> Step:
        calls, chars = challenge.calls(), chars_for_rows(challenge.most_rows())
        return Step(name, name.title(), challenge.hold, self._run, calls, *challenge.advice(), chars)

    def _of_hardening(self) -> list[Step]:
        stored = self._dive.stored
        if rounds.late_calls(stored) or rounds.awaits_author(stored):
            return [self.revision()]
        return [] if self._dive.state.stage == "done" else [self.round()]

    async def _harden(self) -> None:
        hardening = self._dive.state.hardening
        await (self.round() if hardening and not hardening.finished else self.revision()).announce()
        await rounds.harden(self._run)
