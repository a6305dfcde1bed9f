"""How git merges a dive. `union` is built in, so this travels with a clone and needs no set-up."""

from pathlib import Path

from macprobe.store.files import text_on_disk, write_whole

ATTRIBUTES = ".gitattributes"
_SEALED = ("freeze.json", "packets/*.json")
_VIEWS = ("summary.json", "README.md", "map.md", "plan.md", "document.md", "packets/*.md")
_COMPARISON = ("comparison.json", "comparison.md")
_JOINED = ("journal.jsonl", *_SEALED, *_VIEWS, *_COMPARISON, "edited/*")


def write_attributes(folder: Path) -> None:
    """Lines of the team's own are kept, and come last so that they win."""
    path = folder / ATTRIBUTES
    present = text_on_disk(path).splitlines()
    if missing := [rule for name in _JOINED if (rule := f"/{name} merge=union") not in present]:
        write_whole(path, "\n".join([*missing, *present]) + "\n")
