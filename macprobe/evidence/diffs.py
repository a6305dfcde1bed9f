"""Freezing a diff: a source for each changed file, or the reason why it has none."""

from collections.abc import Iterable, Mapping

from macprobe.errors import BadInput
from macprobe.evidence.admission import OWN, SUBMODULE, content_refusal, is_converted, omission, own_files, refusal
from macprobe.evidence.importer import FileImporter
from macprobe.evidence.patches import changed_paths, patches_between
from macprobe.evidence.snapshot import Snapshot
from macprobe.evidence.withheld import COPY, HIDDEN, Withheld
from macprobe.records.freeze import DIFF_PREFIX, Change, Freeze, Omitted, Unshown

MAX_CHANGED_FILES = 2_000

NO_LINES = "a document or image, which has no diff"
RENAMED = "renamed from or to a file that is not shown"
INVISIBLE = "no line of its text differs as seats read it"


class Unfetched(Exception):
    """A partial clone lacks a side of a changed file."""


class Diff:
    def __init__(self, old: Snapshot, new: Snapshot, importer: FileImporter) -> None:
        self._old, self._new, self._importer = old, new, importer
        self._changed = changed_paths(old, new)
        self._own = own_files(old.paths | new.paths, ())
        if len(self._changed - self._own.keys()) > MAX_CHANGED_FILES:
            raise BadInput(f"the diff changes more than {MAX_CHANGED_FILES:,} files. Name closer revisions.")
        if any(state.is_unfetched(path) for state in (old, new) for path in self._changed):
            raise Unfetched
        self._refused_before = old.refusals(self._changed & old.paths)
        self._patches = patches_between(old, new, self._changed)

    def withhold_renamed(self) -> dict[str, str]:
        """The new names of withheld files, however much they were edited on the way."""
        renames = (patch.paths for patch in self._patches if len(patch.paths) == 2)
        names = [now for was, now in renames if self._refused_before.get(was) in HIDDEN]
        for content in filter(None, map(self._new.read, names)):
            self._importer.withheld.remember(content, COPY)
        return dict.fromkeys(names, COPY)

    def freeze(self, omitted: Iterable[Omitted]) -> Freeze:
        reasons = self._reasons({item.path: item.reason for item in omitted})
        shown = sorted((patch.paths[-1], patch.noted) for patch in self._patches if patch.paths[-1] not in reasons)
        stored = tuple(self._importer.raw.keep_text(DIFF_PREFIX + path, "diff", text) for path, text in shown)
        listed = tuple(
            unshown(self._new, path, self._change(path), why, self._importer.withheld)
            for path, why in sorted(reasons.items())
        )
        return Freeze(stored=stored, named=tuple(item.source for item in stored), unshown=listed)

    def _reasons(self, omitted: Mapping[str, str]) -> dict[str, str]:
        """Why each changed file that gets no diff gets none."""
        found = {path: (omitted.get(path), self._refused_before.get(path)) for path in self._changed}
        reasons = {path: why for path, sides in found.items() if (why := _graver(*sides) or self._refusal(path))}
        for paths in (patch.paths for patch in self._patches if reasons.keys() & patch.paths):
            partner = COPY if any(reasons.get(path) in HIDDEN for path in paths) else RENAMED
            reasons |= {path: partner for path in paths if path not in reasons}
        compared = {path for patch in self._patches for path in patch.paths}
        reasons |= {path: INVISIBLE for path in self._changed - compared - reasons.keys() if self._differs(path)}
        return reasons | dict.fromkeys(self._new.moved_submodules, SUBMODULE)

    def _refusal(self, path: str) -> str | None:
        if path in self._own:
            return OWN
        content = self._new.read(path) if path in self._new.paths else b""
        reason = refusal(path, 0) or content_refusal(path, content, may_be_export=False)
        return reason or (NO_LINES if is_converted(path) else None)

    def _differs(self, path: str) -> bool:
        """An uncommitted edit can undo a commit."""
        in_both = path in self._old.paths and path in self._new.paths
        return not in_both or self._old.read(path) != self._new.read(path)

    def _change(self, path: str) -> Change:
        return "added" if path not in self._old.paths else "changed" if path in self._new.paths else "deleted"


def unshown(state: Snapshot, path: str, change: Change, reason: str, withheld: Withheld) -> Unshown:
    reason = withheld.on_disk(state.folder / path) or reason
    return Unshown(path=omission(path, reason).path, change=change, reason=reason, withheld=reason in HIDDEN)


def _graver(now: str | None, before: str | None) -> str | None:
    return before if before in HIDDEN and now not in HIDDEN else now or before
