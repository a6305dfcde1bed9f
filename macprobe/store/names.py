"""Finding a dive by the name that it was given."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from macprobe.errors import BadInput, MacprobeError
from macprobe.records.review import pull_subject
from macprobe.records.shelving import folded
from macprobe.records.text import clip
from macprobe.store.dive import DiveFolder
from macprobe.store.summary import kept_summary
from macprobe.store.witness import was_opened_here

_LISTED = 5


def given_name(folder: Path) -> str | None:
    with suppress(MacprobeError, OSError):
        if b'"renamed"' not in (folder / "journal.jsonl").read_bytes():  # few are, and this is the quickest way to tell
            return None
        if summary := kept_summary(folder):
            return summary["title"] if summary["renamed_from"] else None
        return DiveFolder(folder, "").state.shelving.name
    return None


def one_named(typed: str, folders: Sequence[Path]) -> Path | None:
    """By its whole id, else by its whole new name, else by a part of either, else by the branch that it reviews."""
    if whole := next((each for each in folders if each.name == typed), None):
        return whole
    names: Mapping[Path, str] = {each: folded(name) for each in folders if (name := given_name(each))}
    wanted = folded(typed)
    fits = [each for each, name in names.items() if name == wanted] or [
        each for each in folders if typed and (typed in each.name or wanted in names.get(each, ""))
    ]
    if len(fits) != 1 and (review := _newest_review(typed, folders)):
        return review
    if len(fits) > 1:
        listed = "".join(f"\n  {_described(folder)}" for folder in sorted(fits, reverse=True)[:_LISTED])
        more = f"\n  and {len(fits) - _LISTED:,} more" * (len(fits) > _LISTED)
        raise BadInput(f'"{typed}" fits several dives:{listed}{more}')
    return fits[0] if fits else None


def _newest_review(typed: str, folders: Sequence[Path]) -> Path | None:
    """Of a branch or a pull request. One that came through git may have been written by the change itself."""
    subject = pull_subject(typed) if typed.isdecimal() else typed
    reviews = [DiveFolder(each, "") for each in folders if was_opened_here(each, subject)]
    followed = {each.state.follows for each in reviews}  # several may have been opened in one second
    newest = max(reviews, key=lambda each: (each.state.opened, each.state.id not in followed), default=None)
    return newest.folder if newest else None


def _described(folder: Path) -> str:
    if not (summary := kept_summary(folder)):
        return folder.name
    verdict = summary["answer"]["verdict"] if summary["answer"] else ""
    return f"{folder.name}  {clip(summary['title'], 40)}  {clip(verdict, 60)}".rstrip()
