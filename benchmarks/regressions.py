"""Score a panel on merged changes whose regressions are known. See benchmarks/README.md."""

import asyncio
import json
import tempfile
import tomllib
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from pydantic import Field, ValidationError

from benchmarks.regression_seats import Examiner, Review, diff_of
from macprobe import Dive, Project
from macprobe.errors import BadFile, BadInput, MacprobeError, SeatFailed
from macprobe.records.base import Record, explain
from macprobe.records.brief import Brief, Evidence
from macprobe.records.call import tokens
from macprobe.seats.backends import Backends
from macprobe.store.files import read_text

Json = dict[str, Any]
COLUMNS = {
    "fault found": ("found", "faults"),
    "blockers reproduced": ("reproduced", "blockers"),
    "false on clean": ("false_blockers", "clean_blockers"),
    "tokens": ("tokens",),
    "calls": ("calls",),
}


class Case(Record):
    name: str = Field(pattern=r"^\w[\w.-]*$")
    clone: Path
    base: str = Field(min_length=1)
    head: str = Field(min_length=1)
    fault: str | None = Field(default=None, min_length=1)

    @property
    def brief(self) -> Brief:
        """The same words for every case, so that nothing tells a faulty change from a clean one."""
        return Brief(
            title="Review a change",
            question="Should this change merge as it is?",
            options=("Merge it as it is", "Hold it until something is fixed"),
            anti_brief=("Not about naming or documentation style",),
            evidence=Evidence(repo=str(self.clone), diff=f"{self.base}..{self.head}"),
        )


class CaseFile(Record):
    case: list[Case] = Field(min_length=1)


def read_cases(path: Path, only: Sequence[str]) -> list[Case]:
    try:
        cases = CaseFile.model_validate(tomllib.loads(read_text(path))).case
    except tomllib.TOMLDecodeError as error:
        raise BadFile(path, f"{error}.") from None
    except ValidationError as error:
        raise BadFile(path, f"{explain(error)}.") from None
    if twice := [name for name, count in Counter(case.name.lower() for case in cases).items() if count > 1]:
        raise BadFile(path, f'two cases are named "{twice[0]}".')
    if strangers := set(only) - {case.name for case in cases}:
        raise BadFile(path, f'no case is named "{min(strangers)}".')
    return [
        case.model_copy(update={"clone": (path.parent / case.clone.expanduser()).resolve()})
        for case in cases
        if not only or case.name in only
    ]


def panel_review(dive: Dive) -> Review:
    report = json.loads(dive.export.document("json").text())
    claims, rows = ({each["id"]: each for each in report[part]} for part in ("claims", "rows"))
    blockers = [[claims[key] for key in rows[row]["claims"] if key in claims] for row in report["answer"]["blockers"]]
    return Review(
        shown=dive.export.document("summary").text(),
        blockers=[rows[row]["text"] for row in report["answer"]["blockers"]],
        reproduced=sum(any((claim["check"] or {}).get("status") == "reproduced" for claim in row) for row in blockers),
        tokens=tokens(dive.state.calls),
        calls=len(dive.state.calls),
    )


@dataclass
class Bench:
    config: Path
    keep: Path
    backends: Backends
    baseline: str | None
    judge: str | None

    def project(self, folder: Path) -> Project:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "macprobe.toml").touch()  # or a repository above it would be taken for the workspace
        return Project.open(folder, config=self.config, backends=self.backends)

    def check_seats(self) -> None:
        with self.project(self.keep) as project:
            seats = project.settings().seats
        if strangers := {self.baseline, self.judge} - {None, *seats}:
            raise BadFile(self.config, f'there is no seat "{strangers.pop()}". The seats are: {", ".join(seats)}.')

    def dive(self, case: Case, part: str, stack: ExitStack) -> Dive:
        project = stack.enter_context(self.project(self.keep / case.name / part))
        dive = project.dive(names[0]) if (names := project.dive_names()) else project.start(case.brief)
        if dive.state.brief.evidence != case.brief.evidence:
            raise BadInput(f"{self.keep / case.name} holds another change. Delete it, or rename the case.")
        return dive

    async def run(self, case: Case) -> Json:
        with ExitStack() as stack:
            dive = self.dive(case, "panel", stack)
            await dive.advance("freeze")
            evidence = await dive.evidence()
            # A dive of their own budgets and replays these calls, and keeps the fault out of the panel's folder.
            examiner = Examiner(self.dive(case, "scoring", stack), evidence)

            async def panel() -> Review:
                await dive.advance("map")
                return panel_review(dive)

            work = {"panel": panel()}
            if self.baseline:
                work["baseline"] = examiner.review(self.baseline, case.brief, diff_of(evidence))
            reviews = dict(zip(work, await all_finished(*work.values()), strict=True))
            scores = await all_finished(*(self.score(case, review, examiner) for review in reviews.values()))
            return {"dive": str(dive.folder)} | dict(zip(reviews, scores, strict=True))

    async def score(self, case: Case, review: Review, examiner: Examiner) -> Json:
        """What no judge was asked about is None."""
        figures: Json = {"faults": int(bool(case.fault)), "blockers": len(review.blockers)}
        figures["clean_blockers"] = 0 if case.fault else len(review.blockers)
        figures |= {"reproduced": review.reproduced, "tokens": review.tokens, "calls": review.calls}
        figures |= dict.fromkeys(("found", "false_blockers"), 0 if self.judge else None)
        judged: list[Json] = []
        if self.judge and case.fault:
            match = await examiner.match(self.judge, case.fault, review.shown)
            figures["found"], judged = int(match.found), [match.model_dump()]
        elif self.judge:
            for blocker in review.blockers:
                judged.append({"blocker": blocker} | (await examiner.weigh(self.judge, blocker)).model_dump())
            figures["false_blockers"] = sum(each["verdict"] == "false" for each in judged)
        return {"figures": figures, "shown": review.shown, "judged": judged}

    async def run_all(self, cases: Sequence[Case], at_once: int) -> dict[str, Json]:
        places = asyncio.Semaphore(at_once)

        async def attempt(case: Case) -> Json:
            async with places:
                try:
                    result = await self.run(case)
                except MacprobeError as error:
                    result = {"error": error.cause}
            click.echo(f"{case.name}: {result.get('error', 'done')}", err=True)
            return result

        return dict(zip((case.name for case in cases), await asyncio.gather(*map(attempt, cases)), strict=True))


async def all_finished(*jobs: Any) -> list[Any]:
    """A failure waits for the other jobs, so that what they paid for is kept."""
    outcomes = await asyncio.gather(*jobs, return_exceptions=True)
    if failure := next((each for each in outcomes if isinstance(each, BaseException)), None):
        raise failure
    return outcomes


def figures_of(results: dict[str, Json], side: str) -> dict[str, Json]:
    return {name: result[side]["figures"] for name, result in results.items() if side in result}


def total(figures: Sequence[Json]) -> Json:
    return {key: None if first is None else sum(each[key] for each in figures) for key, first in figures[0].items()}


def cell(figures: Json, part: str, whole: str | None = None) -> str:
    if not whole:
        return f"{figures[part]:,}"
    return f"{'?' if figures[part] is None else figures[part]} of {figures[whole]}" if figures[whole] else "-"


def show(results: dict[str, Json], totals: dict[str, Json]) -> None:
    width = max(map(len, [*results, "baseline"]))
    for side, summed in totals.items():
        rows = [*figures_of(results, side).items(), ("total", summed)]
        lines = [(name, [cell(figures, *keys) for keys in COLUMNS.values()]) for name, figures in rows]
        for name, cells in [(side, list(COLUMNS)), *lines]:
            padded = (text.rjust(max(len(column), 9)) for text, column in zip(cells, COLUMNS, strict=True))
            click.echo("  ".join([name.ljust(width), *padded]))
        click.echo()
    if failed := [name for name, result in results.items() if "error" in result]:
        click.echo(f"Not counted, because they failed: {', '.join(failed)}. With --keep, run it again to go on.")


FILE = click.Path(exists=True, dir_okay=False, path_type=Path, resolve_path=True)
FOLDER = click.Path(file_okay=False, path_type=Path, resolve_path=True)


@click.command(help=__doc__)
@click.argument("file", metavar="CASES.toml", type=FILE)
@click.option("--config", type=FILE, required=True, help="The settings that name the seats.")
@click.option("--baseline", metavar="SEAT", help="Also give this seat the diff alone, in one pass.")
@click.option("--judge", metavar="SEAT", help="Says whether a fault was found, and whether a blocker is false.")
@click.option("--at-once", type=click.IntRange(1), default=2, show_default=True, help="Cases that run together.")
@click.option("--only", metavar="NAME", multiple=True, help="Run this case alone. It can be repeated.")
@click.option("--keep", type=FOLDER, help="Keep the dives here, and go on from what is there.")
@click.option("--json", "to", type=click.File("w", "utf-8", lazy=True), help="Write everything to this file.")
@click.pass_obj
def main(lent: Backends | None, /, file: Path, config: Path, keep: Path | None, to: Any, **options: Any) -> None:
    with ExitStack() as stack:
        backends = lent or Backends()
        if not lent:
            stack.callback(backends.close)
        folder = keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bench = Bench(config, folder, backends, options["baseline"], options["judge"])
        try:
            cases = read_cases(file, options["only"])
            bench.check_seats()
        except BadInput as error:
            click.echo(error, err=True)
            raise SystemExit(error.exit_status) from None
        results = asyncio.run(bench.run_all(cases, options["at_once"]))
    sides = {side: list(figures_of(results, side).values()) for side in ("panel", "baseline")}
    totals = {side: total(figures) for side, figures in sides.items() if figures}
    show(results, totals)
    if to:
        json.dump({"totals": totals, "cases": results}, to, indent=2, ensure_ascii=False)
    if any("error" in result for result in results.values()):
        raise SystemExit(SeatFailed.exit_status)


if __name__ == "__main__":
    main()
