"""From a brief's file to a new dive."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from macprobe.errors import BadFile, BadInput, Remedy
from macprobe.evidence.repository import Repository
from macprobe.evidence.secrets import redact
from macprobe.formats.brief import brief_markdown, parse_brief
from macprobe.formats.doctrine import tenets_in
from macprobe.formats.proposal import read_proposal
from macprobe.method.brief.offers import accept
from macprobe.method.brief.options import DiveOptions
from macprobe.records.brief import Brief
from macprobe.records.follow_up import BriefFile
from macprobe.records.journal import Called
from macprobe.records.seat import MAX_PANEL
from macprobe.store import approval, trust
from macprobe.store.dive import MARKER, DiveFolder, brief_seal
from macprobe.store.files import is_inside, read_text, write_whole
from macprobe.store.permissions import brief_permissions, dive_permissions, outside_permissions, step_permissions
from macprobe.store.places import from_root, under
from macprobe.store.settings import asked_by
from macprobe.store.tab import Tab
from macprobe.store.workspace import Workspace


def read_brief(path: Path) -> tuple[Brief, str]:
    """The brief and its text, with any secret that was pasted into it taken out."""
    text = read_text(path)
    try:
        written = parse_brief(text, str(path))  # first, so that a password in a URL is refused and not just hidden
    except BadFile:
        if read_proposal(text, str(path)).is_recognised:
            remedy = Remedy("start_brief", file=str(path))
            raise BadInput(f"{path}: it reads as an ADR or RFC, not as a brief.", remedy) from None
        raise
    text = redact(text)
    brief = parse_brief(text, str(path))
    if [walk.steps for walk in brief.evidence.walks] != [walk.steps for walk in written.evidence.walks]:
        raise BadFile(path, 'a step holds a secret. Put it in an environment variable: fill "Token" with $TOKEN.')
    return brief, text


def save_brief(workspace: Workspace, brief: Brief) -> Path:
    """Keep a brief that the operator has just written, and so trusts."""
    path = workspace.new_brief_path(brief.title)
    write_whole(path, brief_markdown(brief))
    trust.grant(path, brief_permissions(workspace, read_brief(path)[0]))
    return path


def trust_file(workspace: Workspace, path: Path) -> list[str]:
    """Trust a settings file, a brief, or the brief in a dive's folder. Returns what it may now do."""
    if _is_settings(path):
        allowed = asked_by(path, workspace.base)
        if not workspace.base:
            approval.forget(workspace.root)
    else:
        allowed = _asked_by_brief(workspace, path)
    trust.grant(path, allowed)
    return allowed


def in_full(workspace: Workspace, refusal: trust.Untrusted) -> trust.Untrusted:
    """A step is refused for what it needs, but `trust_file` allows all that the brief asks for."""
    path = refusal.file
    if _is_settings(path) or refusal.remedy != Remedy("trust", file=str(path)):
        return refusal
    rest = (line for line in _asked_by_brief(workspace, path) if not trust.allows(path, line))
    return trust.Untrusted(path, list(dict.fromkeys([*refusal.permissions, *rest])))


def _is_settings(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def _asked_by_brief(workspace: Workspace, path: Path) -> list[str]:
    if (path.parent / MARKER).is_file():
        return dive_permissions(workspace, workspace.open_any(str(path.parent)).state)
    return brief_permissions(workspace, read_brief(path)[0])


def check_brief(workspace: Workspace, path: Path, brief: Brief) -> None:
    seats = workspace.settings().seats
    if strangers := [name for name in brief.seats if name not in seats]:
        raise BadFile(path, f'the settings have no seat "{strangers[0]}". They have: {", ".join(seats)}.')
    if len(set(brief.seats)) > MAX_PANEL:
        raise BadFile(path, f"at most {MAX_PANEL} seats can sit.")
    _refuse_missing(workspace, path, brief)
    # Naming a site is what briefs are for. It needs trust only where someone else may have written the brief.
    crawls = bool(brief.evidence.urls or brief.evidence.login)
    shared = crawls and any(Repository(file.parent).shares(file) for file in (path.absolute(), path.resolve()))
    always = [*outside_permissions(workspace, brief.evidence), *step_permissions(brief.evidence)]
    trust.require(path, brief_permissions(workspace, brief) if shared else always)
    _refuse_empty_doctrine(workspace, path, brief)


def _refuse_missing(workspace: Workspace, path: Path, brief: Brief) -> None:
    evidence = brief.evidence
    needed = [("doctrine", name) for name in evidence.doctrine] + [("login", evidence.login)]
    for key, name in needed:
        if name and not under(workspace.root, name).exists():
            raise BadFile(path, f'{key} "{name}": there is no such file in {workspace.root}')


def _refuse_empty_doctrine(workspace: Workspace, path: Path, brief: Brief) -> None:
    """Said now, and not at the gate, when the seats have been paid."""
    for name in brief.evidence.doctrine:
        if not tenets_in(read_text(under(workspace.root, name)), name):
            raise BadFile(path, f'doctrine "{name}" has no list item, table row or paragraph to audit against.')


def dive_from_file(workspace: Workspace, path: Path, options: DiveOptions, parent: Path | None = None) -> DiveFolder:
    brief, text = read_brief(path)
    if options.lessons:
        brief = accept(workspace, brief, options.lessons)
        text = brief_markdown(brief)
    check_brief(workspace, path, brief)
    trust.grant(path, brief_permissions(workspace, brief))
    tab = Tab(workspace, path)
    is_kept = is_inside(path, workspace.root) and not (path.parent / MARKER).exists()
    source = [BriefFile(path=from_root(workspace.root, str(path)), seal=brief_seal(read_text(path)))] if is_kept else []
    owed = tab.owed()
    dive = options.open(workspace, brief, text, parent, *source, *(Called(call=call) for call in owed))
    tab.charge(owed, dive.folder)
    return dive


def dive_from_typed(workspace: Workspace, brief: Brief, options: DiveOptions, parent: Path | None = None) -> DiveFolder:
    with typed_brief(workspace, brief) as path:
        return dive_from_file(workspace, path, options, parent)


@contextmanager
def typed_brief(workspace: Workspace, brief: Brief) -> Iterator[Path]:
    """A file for a brief that the operator typed, and so trusts. The dive keeps its own copy."""
    if not (brief.question.strip() and any(line.strip() for line in brief.anti_brief)):
        raise BadInput("The question, and what it is not about, must both say something.")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "brief.md")
        path.write_text(brief_markdown(brief), encoding="utf-8")
        trust.grant(path, brief_permissions(workspace, brief))
        try:
            yield path
        except BadFile as error:  # the operator never saw this file
            raise (BadInput(error.problem) if error.file == str(path) else error) from None
