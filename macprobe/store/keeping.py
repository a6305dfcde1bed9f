"""Whether git sees a dive. A review is hidden from it until the operator keeps it."""

from pathlib import Path

from macprobe.store.dive import IGNORE_ALL, IGNORE_RAW
from macprobe.store.files import write_whole


def is_kept(folder: Path) -> bool:
    rules = folder / ".gitignore"
    return not (rules.is_file() and rules.read_bytes().split() == IGNORE_ALL.encode().split())


def keep(folder: Path) -> None:
    if not is_kept(folder):
        write_whole(folder / ".gitignore", IGNORE_RAW)


def hide(folder: Path) -> None:
    write_whole(folder / ".gitignore", IGNORE_ALL)
