"""Files that never change once the journal holds their hash: the freeze, and each packet.

Each is one line of JSON. Where two clones wrote the same file, git keeps both lines, and a seal picks out its own.
"""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from macprobe.errors import CheckFailed
from macprobe.records.base import Record, digest, explain
from macprobe.store.files import write_whole

Sealed = TypeVar("Sealed", bound=Record)


def write_sealed(path: Path, record: Record) -> str:
    """Returns its seal."""
    data = record.model_dump(mode="json")
    write_whole(path, json.dumps(data, ensure_ascii=False) + "\n")
    return digest(data)


def unseal(kind: type[Sealed], path: Path, seal: str) -> Sealed:
    try:
        return kind.model_validate(by_seal(path)[seal])
    except ValidationError as error:
        raise CheckFailed(f"{path}: {explain(error)}.") from None
    except KeyError:
        raise changed(path) from None


def by_seal(path: Path) -> dict[str, object]:
    try:
        return {digest(data): data for data in _documents(path.read_bytes())}
    except FileNotFoundError:
        raise CheckFailed(f"{path}: this sealed file is missing. Restore it from git.") from None
    except (ValueError, RecursionError):
        raise changed(path) from None


def changed(path: Path) -> CheckFailed:
    return CheckFailed(f"{path}: it was changed after it was sealed. Restore it from git.")


def _documents(content: bytes) -> list[object]:
    try:
        return [json.loads(content)]  # format 1 spread it over many lines
    except json.JSONDecodeError:
        return [json.loads(line) for line in content.splitlines() if line.strip()]
