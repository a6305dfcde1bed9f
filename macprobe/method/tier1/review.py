"""The blind round. A seat's request is built from the brief and the freeze, and from nothing else."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import takewhile

from macprobe.asking.caller import SeatCaller
from macprobe.asking.conversation import ask
from macprobe.asking.interview import interview
from macprobe.asking.preflight import preflight
from macprobe.asking.question import Question
from macprobe.asking.run import Run, all_of
from macprobe.errors import BadInput, BudgetReached, SeatFailed
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.formats.answers import held_to
from macprobe.method.brief.options import DiveOptions
from macprobe.method.equipment import equipped
from macprobe.method.gate.batches import STATEMENTS_PER_CALL
from macprobe.method.tier1.filing import seal
from macprobe.method.tier1.panel import propose_panel
from macprobe.records.base import schema_of
from macprobe.records.brief import Brief
from macprobe.records.elsewhere import seat_job
from macprobe.records.family import UNKNOWN_FAMILY, family_of
from macprobe.records.journal import Failed, Launched
from macprobe.records.packet import Packet
from macprobe.records.sealed import filing_summary
from macprobe.records.seat import MAX_PANEL, Panelist
from macprobe.seats.keys import has_key
from macprobe.seats.wire import Json
from macprobe.store.consent import require_consent
from macprobe.store.dive import DiveFolder

Adapt = Callable[[Question[Packet], DiveFolder, str, FrozenEvidence], Question[Packet]]
"""Turns the usual question into a mode's own, for the seat of this name."""


def launch(run: Run, names: Sequence[str]) -> None:
    """With no names, the packets that were filed from elsewhere are the whole panel."""
    if not (names or run.dive.state.packets) or len(names) > MAX_PANEL:
        raise BadInput(f"A panel has 1 to {MAX_PANEL} seats.")
    require_consent(run.dive)
    if run.dive.whole.state.search is None and run.workspace.settings(run.dive).search:
        DiveOptions(search=True).apply(run.dive)
    run.dive.record(Launched(panel=tuple(run.seat(name).panelist for name in names)))


async def review(run: Run, names: Sequence[str], adapt: Adapt | None = None) -> None:
    """Run these seats side by side."""
    seats = [run.seat(name) for name in names]
    # The operator may have mended a seat in the settings since it failed.
    if mended := [seat.name for seat in seats if seat.panelist != run.dive.state.panel[seat.name]]:
        launch(run, mended)
    await preflight(run, seats)
    _warm_encoder_if_needed(run)
    at_work = set(names)

    async def sit(name: str) -> None:
        try:
            await _sit(run, name, adapt)
        finally:
            at_work.discard(name)
        if at_work and (sealed := run.dive.state.packets.get(name)):
            _warm_encoder_if_needed(run)
            texts = [*(claim.text for claim in sealed.packet.claims), *sealed.packet.unknowns]
            # Only to fill the wait: a small map that has a clerk needs no vectors.
            await asyncio.to_thread(run.backends.encoder.prepare, takewhile(lambda _: at_work, texts))

    await all_of(map(sit, names))


def _warm_encoder_if_needed(run: Run) -> None:
    """It takes 90 MB, and a clerk can group a small first map without it. If we guess wrong, it loads when used."""
    state = run.dive.state
    compared = state.brief.follows or state.brief.is_audit
    if compared or len(state.statements) > STATEMENTS_PER_CALL // 2 or not run.clerk():
        run.backends.encoder.warm()


async def _sit(run: Run, name: str, adapt: Adapt | None) -> None:
    seat, job, brief = run.seat(name), run.job(name), run.dive.state.brief
    with run.dive.claimed(seat_job(name)):
        if name in run.dive.state.packets:
            return
        job.start(f"{name} ({seat.label})")
        try:
            evidence = await run.evidence()
            caller = await run.caller(seat, "tier1", job, may_search=True)
            usual = packet_question(brief, seat.lens)
            async with (
                nullcontext(adapt(usual, run.dive, name, evidence))
                if adapt
                else equipped(usual, run, evidence, f"tier1 {name}")
            ) as question:
                packet, reading = await ask(question, caller, evidence, brief.subject)
        except (SeatFailed, BudgetReached) as error:
            if isinstance(error, SeatFailed):
                run.dive.record(Failed(seat=name, error=str(error), status=error.status))
            job.fail(error)
            if isinstance(error, BudgetReached):
                raise
            return
        sealed = await seal(run, _author(caller), packet, reading, blind=_was_blind(caller))
        job.finish(filing_summary(sealed))


def _author(caller: SeatCaller) -> Panelist:
    """The family is that of the model that answered, where the provider put another in."""
    call = caller.turns[-1].call
    panelist = caller.seat.panelist.model_copy(update={"effort": call.effort})
    answering = family_of(call.answered or "")
    swapped = call.substituted and answering not in (UNKNOWN_FAMILY, family_of(call.asked))
    return panelist.model_copy(update={"family": answering}) if swapped else panelist


def _was_blind(caller: SeatCaller) -> bool:
    """A program outside a sandbox could have read whatever another seat had said by then."""
    state = caller.dive.state
    others_spoke = state.packets or any(c.seat != caller.seat.name and not c.is_preparation for c in state.calls)
    return not (others_spoke and any(turn.reply.exposed for turn in caller.turns))


def packet_question(brief: Brief, lens: str | None) -> Question[Packet]:
    values: dict[str, object] = {"brief": brief, "lens": lens}
    check, briefly = partial(held_to, brief), partial(interview, brief)
    unasked = ["leans", *["crux"] * (not brief.cruxes), *["options"] * (not brief.options)]
    return Question("tier1", values, "submit_packet", _schema(brief), Packet, check, unasked=unasked, interview=briefly)


def _schema(brief: Brief) -> Json:
    """With the cruxes spelled out, since not every provider takes an object with free keys."""
    schema = schema_of(Packet)
    claim = schema["$defs"]["Claim"]
    claim["required"] = ["title", "text", "kind", "severity", "basis"]  # asked for, though only the text is insisted on
    side = schema["properties"].pop("cruxes")["additionalProperties"]
    if brief.cruxes:
        schema["properties"]["cruxes"] = {"type": "object", "properties": dict.fromkeys(brief.cruxes_by_id, side)}
        schema["required"].append("cruxes")
    return schema


def to_launch(run: Run, named: Sequence[str]) -> list[str]:
    """Packets filed from elsewhere are the whole panel if only they are named, or no seat of your own can sit."""
    state = run.dive.state
    unfiled = [name for name in named if name not in state.packets]
    if named and not unfiled:
        return []
    candidates = propose_panel(run.workspace.settings(run.dive), state.brief, run.workspace.past(run.dive), unfiled)
    filed = set(map(str.casefold, state.packets))
    seats = [each.seat for each in candidates if each.sits and each.seat.name.casefold() not in filed]
    if state.packets and not named and not any(has_key(seat) and not seat.trial for seat in seats):
        return []
    return [seat.name for seat in seats]
