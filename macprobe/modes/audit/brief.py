"""The brief of a post-ship audit. It tells the seats where to look, and nothing of what was meant to be there."""

from collections.abc import Sequence
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.method.brief.opening import check_brief, read_brief, save_brief
from macprobe.modes.audit.sites import as_shipped
from macprobe.records.brief import Brief
from macprobe.store import trust
from macprobe.store.permissions import brief_permissions
from macprobe.store.places import from_root, under
from macprobe.store.workspace import Workspace

QUESTION = "This has shipped. As it stands in the evidence, what is wrong, risky or missing?"
OPTIONS = ("Stop: nothing needs to change", "Something needs to change")


def audit_brief(workspace: Workspace, origin: str, doctrine: Sequence[str], withheld: Sequence[str]) -> Path:
    """`origin` is an earlier dive or a brief. The audit's own brief is saved under briefs/."""
    if (path := under(workspace.root, origin)).is_file():
        brief, _ = read_brief(path)
        check_brief(workspace, path, brief)
        if brief.is_audit and not (doctrine or withheld):
            return path
    else:
        brief = _after(workspace, origin)
    evidence = brief.evidence
    added = {
        "doctrine": (*evidence.doctrine, *(_written(workspace.root, name) for name in doctrine)),
        "withheld": (*evidence.withheld, *(_written(workspace.root, name) for name in withheld)),
    }
    return save_brief(
        workspace, brief.model_copy(update={"evidence": evidence.model_copy(update=added), "kind": "audit"})
    )


def _written(root: Path, name: str) -> str:
    return from_root(root, name) if under(root, name).exists() else name


def _after(workspace: Workspace, name: str) -> Brief:
    dive = workspace.open_dive(name)
    earlier = dive.state.brief
    if not dive.state.draft:
        raise BadInput(f"{dive.state.id} has no map yet, so there is nothing to audit against.")
    trust.require(dive.folder / "brief.md", brief_permissions(workspace, earlier))

    def still_there(names: Sequence[str]) -> tuple[str, ...]:
        bases = (workspace.root, under(workspace.root, earlier.evidence.repo or "."))
        return tuple(name for name in names if any(under(base, name).exists() for base in bases))

    # A dive's documents are its proposals and plans. Where they are all it had, they are what shipped.
    wanted = as_shipped(dive.state)
    had_code = bool(dive.state.freeze and dive.state.freeze.commit)
    documents_only = not (had_code or wanted.paths or wanted.urls)
    evidence = wanted.model_validate(
        wanted.model_dump(include={"repo", "urls", "follow", "login", "pages", "depth", "walks", "dark"})
        | {
            "repo": wanted.repo or ("." if had_code else None),
            "paths": still_there(wanted.paths),
            "files": still_there(wanted.files) if documents_only else (),
            "withheld": still_there((*wanted.withheld, *(() if documents_only else wanted.files))),
            "doctrine": still_there(wanted.doctrine),
            "audits": wanted.audits or dive.state.id,
        }
    )
    return Brief(
        title="Post-ship audit", question=QUESTION, options=OPTIONS, anti_brief=earlier.anti_brief, evidence=evidence
    )
