"""What a brief or a dive makes macprobe do beyond the workspace. Each line is something for the operator to trust."""

from pathlib import Path

from macprobe.records.brief import Brief, Evidence
from macprobe.records.dive import DiveState
from macprobe.records.review import rules_permissions
from macprobe.records.settings import SEARCH_PERMISSION
from macprobe.store.files import is_inside
from macprobe.store.places import under
from macprobe.store.workspace import Workspace


def brief_permissions(workspace: Workspace, brief: Brief) -> list[str]:
    evidence = brief.evidence
    crawls = [f"Crawl {url} and show it to the seats" for url in evidence.urls]
    crawls += [f"Follow links to {line} at {url}" for url in evidence.urls for line in evidence.follow]
    crawls += step_permissions(evidence)
    return list(dict.fromkeys([*outside_permissions(workspace, evidence), *crawls, *_logins(workspace, evidence)]))


def step_permissions(evidence: Evidence) -> list[str]:
    """One line holds a whole walk, since what a step does depends on those before it, and on who is signed in."""
    who = f", signed in by {evidence.login}," if evidence.login else ""
    lines = []
    for walk in (walk for walk in evidence.walks if walk.steps):
        secrets = dict.fromkeys(f"${step.variable}" for step in walk.steps if step.variable)
        sends = f". This gives the site {', '.join(secrets)} from your environment" if secrets else ""
        lines.append(f"Act{who} on {walk}{sends}")
    return lines


def dive_permissions(workspace: Workspace, state: DiveState) -> list[str]:
    frozen = Evidence(repo=state.freeze.commit.folder if state.freeze and state.freeze.commit else None)
    verdicts = [row.verdict for row in state.draft.rows.values() if row.verdict] if state.draft else []
    lines = [
        *brief_permissions(workspace, state.brief),
        *outside_permissions(workspace, frozen),
        *state.budget.permissions(),
        *(rules_permissions(state.rules_commit) if state.rules_commit else ()),
        *(check_permission(claim.check.command) for claim in state.statements.values() if claim.check),
        *(check_permission(verdict.acceptance) for verdict in verdicts if verdict.acceptance),
        *(
            check_permission(item.check)
            for item in state.work
            if item.check and (item.drafted_by or item.id in state.items)
        ),
    ]
    return list(dict.fromkeys(lines)) + [SEARCH_PERMISSION] * bool(state.search)


def check_permission(command: str) -> str:
    """Sealing a packet on this machine grants it for the packet's checks."""
    return f"Run in the sandbox: {command!r}"


def outside_permissions(workspace: Workspace, evidence: Evidence) -> list[str]:
    def outside(*names: str | None) -> list[Path]:
        places = (under(workspace.root, name).resolve() for name in names if name)
        return [place for place in places if not is_inside(place, workspace.root)]

    repository = outside(evidence.repo)

    def elsewhere(*names: str) -> list[Path]:
        return [place for place in outside(*names) if not any(is_inside(place, folder) for folder in repository)]

    purposes = {
        "and show it to the seats": [*repository, *elsewhere(*evidence.files, *evidence.paths)],
        "as doctrine": outside(*evidence.doctrine, evidence.audits),
        "to withhold its copies": elsewhere(*evidence.withheld),
    }
    lines = [f"Read {place}, outside the workspace, {why}" for why, places in purposes.items() for place in places]
    return lines + (_logins(workspace, evidence) if outside(evidence.login) else [])


def _logins(workspace: Workspace, evidence: Evidence) -> list[str]:
    sites = ", ".join(evidence.urls) or "no site"
    return [f"Use the login in {under(workspace.root, evidence.login).resolve()} at {sites}"] if evidence.login else []
