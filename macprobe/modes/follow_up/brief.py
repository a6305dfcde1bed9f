"""A follow-up's brief, and noticing that the brief of a launched dive was edited."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from macprobe.errors import BadInput, CheckFailed, MacprobeError
from macprobe.evidence.repository import Repository
from macprobe.method.brief.opening import check_brief, read_brief
from macprobe.method.brief.stored import check_stored_brief
from macprobe.modes.quick import named_evidence
from macprobe.records.brief import Brief, Evidence
from macprobe.records.dive import DiveState
from macprobe.records.follow_up import Followed
from macprobe.records.journal import Opened
from macprobe.records.settings import Budget
from macprobe.store import keeping, trust
from macprobe.store.dive import DiveFolder, brief_seal
from macprobe.store.files import is_inside, read_text
from macprobe.store.permissions import brief_permissions
from macprobe.store.places import under
from macprobe.store.workspace import Workspace


def edited_briefs(workspace: Workspace, dive: DiveFolder) -> dict[Path, str]:
    """The files that no longer say what the seats were given, with their seals. The last edited comes first."""
    edited = {}
    for path, seal in _brief_files(workspace, dive):
        with suppress(MacprobeError, OSError):  # a file that is gone is no edit
            if (now := brief_seal(read_text(path))) != seal and _differs(path, dive.state.brief, sealed=bool(seal)):
                edited[path] = now
    return dict(sorted(edited.items(), key=lambda each: -each[0].stat().st_mtime_ns))


def unanswered_edit(workspace: Workspace, dive: DiveFolder) -> Path | None:
    taken = {seal for each in dive.state.followed for seal in each.edits}
    return next((path for path, seal in edited_briefs(workspace, dive).items() if seal not in taken), None)


def _brief_files(workspace: Workspace, dive: DiveFolder) -> Iterator[tuple[Path, str]]:
    state = dive.state
    if state.freeze and dive.folder.parent == workspace.dives and not state.hardening:
        yield dive.folder / "brief.md", state.brief_seal
        if state.brief_file and is_inside(path := workspace.root / state.brief_file.path, workspace.root):
            yield path, state.brief_file.seal


def _differs(path: Path, brief: Brief, *, sealed: bool) -> bool:
    """With no seal, a file may differ only in how it is read today, which `check_stored_brief` allows."""
    try:
        if sealed:
            return read_brief(path)[0] != brief.model_copy(update={"follows": None})
        check_stored_brief(path, Opened(brief=brief, budget=Budget()))
        return False
    except (BadInput, CheckFailed):
        return True


def require_followable(workspace: Workspace, dive: DiveFolder) -> None:
    state = dive.state
    if state.hardening or state.round or not state.freeze:
        raise BadInput(f"{state.id} is a hardening or has frozen nothing, so there is nothing to follow up.")
    if dive.folder.parent != workspace.dives:
        raise BadInput(f"{state.id} is not among the dives of {workspace.root}, so it cannot be followed up here.")
    if (settings := workspace.settings_file(dive)) != workspace.settings_file():
        raise BadInput(f"{state.id} was run with --config {settings}. Name the settings for its follow-up too.")


def follow_up_brief(
    workspace: Workspace, dive: DiveFolder, file: Path | None, evidence: Sequence[str], rev: str | None
) -> Brief | Path:
    """The file itself, where nothing is added to it. `rev` is a commit or a range."""
    state = dive.state
    if file:
        brief = read_brief(file)[0]
        check_brief(workspace, file, brief)
    else:
        brief = state.brief
        trust.require(dive.folder / "brief.md", brief_permissions(workspace, brief))
    wanted = _widened(workspace, state, _moved_on(workspace, state, brief.evidence, rev), evidence)
    if file and wanted == brief.evidence and not is_inside(file, dive.folder):
        return file
    return brief.model_copy(update={"evidence": wanted})


def _moved_on(workspace: Workspace, state: DiveState, wanted: Evidence, rev: str | None) -> Evidence:
    commit, before = state.freeze and state.freeze.commit, state.brief.evidence
    if rev and ".." in rev:
        return wanted.model_copy(update={"diff": rev, "rev": None})
    if not (commit and commit.base and wanted.diff):
        return wanted.model_copy(update={"rev": rev}) if rev else wanted
    if (wanted.diff, wanted.rev, wanted.repo) != (before.diff, before.rev, before.repo):  # the edited brief says
        start = "".join(wanted.diff.rpartition("..")[:2]) or f"{wanted.diff}.."
        return wanted.model_copy(update={"diff": start + rev, "rev": None}) if rev else wanted
    repository = Repository(under(workspace.root, commit.folder))
    head = rev or (wanted.revision and _newer(repository, wanted.revision, commit.sha))
    return wanted.model_copy(update={"diff": commit.base[:12] + (f"..{head}" if head else ""), "rev": None})


def _newer(repository: Repository, named: str, frozen: str) -> str:
    """The brief's own head if that has moved, as a branch does, and else HEAD if that builds on it."""
    with suppress(BadInput):
        if repository.commit(named) != frozen:
            return named
    with suppress(BadInput):
        if repository.merge_base(frozen, repository.commit("HEAD")) == frozen:
            return "HEAD"
    return named


def _widened(workspace: Workspace, state: DiveState, wanted: Evidence, names: Sequence[str]) -> Evidence:
    if not names:
        return wanted
    more = named_evidence(workspace, names)
    added = {key: (*getattr(wanted, key), *getattr(more, key)) for key in ("paths", "files", "urls")}
    # A brief that named nothing got the repository, which a first document must not push out.
    repo = wanted.repo or (state.freeze.commit.folder if state.freeze and state.freeze.commit else None)
    return wanted.model_copy(update={key: tuple(dict.fromkeys(each)) for key, each in added.items()} | {"repo": repo})


def earlier_dive(workspace: Workspace, state: DiveState) -> DiveFolder:
    """By its whole id, and never by a path, since the journal may have come with a clone."""
    if not (folder := next((each for each in workspace.dive_folders() if each.name == state.follows), None)):
        raise BadInput(f"{state.follows} is no longer in {workspace.dives}.")
    return DiveFolder(folder, workspace.operator)


def hide_like_the_earlier(workspace: Workspace, dive: DiveFolder) -> None:
    """What follows a review is as private as the review."""
    if (earlier := _not_yet_told(workspace, dive)) and not keeping.is_kept(earlier.folder):
        keeping.hide(dive.folder)


def link_back(workspace: Workspace, dive: DiveFolder) -> None:
    """Tell the earlier dive of a follow-up that is frozen, and so will stay."""
    if earlier := _not_yet_told(workspace, dive):
        earlier.record(Followed(dive=dive.state.id, edits=tuple(edited_briefs(workspace, earlier).values())))


def _not_yet_told(workspace: Workspace, dive: DiveFolder) -> DiveFolder | None:
    if dive.state.follows and dive.folder.parent == workspace.dives:
        with suppress(BadInput):  # The map will say that it could not be compared.
            earlier = earlier_dive(workspace, dive.state)
            return None if any(each.dive == dive.state.id for each in earlier.state.followed) else earlier
    return None
