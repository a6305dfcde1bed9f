"""How well drafting puts the claims that say one thing on one side of one row.

A case is one line of JSON: {"id", "question", "claims": [{"seat", "text", "stance", "group"}]}.
Claims with one group say the same thing; a claim with no group is drafted and not scored.
Scores are over the pairs of labelled claims from different seats. A pair is joined when it shares a side of a row,
and is a false agreement when it is joined though its stances are opposite.
"""

import asyncio
import json
import os
import random
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Literal, TextIO

import click
from pydantic import BaseModel, ValidationError

from macprobe.asking.run import Run
from macprobe.errors import BadInput, MacprobeError
from macprobe.method.gate.draft import draft
from macprobe.records.base import explain
from macprobe.records.brief import Brief
from macprobe.records.dive import DiveState
from macprobe.records.freeze import Freeze
from macprobe.records.journal import Opened
from macprobe.records.packet import UNSURE, Claim, Packet
from macprobe.records.sealed import SealedPacket
from macprobe.records.seat import outsider
from macprobe.seats.backends import Backends
from macprobe.store import trust
from macprobe.store.dive import DiveFolder
from macprobe.store.upkeep import upkeep
from macprobe.store.workspace import Workspace


class Labelled(BaseModel):
    seat: str
    text: str
    stance: Literal["for", "against", "neutral"] | None = None
    group: int | str | None = None


class Case(BaseModel):
    id: int | str
    question: str
    claims: list[Labelled]


@dataclass(frozen=True)
class Place:
    """Where a claim landed. A lost claim has no row."""

    row: str | None = None
    side: str | None = None
    bucket: str | None = None


def read_cases(path: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            cases += [Case.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise BadInput(f"{path}:{number}: {explain(error)}.") from None
    return cases


def packets_of(case: Case, with_stances: bool) -> tuple[list[SealedPacket], list[str]]:
    """The packets, and each claim's statement id. Seats are numbered, since a case may call them anything."""
    names: dict[str, str] = {}
    claims: dict[str, list[Claim]] = {}
    ids = []
    for claim in case.claims:
        name = names.setdefault(claim.seat, f"reviewer-{len(names) + 1}")
        leans = claim.stance if with_stances and claim.stance else "neutral"
        claims.setdefault(name, []).append(Claim(text=claim.text, leans=leans))
        ids.append(f"{name}.c{len(claims[name])}")
    return [sealed(name, its_claims) for name, its_claims in claims.items()], ids


def sealed(seat: str, claims: Sequence[Claim]) -> SealedPacket:
    packet = Packet(choice=UNSURE, summary="", claims=tuple(claims))
    return SealedPacket(author=outsider(seat, None, None), blind=True, packet=packet, checked=((),) * len(claims))


def dive_with(workspace: Workspace, question: str, packets: Sequence[SealedPacket]) -> DiveFolder:
    brief, budget = Brief(title="Alignment", question=question, anti_brief=()), workspace.settings().limits
    parent = Path(mkdtemp(dir=workspace.root))  # Hundreds of dives with one title would collide in one folder.
    dive = workspace.new_dive(Opened(brief=brief, budget=budget), question, parent)
    trust.grant(dive.folder / "brief.md", budget.permissions())
    dive.seal_freeze(Freeze())
    for packet in packets:
        dive.seal_packet(packet)
    return dive


def places_of(state: DiveState, ids: Sequence[str]) -> list[Place]:
    rows = state.draft.rows.values() if state.draft else ()
    found = {each.statement: Place(row.id, each.side, row.bucket) for row in rows for each in row.positions}
    return [found.get(statement, Place()) for statement in ids]


def sampled(cases: Sequence[Case], size: int | None, panel: int | None, seed: int) -> list[Case]:
    """With one seed, a larger sample holds the smaller one, and a case keeps its panel."""

    def seated(case: Case) -> Case:
        seats = sorted({claim.seat for claim in case.claims})
        random.Random(f"{seed} {case.id}").shuffle(seats)
        return case.model_copy(update={"claims": [claim for claim in case.claims if claim.seat in seats[:panel]]})

    drawn = random.Random(seed).sample(cases, len(cases))[:size] if size else cases
    return list(map(seated, drawn))


async def draft_all(
    workspace: Workspace, cases: Sequence[Case], with_stances: bool, at_once: int
) -> tuple[list[list[Place]], Counter[str]]:
    """Each claim's place, and the notes that drafting left: they tell of a missing encoder or a failed clerk."""
    notes, turns = Counter[str](), asyncio.Semaphore(at_once)

    async def drafted(case: Case, backends: Backends) -> list[Place]:
        async with turns:
            try:
                packets, ids = packets_of(case, with_stances)
            except ValidationError as error:
                raise BadInput(f"Case {case.id}: {explain(error)}.") from None
            dive = dive_with(workspace, case.question, packets)
            await draft(Run(workspace, dive, backends, lambda _: None))
        notes.update(dive.state.drafting_notes)
        return places_of(dive.state, ids)

    with closing(Backends()) as backends:
        return await asyncio.gather(*(drafted(case, backends) for case in cases)), notes


def tally(case: Case, places: Sequence[Place]) -> Counter[str]:
    counts = Counter(claims=len(places), lost=sum(place.row is None for place in places))
    labelled = [(claim, place) for claim, place in zip(case.claims, places, strict=True) if claim.group is not None]
    for (one, here), (other, there) in combinations(labelled, 2):
        if one.seat != other.seat:
            joined, same = here.row is not None and here == there, one.group == other.group
            false = joined and {one.stance, other.stance} == {"for", "against"}
            counts.update(joined=joined, same=same, right=joined and same)
            counts.update(false=false, false_in_agree=false and here.bucket == "agree")
    return counts


def score(cases: Sequence[Case], places: Sequence[Sequence[Place]]) -> dict[str, float | None]:
    counts = sum(map(tally, cases, places), Counter[str]())
    return {
        "cases": len(cases),
        "claims": counts["claims"],
        "joined_pairs": counts["joined"],
        "precision": ratio(counts["right"], counts["joined"]),
        "recall": ratio(counts["right"], counts["same"]),
        "f1": ratio(2 * counts["right"], counts["joined"] + counts["same"]),
        "false_agreements": counts["false"],
        "false_agreements_in_agree": counts["false_in_agree"],
        "claims_lost": counts["lost"],
    }


def ratio(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def show(figures: dict[str, float | None], notes: Counter[str]) -> None:
    for name, figure in figures.items():
        click.echo(f"{name.replace('_', ' '):<27}{'n/a' if figure is None else figure}")
    for note, times in notes.items():
        click.echo(f"In {times} of {figures['cases']} cases: {note}")


FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("file", metavar="CASES.jsonl", type=FILE)
@click.option("--config", type=FILE, help="A macprobe.toml whose clerk groups the claims. Its budget is per case.")
@click.option("--rows", type=click.File("w", "utf-8", lazy=False), help="Write each claim's row, side and bucket here.")
@click.option("--sample", type=click.IntRange(1), help="Draw this many cases.")
@click.option("--panel", type=click.IntRange(2), help="Draw this many of each case's seats.")
@click.option("--seed", default=0, show_default=True, help="For both draws.")
@click.option("--at-once", type=click.IntRange(1), default=1, show_default=True, help="Cases to draft at a time.")
@click.option("--withhold-stances", is_flag=True, help="Do not tell drafting which way a claim leans.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def main(
    file: Path,
    config: Path | None,
    rows: TextIO | None,
    sample: int | None,
    panel: int | None,
    seed: int,
    at_once: int,
    withhold_stances: bool,
    as_json: bool,
) -> None:
    started = time.monotonic()
    try:
        cases = sampled(read_cases(file), sample, panel, seed)
        with TemporaryDirectory() as folder, ExitStack() as first:
            first.callback(upkeep.catch_up)  # Or views are still being written while the folder is removed.
            os.environ["XDG_STATE_HOME"] = folder  # What is trusted here is forgotten with the folder.
            places, notes = asyncio.run(
                draft_all(Workspace(Path(folder), config), cases, not withhold_stances, at_once)
            )
    except MacprobeError as error:
        click.echo(error, err=True)
        raise SystemExit(error.exit_status) from None
    if rows:
        for case, claims in zip(cases, places, strict=True):
            drafted = {"id": case.id, "claims": list(map(asdict, claims))}
            print(json.dumps(drafted | {"labels": case.model_dump()["claims"]}), file=rows)
    figures = score(cases, places) | {"seconds": round(time.monotonic() - started, 1)}
    if as_json:
        click.echo(json.dumps(figures | {"notes": notes}))
    else:
        show(figures, notes)


if __name__ == "__main__":
    main()
