"""One item's build: the builder edits, code checks, an auditor reads, and a failure goes back."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from macprobe.asking.conversation import ask
from macprobe.asking.prompts import prompt
from macprobe.asking.question import asking_for
from macprobe.asking.run import Run
from macprobe.asking.sizes import AUDIT_CHARS
from macprobe.errors import BadInput, CheckFailed
from macprobe.evidence.patching.showing import diff_text
from macprobe.evidence.patching.stored import keep_patch, read_patch
from macprobe.evidence.patching.tree import WorkingTree
from macprobe.evidence.secrets import redact
from macprobe.method.plan.acceptance import claim_of
from macprobe.method.tier2.auditor import is_stranger
from macprobe.modes.build.checks import checks_of, failing_before, tried_with
from macprobe.modes.build.copies import Original
from macprobe.modes.build.flags import flags_for
from macprobe.records.base import Record, digest
from macprobe.records.build import Built, Trial
from macprobe.records.events import Job
from macprobe.records.freeze import DIFF_PREFIX
from macprobe.records.map.appendix import Audit
from macprobe.records.map.wording import citations_of
from macprobe.records.patch import FileChange
from macprobe.records.plan import WorkItem
from macprobe.records.problems import fixes_of, problem_text
from macprobe.records.seat import Seat
from macprobe.records.text import clip, plain
from macprobe.records.verdict import Judgement
from macprobe.store.files import write_whole

MAX_ATTEMPTS = 3
MAX_DIFF_CHARS = 200_000
REPORT_CHARS = 1_000
REVIEWED_CHARS = 20_000


class Progress(Record):
    """Kept while a build is under way, so that after a kill it asks what it asked and pays nothing twice."""

    id: str
    before: tuple[Trial, ...]
    last: Built | None = None
    """The last attempt that was judged."""
    current: Built | None = None
    """The attempt after it, as far as it has come."""


@dataclass
class Build:
    run: Run
    job: Job
    original: Original
    item: WorkItem
    builder: Seat
    auditor: Seat | None

    async def hold(self) -> Built:
        self._progress = await self._begun()
        while not ((last := self._progress.last) and (last.accepted or last.attempts >= MAX_ATTEMPTS)):
            self._keep(last=await self._attempt(last), current=None)
        return last

    def record(self, built: Built) -> None:
        """The last thing to do, since after it the same command builds anew."""
        self.run.dive.record(built)
        self._file.unlink()

    @property
    def _file(self) -> Path:
        freeze, state = self.original.evidence.freeze, self.run.dive.state
        assert freeze.commit
        files = [freeze.commit.tree, freeze.commit.deleted, [(each.source, each.sha256) for each in freeze.stored]]
        order = [
            self.item.model_dump(include={"id", "title", "detail", "done_when", "paths"}),
            checks_of(state, self.item),
        ]
        return self.run.dive.raw / "builds" / f"under-way-{digest([files, order, self.builder.name])[:20]}.json"

    async def _begun(self) -> Progress:
        if self._file.exists():
            progress = Progress.model_validate_json(self._file.read_bytes())
            if all(built.id != progress.id for built in self.run.dive.state.builds):
                return progress
        self.job.note("running its check, which must fail")
        progress = Progress(id=secrets.token_hex(6), before=await failing_before(self.run, self.original, self.item))
        write_whole(self._file, progress.model_dump_json())
        return progress

    def _keep(self, **news: Built | None) -> None:
        self._progress = self._progress.model_copy(update=news)
        write_whole(self._file, self._progress.model_dump_json())

    async def _attempt(self, last: Built | None) -> Built:
        built = await self._edit(last)
        if built.outcome != "unchecked":
            return built
        started, changes = time.monotonic(), self._changes(built)
        if not all(trial.after for trial in built.trials):
            self.job.note("running its check with the patch")
            trials = [await tried_with(self.run, self.original, changes, trial) for trial in built.trials]
            self._keep(current=(built := built.model_copy(update={"trials": tuple(trials)})))
        outcome, audit = "passed" if built.trials else "unchecked", None
        if not all(trial.passed for trial in built.trials):
            outcome = "failed"
        elif self.auditor and not (audit := await self._audit(self.auditor, built, changes)).upheld:
            outcome = "rejected"
        seconds = round(built.seconds + time.monotonic() - started, 1)
        return built.model_copy(update={"outcome": outcome, "audit": audit, "seconds": seconds})

    async def _edit(self, last: Built | None) -> Built:
        """Each attempt has a fresh copy with the last patch in it, so nothing that was left out comes back."""
        number, so_far = last.attempts + 1 if last else 1, self._changes(last)
        self.job.note(f"{self.builder.name} is building, attempt {number} of {MAX_ATTEMPTS}")

        def export(folder: Path, skip: Callable[[str], bool]) -> None:
            self.original.copy(folder, so_far, skip)

        def collect(folder: Path) -> None:
            self._keep(current=self._collected(folder, number))

        caller = await self.run.caller(self.builder, "build", self.job, evidence=self.original.evidence)
        caller.workplace = replace(caller.workplace, export=export, collect=collect)
        reply = await caller.ask([{"role": "user", "content": await self._order(last, number)}])
        assert self._progress.current  # it is kept before the reply is
        seconds = round((last.seconds if last else 0) + reply.seconds, 1)
        report = clip(redact(plain(reply.text)), REPORT_CHARS)
        return self._progress.current.model_copy(update={"seconds": seconds, "report": report})

    def _collected(self, folder: Path, number: int) -> Built:
        changes: list[FileChange] = []
        left_out: list[str] = []
        try:
            changes, left_out = self.original.changes_in(folder)
            problem = self._unfit(changes)
        except (BadInput, CheckFailed) as error:
            problem = error.cause
        except (OSError, RecursionError):
            problem = "Its folder cannot be read."
        commit = self.original.evidence.freeze.commit
        assert commit
        before, paths = self._progress.before, [change.path for change in changes]
        return Built(
            id=self._progress.id,
            item=self.item.id,
            builder=self.builder.name,
            model=self.builder.label,
            family=self.builder.lab,
            base=commit.sha,
            attempts=number,
            seconds=0,
            outcome="unfit" if problem else "unchecked" if changes else "no_change",
            problem=problem,
            patch=keep_patch(self.run.dive.raw, changes) if changes else None,
            paths=tuple(paths),
            flags=tuple(flags_for(self.item, [each.before.command for each in before], paths, left_out)),
            trials=tuple(each.model_copy(update={"passed": False}) for each in before),
        )

    def _unfit(self, changes: list[FileChange]) -> str:
        """Applying is tried dry, unless the operator has since saved one of the files, which is not its fault."""
        if len(diff_text(changes)) > MAX_DIFF_CHARS:
            return f"Its diff has more than {MAX_DIFF_CHARS:,} characters, which is too much to audit."
        if not self.original.has_moved(changes):
            WorkingTree(self.original.repository.folder, self.run.workspace.dives).writes(changes)
        return ""

    def _changes(self, built: Built | None) -> list[FileChange]:
        return read_patch(self.run.dive.raw, built.patch) if built and built.patch else []

    async def _order(self, last: Built | None, number: int) -> str:
        state = self.run.dive.state
        findings = [
            {
                "text": problem_text(state, row),
                "fixes": fixes_of(state, row),
                "places": sorted({citation.place for citation in citations_of(state, row) if citation.located}),
            }
            for key in self.item.rows
            if (row := state.map.rows.get(key))
        ]
        attempt = f"{self._progress.id}, attempt {number} of {MAX_ATTEMPTS}"
        trials = last.trials if last else self._progress.before
        known = {"brief": state.brief, "plan": state.plan, "item": self.item, "findings": findings}
        return prompt("builder", **known, reviewed=await self._reviewed(), attempt=attempt, trials=trials, last=last)

    async def _reviewed(self) -> str:
        """The dive's diff of the item's files. Without it, nobody can tell what a regression should go back to."""
        evidence = await self.run.evidence()
        sources = [source for source in evidence.diffs if source.removeprefix(DIFF_PREFIX) in self.item.paths]
        diff = "\n".join(line for source in sources for line in evidence.lines(source))
        return diff if len(diff) <= REVIEWED_CHARS else f"{diff[:REVIEWED_CHARS]}\n[The rest is left out.]"

    async def _audit(self, seat: Seat, built: Built, changes: list[FileChange]) -> Audit:
        """It is shown the diff and the real output, and not the builder's report."""
        self.job.note(f"the auditor, {seat.name}, is reading the diff")
        evidence, claim, diff = self.original.evidence, claim_of(self.run.dive.state, self.item), diff_text(changes)
        reviewed = await self._reviewed()
        shown = {"claim": claim, "diff": diff, "trials": built.trials, "flags": built.flags}
        question = asking_for(Judgement, "patch_auditor", "submit_audit", reviewed=reviewed, **shown)
        caller = await self.run.caller(seat, "audit", self.job, evidence=evidence)
        subject = "\n".join([claim, *built.paths])
        judgement, _ = await ask(question, caller, evidence, subject, (), 2 * AUDIT_CHARS + len(diff) + len(reviewed))
        return Audit(
            seat=seat.name,
            independent=is_stranger(seat, self.builder),
            upheld=judgement.borne_out == "true",
            partly=judgement.borne_out == "partly",
            reasoning=judgement.before(judgement.reasoning),
        )
