"""Laying the doctrine over an audit's map. It is read only now, when the packets are sealed."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from macprobe.asking.conversation import ask_plainly
from macprobe.asking.question import asking_for
from macprobe.asking.run import Run
from macprobe.errors import BadInput, Remedy, SeatFailed
from macprobe.evidence.secrets import leads_to_secret_file, redact
from macprobe.formats.doctrine import tenets_in
from macprobe.method.gate.grouping import is_proposition, proposition
from macprobe.method.gate.look_alikes import look_alikes
from macprobe.modes.audit.pairing import pair_pages
from macprobe.records.dive import DiveState
from macprobe.records.doctrine import MAX_TENETS, Standing, Tenet
from macprobe.records.events import Job
from macprobe.records.journal import Overlaid
from macprobe.records.map.row import DECISION
from macprobe.records.map.wording import side_name
from macprobe.records.packet import Written
from macprobe.records.pairs import Pairing
from macprobe.records.sealed import Statement
from macprobe.records.text import clip, counted
from macprobe.store import trust
from macprobe.store.dive import DiveFolder
from macprobe.store.files import read_text
from macprobe.store.permissions import brief_permissions
from macprobe.store.places import under


class _Bearing(Written):
    tenet: str
    broken_by: tuple[str, ...] = ()
    kept_by: tuple[str, ...] = ()


class _Bearings(Written):
    bearings: tuple[_Bearing, ...]


async def overlay(run: Run, documents: Sequence[Path] = ()) -> None:
    """Tenets that the Integrator has marked keep their marks."""
    with run.dive.claimed("the overlay"):
        await _overlay(run, documents)


def overlay_calls(run: Run) -> list[str]:
    clerk = run.clerk()
    return [clerk.name] if clerk else []


async def _overlay(run: Run, documents: Sequence[Path]) -> None:
    state, job = run.dive.state, run.job("doctrine")
    findings = [state.statements[p.statement] for row in state.map.rows.values() for p in row.positions]
    findings = sorted((each for each in findings if each.kind == "claim"), key=lambda each: each.text)
    evidence = await run.evidence() if documents else None
    shown = {path for path in documents if evidence and os.path.relpath(path, run.workspace.root) in evidence.sizes}
    tenets = [tenet for tenet in await asyncio.to_thread(_tenets, run, documents, shown) if not tenet.marked]
    job.start("Overlaying the doctrine")
    if tenets and findings:
        tenets = await _by_clerk(run, job, tenets, findings) or await _by_likeness(run, job, tenets, findings)
    run.dive.record(Overlaid(tenets=tuple(tenets), pairing=await asyncio.to_thread(_pairing, run)))
    job.finish(counted(len(state.tenets or ()), "tenet"))


def mark(dive: DiveFolder, tenet_id: str, standing: Standing, row_ids: Sequence[str], why: str) -> str:
    """With no rows named, the tenet keeps the findings that it has."""
    if not (tenet := next((each for each in dive.state.tenets or () if each.id == tenet_id), None)):
        raise BadInput(f'There is no tenet "{tenet_id}".', Remedy("see_tenets", dive.state.id))
    named = tuple(position.statement for row in map(dive.state.map.row, row_ids) for position in row.positions)
    statements = () if standing == "unseen" else named or tenet.statements
    marked = f"marked by {dive.operator}" + (f": {why}" if why else "")
    dive.record(
        Overlaid(tenets=(tenet.model_copy(update={"standing": standing, "statements": statements, "marked": marked}),))
    )
    return f"mark {tenet_id} {standing}"


def _tenets(run: Run, documents: Sequence[Path], shown: set[Path]) -> list[Tenet]:
    state, wanted = run.dive.state, run.dive.state.brief.evidence
    trust.require(run.dive.folder / "brief.md", brief_permissions(run.workspace, state.brief))
    found: list[tuple[str, str]] = []
    if wanted.audits:
        found += [(text, wanted.audits) for text in _rulings(run.workspace.open_dive(wanted.audits).state)]
    for path in (*(under(run.workspace.root, name) for name in wanted.doctrine), *documents):
        if leads_to_secret_file(path):
            raise BadInput(f"{path}: a secret file cannot be doctrine.")
        source = f"{path.name}, which the seats could see" if path in shown else path.name
        found += [(text, source) for text in tenets_in(redact(read_text(path)), str(path))]
    tenets = {tenet.text: tenet for tenet in state.tenets or ()}
    for text, source in found:
        tenets.setdefault(text, Tenet(id=f"t{len(tenets) + 1}", text=text, source=source))
    if len(tenets) > MAX_TENETS:
        raise BadInput(f"The doctrine has {len(tenets):,} items, and at most {MAX_TENETS} can be overlaid. Name less.")
    return list(tenets.values())


def _pairing(run: Run) -> Pairing | None:
    """It is made again only while some pictures could not be compared."""
    audits, made = run.dive.state.brief.evidence.audits, run.dive.state.pairing
    return pair_pages(run.workspace.open_dive(audits), run.dive) if audits and (not made or made.uncompared) else None


def _rulings(earlier: DiveState) -> list[str]:
    rulings = []
    for row in earlier.map.rows.values():
        if row.id == DECISION and (row.ruling or row.held):
            decided = side_name(earlier, row.held) if row.held else row.ruling and row.ruling.why
            rulings.append(f'On "{row.text}" it was decided: {decided}')
        elif row.ruling:
            side = {"for": "true", "against": "false"}.get(row.ruling.side or "", "on")
            rulings.append(f'Ruled {side}: "{row.text}" {row.ruling.why}')
    return rulings


async def _by_clerk(run: Run, job: Job, tenets: list[Tenet], findings: list[Statement]) -> list[Tenet] | None:
    if not (clerk := run.clerk()):
        return None
    labelled = {f"f{number}": finding for number, finding in enumerate(findings, 1)}
    shown = {label: clip(finding.text, 600) for label, finding in labelled.items()}
    question = asking_for(_Bearings, "overlay", "submit_overlay", tenets=tenets, findings=shown)
    try:
        answer = await ask_plainly(question, await run.caller(clerk, "clerk", job))
    except SeatFailed as error:
        job.note(f"the clerk failed, so look-alikes are left for you to mark: {error}")
        return None

    def judged(tenet: Tenet) -> Tenet:
        said = [bearing for bearing in answer.bearings if bearing.tenet == tenet.id]
        broken = [labelled[key].id for bearing in said for key in bearing.broken_by if key in labelled]
        kept = [labelled[key].id for bearing in said for key in bearing.kept_by if key in labelled]
        return _standing(tenet, "broken" if broken else "kept", broken or kept)

    return list(map(judged, tenets))


async def _by_likeness(run: Run, job: Job, tenets: list[Tenet], findings: list[Statement]) -> list[Tenet]:
    alike = await look_alikes(run, job, [*findings, *(proposition(tenet.id, tenet.text) for tenet in tenets)], [])
    nearest: dict[str, list[str]] = {}
    for pair in alike.candidates:
        tenet, finding = sorted(pair, key=is_proposition, reverse=True)
        nearest.setdefault(tenet.id, []).append(finding.id)
    return [_standing(tenet, "unconfirmed", nearest.get(tenet.id, [])[:1]) for tenet in tenets]


def _standing(tenet: Tenet, standing: Standing, statements: list[str]) -> Tenet:
    return tenet.model_copy(update={"standing": standing if statements else "unseen", "statements": tuple(statements)})
