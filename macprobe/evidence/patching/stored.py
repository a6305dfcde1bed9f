"""Patches in raw/builds, each under its hash."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from macprobe.errors import CheckFailed
from macprobe.records.patch import FileChange
from macprobe.store.files import write_whole

_FORM = TypeAdapter(list[FileChange], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))


def keep_patch(raw: Path, changes: Iterable[FileChange]) -> str:
    content = _FORM.dump_json(sorted(changes, key=lambda change: change.path))
    sha256 = hashlib.sha256(content).hexdigest()
    write_whole(_file(raw, sha256), content)
    return sha256


def has_patch(raw: Path, sha256: str) -> bool:
    return _file(raw, sha256).is_file()


def read_patch(raw: Path, sha256: str) -> list[FileChange]:
    if not (file := _file(raw, sha256)).is_file():
        raise CheckFailed("The patch is not on this machine. Build the item again, or copy the dive's raw/builds.")
    if hashlib.sha256(content := file.read_bytes()).hexdigest() != sha256:
        raise CheckFailed(f"{file} was changed after it was built. Build the item again.")
    return _FORM.validate_json(content)


def _file(raw: Path, sha256: str) -> Path:
    return raw / "builds" / f"{sha256}.json"
