"""Reading what people wrote, and writing so that a kill leaves the old file or the new one."""

import errno
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from macprobe.errors import BadFile, MacprobeError, Remedy
from macprobe.records.decoding import decode, is_binary

MAX_BYTES = 5_000_000


class DiskFull(MacprobeError):
    pass


@contextmanager
def needing_room(path: Path) -> Iterator[None]:
    """A write that fails for lack of room names no file by itself."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise DiskFull(
            f"{path}: {error.strerror}. Nothing that was recorded is lost.", Remedy("make_room", file=str(path))
        ) from None


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadFile(path, f"it is larger than {MAX_BYTES // 1_000_000} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise BadFile(path, f"{error.strerror}.") from None
    if is_binary(content):
        raise BadFile(path, "it is not a text file. Save it as plain text.")
    return decode(content).lines_ended_alike


def text_on_disk(path: Path) -> str:
    """For comparing with what macprobe would write. A file that is not there is empty."""
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""


def write_whole(path: Path, content: str | bytes, mode: int | None = None) -> None:
    with needing_room(path):
        _replace(path, content.encode() if isinstance(content, str) else content, mode)


def _replace(path: Path, content: bytes, mode: int | None) -> None:
    make_folder(path.parent)
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with partial.open("xb") as file:
            if mode is not None:
                partial.chmod(mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
        sync_folder(path.parent)
    finally:
        partial.unlink(missing_ok=True)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """Else a power cut could keep a journal entry and lose the name of the file that it seals."""
    with suppress(OSError):  # some file systems cannot sync a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_json(path: Path, data: object) -> None:
    write_whole(path, json.dumps(data, indent=2, ensure_ascii=False) + "\n")


def file_stamp(file: str | Path) -> str:
    """It changes whenever the file does, and is empty where there is none."""
    try:
        seen = os.stat(file)  # noqa: PTH116
    except OSError:
        return ""
    return f"{seen.st_ino} {seen.st_size} {seen.st_mtime_ns} {seen.st_ctime_ns};"


def is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())
