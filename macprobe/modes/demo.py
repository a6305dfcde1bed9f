"""The bundled brief, about a real decision in macprobe's own code."""

from pathlib import Path

from macprobe.evidence.repository import Repository
from macprobe.formats.brief import brief_markdown
from macprobe.method.brief.opening import read_brief
from macprobe.records.brief import Evidence
from macprobe.store import places
from macprobe.store.files import write_whole
from macprobe.store.workspace import Workspace

BRIEF = "journal-or-sqlite"


def demo_brief(workspace: Workspace) -> Path:
    """Outside macprobe's own repository, the brief and the code it names are copied into the workspace."""
    bundled = places.bundled("briefs") / f"{BRIEF}.md"
    if workspace.root == places.PACKAGE.parent.resolve() and not Repository(workspace.root).problem():
        return bundled
    path = workspace.briefs / f"{BRIEF}.md"
    if not path.exists():
        brief, _ = read_brief(bundled)
        copies = {f"briefs/{BRIEF}/{source}": places.PACKAGE.parent / source for source in brief.evidence.paths}
        for copy, original in copies.items():
            if not (workspace.root / copy).exists():
                write_whole(workspace.root / copy, original.read_bytes())
        write_whole(path, brief_markdown(brief.model_copy(update={"evidence": Evidence(files=tuple(copies))})))
    return path
