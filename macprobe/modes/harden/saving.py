"""Handing the document back as its file had it. Secrets come from that file, since the dive holds none.

Placeholders are compared without their numbers, which shift when a line is added to the file or moved in it.
"""

from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from macprobe.errors import BadInput, Remedy, worded
from macprobe.evidence.secrets import REDACTED, is_redacted, leads_to_secret_file, unnumbered
from macprobe.modes.harden.charter import as_seen
from macprobe.modes.harden.document import hardening_of
from macprobe.records.base import digest
from macprobe.records.encoding import Encoding
from macprobe.records.hardening import Hardening
from macprobe.records.headline import of_rulings
from macprobe.records.pending import open_tasks
from macprobe.records.text import clip
from macprobe.store.dive import Damaged, DiveFolder
from macprobe.store.files import is_inside, read_text, write_whole
from macprobe.store.workspace import Workspace

Secrets = dict[str, list[str]]
"""For each line as the seats saw it, the real lines, in order."""


class _Source(NamedTuple):
    """The operator's file, as it is now."""

    path: Path
    real: list[str]
    seen: list[str]
    edited: bool

    def encode(self, text: str) -> bytes:
        return Encoding.of(self.path.read_bytes()).encode(text, "\n".join(self.real))

    @property
    def secrets(self) -> Secrets:
        found: Secrets = {}
        for shown, real in zip(self.seen, self.real, strict=True):
            if REDACTED in shown:
                found.setdefault(shown, []).append(real)
        return {shown: real for shown, real in found.items() if set(real) != {shown}}


def source_file(workspace: Workspace, dive: DiveFolder) -> Path | None:
    file = hardening_of(dive).charter.file
    return workspace.root / file if file else None


def open_for_saving(workspace: Workspace, name: str) -> tuple[DiveFolder, list[str]]:
    """The text is all in the hardening's own journal, so a damaged round is only a note."""
    try:
        return workspace.open_any(name), []
    except Damaged as damage:
        note = f"A round does not open, so rulings made in the rounds could not be looked at. {damage}"
        return DiveFolder(damage.folder, workspace.operator, with_rounds=False), [note]


def save_document(workspace: Workspace, dive: DiveFolder, to: Path) -> list[str]:
    """Returns what the operator must know of the file."""
    path = source_file(workspace, dive)
    if path and path.is_file() and to.resolve() == path.resolve():
        return [*unapplied(dive), *_replace_source(dive, _read(dive, path))]
    return [*unapplied(dive), *_write_elsewhere(workspace, dive, _if_readable(dive, path), to)]


def unapplied(dive: DiveFolder) -> list[str]:
    tasks = [f"Task {task.id} is open: {clip(task.finding.needs, 300)}" for task in open_tasks(dive.state)]
    return [*(worded(f"{note}.", Remedy("resume", dive.state.id)) for note in of_rulings(dive.state)), *tasks]


def still_redacted(text: str, original: list[str] | None = None) -> list[str]:
    """A line that had the mark in the `original` lacks nothing."""
    own = set(original or ())
    lines = [str(number) for number, line in enumerate(text.split("\n"), 1) if is_redacted(line) and line not in own]
    where = f"line{'s' * (len(lines) > 1)} {clip(', '.join(lines), 80)}"
    return [f"{REDACTED} still stands on {where}, in place of a secret."] if lines else []


def _read(dive: DiveFolder, path: Path) -> _Source:
    seen = unnumbered(as_seen(real := read_text(path)))
    edited = seen != unnumbered(hardening_of(dive).charter.text) and not _receipt(dive, seen).exists()
    return _Source(path, real.split("\n"), seen.split("\n"), edited)


def _if_readable(dive: DiveFolder, path: Path | None) -> _Source | None:
    """A dive that came with a clone could name any file."""
    try:
        return _read(dive, path) if path and path.is_file() and not leads_to_secret_file(path) else None
    except BadInput:
        return None


def _write_elsewhere(workspace: Workspace, dive: DiveFolder, source: _Source | None, to: Path) -> list[str]:
    hardening = hardening_of(dive)
    in_a_dive = is_inside(to, dive.folder) or is_inside(to, workspace.dives)
    secrets = _placeable(hardening, source) if source and not in_a_dive else {}
    text = _restored(hardening, source, secrets) if source else unnumbered(hardening.text)
    missing = still_redacted(text, source.real if source else [])
    if missing and to.exists() and not is_redacted(read_text(to)):
        raise BadInput(f"The document has secrets redacted, and {to} may hold the real ones. Write to a new file.")
    write_whole(to, source.encode(text) if source else hardening.charter.encoding.encode(text, hardening.charter.text))
    if not (source and secrets):
        return missing
    to.chmod(source.path.stat().st_mode)
    return [f"It holds the secrets of {hardening.charter.file}.", *missing]


def _replace_source(dive: DiveFolder, source: _Source) -> list[str]:
    hardening, path = hardening_of(dive), source.path
    if source.edited:
        raise BadInput(f"{path} was edited after the hardening began. Write the result elsewhere, and merge the two.")
    if (secrets := _placeable(hardening, source)) != source.secrets:
        raise BadInput("A change touches a line that holds a secret, which could be lost. Write the result elsewhere.")
    text, mode = _restored(hardening, source, secrets), path.stat().st_mode
    write_whole(_receipt(dive, unnumbered(as_seen(text))), "")
    write_whole(path.resolve(), source.encode(text))
    path.chmod(mode)
    return still_redacted(text, source.real)


def _receipt(dive: DiveFolder, text: str) -> Path:
    return dive.raw / "saved" / digest(text)[:20]


def _placeable(hardening: Hardening, source: _Source) -> Secrets:
    """Secrets that redact alike can only be told apart by their order, so nobody may have touched it."""
    counts, first = Counter(_lines(hardening.text)), _lines(hardening.charter.text)
    touched = any(
        is_redacted(version.before[change.start : change.end] + change.new)
        for version in hardening.versions
        for number, change in enumerate(version.revision.changes)
        if number not in version.rejected
    )

    def fits(shown: str, real: list[str]) -> bool:
        if counts[shown] != len(real) or (source.edited and first.count(shown) != len(real)):
            return False
        reordered = source.edited and _stretch(first, shown) != _stretch(source.seen, shown)
        return len(set(real)) == 1 or not (touched or reordered)

    return {shown: real for shown, real in source.secrets.items() if fits(shown, real)}


def _lines(text: str) -> list[str]:
    return unnumbered(text).split("\n")


def _stretch(lines: list[str], shown: str) -> list[str]:
    """From the line before it first stands, to where it last does."""
    places = [place for place, line in enumerate(lines) if line == shown]
    return lines[max(places[0] - 1, 0) : places[-1] + 1] if places else []


def _restored(hardening: Hardening, source: _Source, secrets: Secrets) -> str:
    """Lines that no change touched also get back their form feeds and the like."""
    lines, unplaced = _lines(hardening.text), {shown: iter(real) for shown, real in secrets.items()}
    for old, new, size in SequenceMatcher(None, source.seen, lines).get_matching_blocks():
        for step in (step for step in range(size) if REDACTED not in source.seen[old + step]):
            lines[new + step] = source.real[old + step]
    return "\n".join(next(unplaced[line]) if line in unplaced else line for line in lines)
