"""What has become of dives since they were decided."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from macprobe.evidence.changes import changed_under
from macprobe.records.ground import Watch
from macprobe.store.summary import Summary

Moved = dict[str, dict[str, list[str]]]
"""By dive, and then by the row that was ruled on, why its ground has moved."""


def moved_ground(root: Path, summaries: Sequence[Summary]) -> Moved:
    """It asks git what has changed, and runs no check. A superseded decision is not watched."""
    standing = (each for each in summaries if not each.get("superseded_by"))
    watched = [(each["dive"], Watch.model_validate(watch)) for each in standing for watch in each.get("watches", ())]
    moved: Moved = {}
    for (dive, watch), changed in zip(watched, changed_under(root, [watch for _, watch in watched]), strict=True):
        if reasons := watch.reasons(date.today(), changed):
            moved.setdefault(dive, {})[watch.row] = reasons
    return moved


def moved_lines(rulings: dict[str, list[str]]) -> list[str]:
    return [f"Ruling on {row}: {'; '.join(reasons)}" for row, reasons in rulings.items()]
