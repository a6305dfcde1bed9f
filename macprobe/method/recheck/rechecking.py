"""Saying, row by row, what still holds at a commit. Uncommitted work does not count."""

import asyncio
import tempfile
from collections import Counter
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from macprobe.asking.run import Run, all_of
from macprobe.errors import BadInput, Remedy
from macprobe.evidence.base import freeze_base
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.repository import Repository
from macprobe.evidence.since import look_up, never_committed
from macprobe.method.recheck.pages import Remeasuring, permissions_to_measure
from macprobe.method.recheck.trials import Told, Trial, Trials, trials_of
from macprobe.records.events import Job
from macprobe.records.map.row import Row, in_reading_order
from macprobe.records.map.wording import citations_of
from macprobe.records.recheck import Recheck, Rechecked, RowNow
from macprobe.records.text import counted, one_line
from macprobe.store import trust
from macprobe.store.permissions import check_permission, outside_permissions
from macprobe.store.places import under


def require_trust(run: Run) -> None:
    state, rows = run.dive.state, run.dive.state.map.rows.values()
    checks = [check_permission(trial.command) for row in rows for trial in trials_of(state, row)]
    sites = permissions_to_measure(run, Remeasuring(run, rows).pages)
    trust.require(run.dive.folder / "brief.md", dict.fromkeys([*checks, *sites]))


async def recheck(run: Run, rev: str = "HEAD") -> Recheck:
    dive, job = run.dive, run.job("recheck")
    rows = in_reading_order(dive.state.map.rows)
    site = Remeasuring(run, rows)
    if not (frozen := dive.state.freeze and dive.state.freeze.commit):
        return await _without_a_repository(run, job, rows, site)
    trust.require(dive.folder / "brief.md", outside_permissions(run.workspace, dive.state.brief.evidence))
    then, repository = await run.evidence(), Repository(under(run.workspace.root, frozen.folder))
    if problem := repository.problem():
        raise BadInput(f'repo "{frozen.folder}": {problem}')
    commit = repository.commit(rev)
    with dive.claimed("a recheck"), tempfile.TemporaryDirectory(prefix="recheck-", dir=dive.raw) as scratch:
        job.start(f"Rechecking at {commit[:7]}")
        opening = asyncio.to_thread(freeze_base, then, dive.state.brief, dive.raw, Path(scratch), commit)
        with closing(await opening) as now:
            found = await _Rechecking(run, job, then, now, commit).of(rows)
        if commit == repository.commit("HEAD"):
            await site.measure(job)
            site.add_to(found)
        elif site.pages:
            found.unmeasured |= site.rows
            found.notes.append("No page was measured, since a site cannot be seen as it was at another commit.")
        if _comes_before(repository, commit, frozen.sha):
            found.notes.append(f"Commit {commit[:7]} comes before the freeze, so nothing was recorded.")
        else:
            _record(run, found)
    job.finish(found.tally)
    return found


async def _without_a_repository(run: Run, job: Job, rows: list[Row], site: Remeasuring) -> Recheck:
    found = Recheck(None, tuple(RowNow(id=row.id, now="unchecked", why="nothing to look up") for row in rows), [])
    if not site.pages:
        found.notes.append("This dive froze no repository, so there is no later commit to look at.")
        return found
    with run.dive.claimed("a recheck"):
        job.start(f"Measuring {counted(len(site.pages), 'page')} again")
        await site.measure(job)
        site.add_to(found)
        _record(run, found)
    job.finish(found.tally)
    return found


def _comes_before(repository: Repository, commit: str, frozen: str) -> bool:
    with suppress(BadInput):  # they share no history here
        return commit != frozen and repository.merge_base(commit, frozen) == commit
    return False


def _record(run: Run, found: Recheck) -> None:
    """A run that could try no commands, or reach no site, does not take back what one of them has told."""

    def is_news(result: RowNow) -> bool:
        if not (last := run.dive.state.rechecked.get(result.id)):
            return result.now != "unchecked"
        if result.id in found.unmeasured and not last.commit and not result.side:
            return False
        return (last.now, last.side) != (result.now, result.side) and not (last.side and result.id in found.put_off)

    with run.dive.locked():
        if news := tuple(filter(is_news, found.rows)):
            run.dive.record(Rechecked(rows=news))


class _Rechecking:
    def __init__(self, run: Run, job: Job, then: FrozenEvidence, now: FrozenEvidence, commit: str) -> None:
        self._state, self._job, self._then, self._now, self._commit = run.dive.state, job, then, now, commit
        self._brief, self._trials = run.dive.folder / "brief.md", Trials(run, then, now)
        self._missing = never_committed(then, now)
        self._told: dict[Trial, Told] = {}

    async def of(self, rows: list[Row]) -> Recheck:
        trials = {row.id: trials_of(self._state, row) for row in rows}
        every = list(dict.fromkeys(trial for own in trials.values() for trial in own))
        problem = await self._trials.problem() if every else None
        untrusted = [trial for trial in every if not trust.allows(self._brief, check_permission(trial.command))]
        due = [] if problem else [trial for trial in every if trial not in untrusted]
        await all_of(self._try(trial, len(due)) for trial in due)
        results = await asyncio.to_thread(lambda: tuple(self._row(row, trials[row.id]) for row in rows))
        put_off = {key for key, own in trials.items() if any(trial not in due for trial in own)}
        found = Recheck(self._commit, results, [], put_off)
        if self._missing:
            edits = counted(len(self._missing), "uncommitted change")
            found.notes.append(f"The freeze held {edits} that this commit lacks. Commit what was reviewed.")
        if problem:
            found.notes.append(f"Nothing was run, and only citations were looked up: {one_line(problem)}")
        elif untrusted:
            found.notes.append(f"Not run, and waiting for trust: {counted(len(untrusted), 'check')}.")
            found.remedy = Remedy("trust", file=str(self._brief))
        return found

    async def _try(self, trial: Trial, total: int) -> None:
        self._told[trial] = await self._trials.tell(trial)
        self._job.progress("in the sandbox", len(self._told), total)

    def _row(self, row: Row, trials: list[Trial]) -> RowNow:
        """One check that still shows it outweighs any that do not, and a check outweighs the citations."""
        cited = [*citations_of(self._state, row), *(row.verdict.citations if row.verdict else ())]
        told = [(self._told[trial], trial.side) for trial in trials if trial in self._told]
        if self._lacks_what_was_reviewed({each.path for each in cited}):
            told = [(Told("unchecked", "what its check ran on was never committed"), side) for _, side in told]
        for wanted in ("holds", "gone"):
            for (now, why), side in told:
                if now == wanted:
                    return RowNow(id=row.id, now=now, why=why, commit=self._commit, side=side)
        places = {
            each.place: "unchecked" if each.path in self._missing else look_up(each, self._then, self._now)
            for each in cited
        }
        doubt = [told[0][0].why] if told else ["its check was not run"] * bool(trials)
        now, why = by_citations(places)
        return RowNow(id=row.id, now=now, why="; ".join([why, *doubt]), commit=self._commit)

    def _lacks_what_was_reviewed(self, paths: set[str]) -> bool:
        unmoved = self._then.freeze.commit and self._then.freeze.commit.sha == self._commit
        return bool(self._missing and (unmoved or not paths or paths & self._missing))


def by_citations(places: Mapping[str, str]) -> Told:
    counts = Counter(places.values())
    if changed := [place for place, now in places.items() if now == "changed"]:
        return Told("changed", changed[0] + f" and {len(changed) - 1} more" * (len(changed) > 1) + " changed")
    if counts["holds"]:
        rest = f", and {counts['unchecked']} cannot be looked up" * bool(counts["unchecked"])
        return Told("holds", f"{counted(counts['holds'], 'citation')} unchanged{rest}")
    return Told("unchecked", "nothing to look up")
