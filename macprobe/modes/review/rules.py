"""The change under review does not choose how it is reviewed."""

from macprobe.errors import BadInput
from macprobe.evidence.repository import Repository
from macprobe.records.review import ReviewOf
from macprobe.store.base import Base
from macprobe.store.settings import FILE_NAME, programs_in
from macprobe.store.workspace import Workspace


def governed(workspace: Workspace, change: ReviewOf, rules_from: str | None) -> tuple[Workspace, ReviewOf]:
    """The workspace as the base has it, and the change with a list of the edits that are therefore not used."""
    commit = Repository(workspace.root).commit(rules_from) if rules_from else change.base
    _refuse_a_root_of_its_own(Base(workspace.root, commit))
    pinned, root = workspace.at(commit), workspace.root
    programs = [path for layer in pinned.layers().values() for path in programs_in(layer)]
    guidelines = [root / name for name in _guideline_files(pinned)]
    rules = [root / FILE_NAME, root / "skills", root / "dives", *guidelines, *programs]
    edited = Base(root, change.base).edited(None if change.uncommitted else change.head, rules)
    # A dive counts once, however many of its files there are.
    names = ("/".join(name.split("/")[:2]) if name.startswith("dives/") else name for name in edited)
    unused = tuple(name for name in dict.fromkeys(names) if root / name != workspace.config)
    return pinned, change.model_copy(update={"rules_from": commit if rules_from else None, "unused": unused})


def _guideline_files(workspace: Workspace) -> list[str]:
    standing = workspace.settings().review
    return [name for name in (standing.guidelines_file, standing.anti_brief_file) if name]


def _refuse_a_root_of_its_own(base: Base) -> None:
    """A macprobe.toml marks a workspace, so one added to a subfolder would hide the settings above it."""
    marker = base.root / FILE_NAME
    if marker.exists() and not (base.root / ".git").exists() and not base.locate(marker).exists():
        raise BadInput(f"The change adds {marker}, which its own review cannot use. Review it from the folder above.")
