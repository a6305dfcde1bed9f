"""What was done to a review on this machine. A journal cannot say so: the change under review may rewrite it."""

from collections.abc import Iterable
from pathlib import Path

from macprobe.records.base import digest
from macprobe.records.map.row import Row
from macprobe.store import trust
from macprobe.store.dive import DiveFolder


def witness_opening(folder: Path, subject: str, work: str) -> None:
    """`work` is the seal of the uncommitted work."""
    trust.grant(folder / "journal.jsonl", [f"Opened for {subject}", f"Opened on {work}"])


def was_opened_on(folder: Path, work: str) -> bool:
    return trust.allows(folder / "journal.jsonl", f"Opened on {work}")


def was_opened_here(folder: Path, subject: str) -> bool:
    return trust.allows(folder / "journal.jsonl", f"Opened for {subject}")


def witness_calls(dive: DiveFolder, row_ids: Iterable[str]) -> None:
    if dive.state.review:
        rows = dive.state.map.rows
        trust.grant(dive.folder / "journal.jsonl", [_calls(rows[key]) for key in row_ids if key in rows])


def was_called_here(dive: DiveFolder, row: Row) -> bool:
    return trust.allows(dive.folder / "journal.jsonl", _calls(row))


def _calls(row: Row) -> str:
    return "Called " + digest(row.model_dump(mode="json", include={"id", "text", "ruling", "overrule", "sorting"}))
