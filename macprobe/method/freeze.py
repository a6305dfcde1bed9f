"""Pinning the evidence."""

import asyncio
import shutil
from pathlib import Path

from macprobe.asking.run import Run
from macprobe.errors import BadInput, NothingToReview
from macprobe.evidence.branches import Branches
from macprobe.evidence.documents import freeze_documents, with_options
from macprobe.evidence.importer import FileImporter
from macprobe.evidence.pages import freeze_pages
from macprobe.evidence.repository import Repository
from macprobe.evidence.secrets import load_rules_early
from macprobe.evidence.tracked import EmptyDiff, freeze_tracked
from macprobe.evidence.withheld import NothingWithheld, Withheld
from macprobe.formats.brief import place_of_withhold
from macprobe.records.brief import Brief, Evidence
from macprobe.records.freeze import Freeze
from macprobe.records.review import ReviewOf
from macprobe.store import trust
from macprobe.store.files import read_text
from macprobe.store.permissions import brief_permissions, step_permissions
from macprobe.store.upkeep import upkeep


async def freeze(run: Run) -> None:
    dive, job = run.dive, run.job("freeze")
    with dive.claimed("the freeze"):
        if dive.state.freeze:
            return
        trust.require(dive.folder / "brief.md", brief_permissions(run.workspace, dive.state.brief))
        job.start("Freezing the evidence")
        load_rules_early()
        wanted = dive.state.brief.evidence
        frozen = await asyncio.to_thread(
            freeze_files, run.workspace.root, dive.state.brief, dive.raw, dive.state.review
        )
        for steps in step_permissions(wanted):
            job.note(steps)
        if wanted.urls:
            browser, audit = run.workspace.settings(dive).browser, dive.state.brief.is_audit
            frozen += await freeze_pages(run.workspace.root, wanted, dive.raw, browser, job.progress, replay=audit)
        dive.seal_freeze(frozen)
        held, left_out = ", ".join(frozen.contents()), " ".join(frozen.left_out().values())
        job.finish(f"{held}. {left_out}" if left_out else held)


async def freeze_new(run: Run, brief_name: object) -> None:
    """Freeze a dive that was just opened. If its brief names evidence that is not there, no dive is left behind."""
    try:
        await freeze(run)
    except BadInput as error:
        upkeep.catch_up()  # or it could write into the folder as it goes
        shutil.rmtree(run.dive.folder)
        if isinstance(error, NothingWithheld) and isinstance(brief_name, Path):
            brief_name = place_of_withhold(error.name, read_text(brief_name), str(brief_name))
        raise (BadInput(f"{brief_name}: {error.cause}", error.remedy) if brief_name else error) from None


def freeze_files(root: Path, brief: Brief, raw: Path, review: ReviewOf | None = None) -> Freeze:
    """Everything but the pages."""
    wanted, importer = brief.evidence, FileImporter(raw, Withheld(root, brief))
    if review:
        frozen = _freeze_change(root, wanted, raw, importer, review) + freeze_documents(root, wanted.files, importer)
    elif _means_repository(root, wanted):
        frozen = freeze_tracked(root, wanted, raw, importer) + freeze_documents(root, wanted.files, importer)
    else:
        frozen = freeze_documents(root, (*wanted.paths, *wanted.files), importer)
    importer.withheld.refuse_unknown()
    return with_options(frozen, root, wanted) + Freeze(encodings=importer.encodings)


def _freeze_change(root: Path, wanted: Evidence, raw: Path, importer: FileImporter, review: ReviewOf) -> Freeze:
    """New files are part of uncommitted work, whether or not git was told of them."""
    try:
        frozen = freeze_tracked(root, wanted, raw, importer, Branches(root).new_files() if review.uncommitted else ())
    except EmptyDiff as empty:
        raise NothingToReview(f"nothing that seats may see has changed.{empty.unshown}") from None
    assert frozen.commit
    return Freeze(commit=frozen.commit.model_copy(update={"description": review.description})) + frozen


def _means_repository(root: Path, wanted: Evidence) -> bool:
    """A brief that names only documents or pages gets only those. One that names nothing gets the workspace."""
    if wanted.repo or wanted.rev or wanted.diff:
        return True
    return bool(wanted.paths or not (wanted.files or wanted.urls)) and not Repository(root).problem()
