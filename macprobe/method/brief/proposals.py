"""Starting a brief from an ADR or RFC, without letting its conclusion reach a reviewer."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from macprobe.evidence.listing import tracked
from macprobe.evidence.repository import Repository
from macprobe.evidence.secrets import redact
from macprobe.formats.proposal import Proposal, read_proposal
from macprobe.records.base import digest
from macprobe.records.brief import Brief, Evidence
from macprobe.records.text import one_line
from macprobe.store.files import is_inside, text_on_disk, write_whole
from macprobe.store.places import from_root
from macprobe.store.workspace import Workspace

_DOCUMENTS = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc")
_TELLING_CHARS = 60
"""A shorter paragraph could be in another document by chance."""


@dataclass(frozen=True)
class Source:
    """The document that a brief starts from."""

    text: str
    proposal: Proposal
    file: str
    """Its place in the workspace. One that came from elsewhere is given a place, so that copies can be known."""
    quoting: tuple[str, ...]
    """The other documents that repeat its conclusion, and any index beside it that names it."""

    def keep(self, workspace: Workspace) -> None:
        if not (path := workspace.root / self.file).exists():
            write_whole(path, self.text)

    def brief(self, workspace: Workspace, *, withhold: bool = True) -> Brief:
        repo = None if Repository(workspace.root).problem() else "."
        read = self.proposal
        return Brief(
            title="",
            question=read.question,
            context=read.context,
            options=read.options,
            anti_brief=read.non_goals,
            evidence=Evidence(withheld=(self.file, *self.quoting))
            if withhold
            else Evidence(repo=repo, files=(self.file,)),
        )


def source_of(workspace: Workspace, text: str, path: Path | None = None) -> Source | None:
    """None if the text is not such a document."""
    if not read_proposal(text, str(path or "The document")).is_recognised:
        return None
    text = redact(text)
    proposal, root = read_proposal(text, "The document"), workspace.root
    if not (path and is_inside(path, root)):
        path = workspace.briefs / "sources" / f"{digest(text)[:8]}.md"
    file = from_root(root, path.resolve())
    return Source(text, proposal, file, tuple(_quoting(root, proposal, file)))


def _quoting(root: Path, proposal: Proposal, file: str) -> Iterator[str]:
    """A freeze knows a whole copy by itself, but not the file from which a part was pasted."""
    telling = max((one_line(each) for each in proposal.conclusion[:3]), key=len, default="")
    for name in tracked(root):
        if name != file and name.lower().endswith(_DOCUMENTS) and is_inside(root / name, root):
            text = one_line(text_on_disk(root / name))
            lists_it = Path(name).parent == Path(file).parent and f"{Path(file).name})" in text
            if lists_it or (len(telling) >= _TELLING_CHARS and telling in text):
                yield name
