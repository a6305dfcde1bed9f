"""The brief of a quick dive, from one command line."""

import re
from collections.abc import Sequence

from macprobe.errors import BadInput
from macprobe.evidence.repository import Repository
from macprobe.records.brief import Brief, Evidence
from macprobe.records.text import clip, one_line
from macprobe.store.places import from_root, under
from macprobe.store.workspace import Workspace

_YES_OR_NO = re.compile(r"(?:should|shall|is|are|can|could|do|does|will|would|must|has|have)\b(?!.*\bor\b)", re.I)


def quick_brief(
    workspace: Workspace, question: str, anti_brief: Sequence[str], options: Sequence[str], names: Sequence[str]
) -> Brief:
    question = one_line(question)
    return Brief(
        title=clip(question, 80),
        question=question,
        options=tuple(options) or (("Yes", "No") if _YES_OR_NO.match(question) else ()),
        anti_brief=tuple(anti_brief),
        evidence=named_evidence(workspace, names),
    )


def named_evidence(workspace: Workspace, names: Sequence[str]) -> Evidence:
    """A path that git does not track is frozen as a document."""
    urls = tuple(name for name in names if "://" in name)
    if missing := [name for name in names if name not in urls and not under(workspace.root, name).exists()]:
        raise BadInput(f"{missing[0]}: there is no such file or folder.")
    paths = [from_root(workspace.root, name) for name in names if name not in urls]
    repository = Repository(workspace.root)
    tracked = tuple(path for path in paths if repository.tracks(workspace.root / path))
    return Evidence(paths=tracked, files=tuple(path for path in paths if path not in tracked), urls=urls)
