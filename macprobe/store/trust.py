"""What the operator has allowed a file to do. It is kept outside every workspace, where a clone cannot put it."""

from collections.abc import Iterable
from pathlib import Path

from macprobe.errors import BadInput, Remedy
from macprobe.records.base import digest
from macprobe.store import places


class Untrusted(BadInput):
    def __init__(self, file: Path, permissions: list[str], remedy: Remedy | None = None) -> None:
        self.file, self.permissions = file, permissions
        asks = "".join(f"\n  - {line}" for line in permissions)
        super().__init__(
            f"{file} is not trusted yet. It asks to:{asks}\nNothing was sent.",
            remedy or Remedy("trust", file=str(file)),
        )


def grant(file: Path, permissions: Iterable[str]) -> None:
    for line, token in _tokens(file, permissions):
        token.parent.mkdir(parents=True, exist_ok=True)
        token.write_text(f"{file}\n{line}\n", encoding="utf-8")


def allows(file: Path, line: str) -> bool:
    return not _refused(file, [line])


def require(file: Path, permissions: Iterable[str], remedy: Remedy | None = None) -> None:
    """Each line is trusted by itself, so a changed destination is asked about again and a new comment is not."""
    if refused := _refused(file, permissions):
        raise Untrusted(file, refused, remedy)


def _refused(file: Path, permissions: Iterable[str]) -> list[str]:
    return [line for line, token in _tokens(file, permissions) if not token.exists()]


def _tokens(file: Path, permissions: Iterable[str]) -> list[tuple[str, Path]]:
    # The folder is resolved and the file is not: a link to a trusted file is not that file.
    name, folder = str(file.parent.resolve() / file.name), places.state_home() / "trusted"
    return [(line, folder / digest([name, line])) for line in permissions]
