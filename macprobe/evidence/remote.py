"""The repository as a server has it."""

import re
from collections.abc import Sequence
from pathlib import Path

from git import Git, GitCommandError

from macprobe.errors import MacprobeError
from macprobe.evidence.repository import Repository
from macprobe.evidence.secrets import redact
from macprobe.records.text import clip

_PATIENCE_SECONDS = 600
_OBJECTS_ONLY = ("--no-tags", "--no-write-fetch-head", "--refmap=", "--no-recurse-submodules", "--no-auto-gc")


def fetch_commits(folder: Path, url: str, commits: Sequence[str], credential_helper: str) -> None:
    """Only objects are written: no ref, no index and no file of the tree."""
    if not (missing := [sha for sha in commits if not Repository(folder).has(sha)]):
        return
    git = Git(folder)
    source = _remote_for(git, url) or url
    try:
        git(c=f"credential.helper={credential_helper}").fetch(
            "--quiet", *_OBJECTS_ONLY, "--", source, *missing, kill_after_timeout=_PATIENCE_SECONDS
        )
    except GitCommandError as error:
        said = str(error.stderr).strip().removeprefix("stderr: ")
        raise MacprobeError(f"git could not fetch {missing[0][:7]} from {source}: {clip(redact(said), 300)}") from None


def path_from_top(folder: Path, commit: str, path: str) -> str | None:
    """A server names files from the top of the repository, and the folder may lie below. None for no file there."""
    listed = Git(folder).ls_tree("-z", "--full-name", "--name-only", commit, "--", f"./{path}", with_exceptions=False)
    return str(listed).partition("\0")[0] or None


def _remote_for(git: Git, url: str) -> str | None:
    """The operator's own remote for that repository, since they may reach it by SSH alone."""
    lines = git.config("--get-regexp", r"^remote\..*\.url$", with_exceptions=False).splitlines()
    remotes = (line.partition(" ") for line in lines)
    same = (key for key, _, address in remotes if _identity(address) == _identity(url))
    return next((key.removeprefix("remote.").removesuffix(".url") for key in same), None)


def _identity(url: str) -> list[str]:
    """Its host, owner and name."""
    return re.split("[/:@]", url.lower().rstrip("/").removesuffix(".git"))[-3:]
