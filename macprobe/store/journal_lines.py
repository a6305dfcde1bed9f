"""What a journal's lines say. They are a set: their order in the file, and any repeats, mean nothing."""

import json
import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from macprobe.records.base import digest, explain
from macprobe.records.journal import Entry, Opened
from macprobe.records.text import plain

_MARKER = re.compile(rb"(<{7,}|={7,}|>{7,}|\|{7,})( |$)")
_START = b'{"at": "'
_END = re.compile(rb'"hash": "([0-9a-f]{16})"}')
_END_BYTES = 27
_MOST_VAIN_SEARCHES = 20
_RESTORE = "Restore the file from git."
UPGRADE_OR_RESTORE = "If a newer macprobe wrote it, upgrade. Otherwise restore the file from git."


def id_of(entry: Entry) -> str:
    return _hash(entry.model_dump(mode="json", exclude={"id"}))


def line_of(entry: Entry) -> bytes:
    return json.dumps(entry.model_dump(mode="json", exclude={"id"}) | {"hash": entry.id}, ensure_ascii=False).encode()


def stated_id(line: bytes) -> str | None:
    end = _END.fullmatch(line.rstrip()[-_END_BYTES:])
    return end[1].decode() if end else None


def is_format_1(line: bytes) -> bool:
    """It names no parents."""
    return not line.rpartition(b', "hash": ')[0].endswith(b"]")


def is_torn(line: bytes) -> bool:
    """The start of a line whose writing was cut short, so that it was never recorded. A power cut may leave zeros."""
    line = line.strip(b"\0 \t\r")
    return _START.startswith(line[: len(_START)]) and not _END.search(line) and not _is_json(line)


@dataclass
class Reading:
    entries: list[Entry] = field(default_factory=list)
    """In the order of replay."""
    problems: list[tuple[int, str]] = field(default_factory=list)
    """Each with its line's number."""
    torn: list[int] = field(default_factory=list)
    markers: list[int] = field(default_factory=list)
    parsed: dict[bytes, Entry] = field(default_factory=dict)
    numbers: dict[str, int] = field(default_factory=dict)
    """Where each id first stands. That of a damaged line too, so that the lines after it are not blamed."""


def read(content: bytes, parsed: Mapping[bytes, Entry]) -> Reading:
    """`parsed` is from an earlier reading, whose lines need no second check."""
    return _Reader(content, parsed).read()


class _Unsound(Exception):
    pass


class _Reader:
    def __init__(self, content: bytes, parsed: Mapping[bytes, Entry]) -> None:
        self._lines = [line.strip() for line in content.removeprefix(BOM_UTF8).split(b"\n")]
        self._earlier = parsed
        self._found = Reading()
        self._previous = ""
        self._vain_searches = 0

    def read(self) -> Reading:
        found = self._found
        for number, line in enumerate(self._lines, 1):
            if _MARKER.match(line):
                found.markers.append(number)
            elif line and is_torn(line):
                found.torn.append(number)
            elif line:
                self._take(number, line)
        entries = {entry.id: entry for entry in found.parsed.values()}
        found.entries = _in_order(entries)
        self._check_links(entries.values())
        found.problems.sort()
        return found

    def _take(self, number: int, line: bytes) -> None:
        try:
            entry = self._found.parsed.get(line) or self._earlier.get(line) or self._parse(line)
            self._found.parsed[line], self._previous = entry, entry.id
        except _Unsound as problem:
            self._found.problems.append((number, str(problem)))
            self._previous = stated_id(line) or self._previous
        self._found.numbers.setdefault(self._previous, number)

    def _parse(self, line: bytes) -> Entry:
        try:
            data = json.loads(line)
            stated = data.pop("hash")
            if "after" not in data:
                data["after"] = self._format_1_parent(data, stated)
            elif stated != _hash(data):
                raise _Unsound(f"it was changed. {_RESTORE}")
            return Entry.model_validate(data | {"id": stated})
        except ValidationError as error:
            raise _Unsound(f"{_unreadable(error)}. {UPGRADE_OR_RESTORE}") from None
        except (ValueError, KeyError, AttributeError, TypeError, RecursionError):
            raise _Unsound(f"it is not a journal entry. {_RESTORE}") from None

    def _format_1_parent(self, data: dict[str, Any], stated: str) -> list[str]:
        """Such a line names no parent, but its hash covers that of one. It is the line before, until a merge."""
        if _hash([self._previous, data]) == stated:
            return [self._previous] if self._previous else []
        if self._vain_searches < _MOST_VAIN_SEARCHES:  # by then the file is damaged, whatever else is found
            for parent in ("", *self._format_1_ids):
                if _hash([parent, data]) == stated:
                    return [parent] if parent else []
        self._vain_searches += 1
        raise _Unsound(f"it was changed, or the entry before it is not here. {_RESTORE}")

    @cached_property
    def _format_1_ids(self) -> list[str]:
        return [key for line in reversed(self._lines) if (key := stated_id(line)) and is_format_1(line)]

    def _check_links(self, entries: Iterable[Entry]) -> None:
        first = None
        for entry in entries:
            if absent := [parent for parent in entry.after if parent not in self._found.numbers]:
                self._blame(
                    entry,
                    f"{entry.by} made this entry after another ({absent[0]}), which is not here. If it came by a "
                    "cherry-pick or a stash, merge the branch that it came from, or take the line out. "
                    "Otherwise a line was removed: restore the file from git.",
                )
            elif not (entry.after or _opens_a_round(entry)) and (first := first or entry) is not entry:
                self._blame(
                    entry,
                    f"a second dive, opened by {entry.by}, begins here. Two dives of one name were merged. "
                    "Undo the merge, and rename one of them first.",
                )

    def _blame(self, entry: Entry, cause: str) -> None:
        self._found.problems.append((self._found.numbers[entry.id], cause))


def _unreadable(error: ValidationError) -> str:
    """For a kind that it does not know, pydantic would list all that it does."""
    if (problem := error.errors()[0])["type"] == "union_tag_invalid":
        return f'it is a "{plain(problem["ctx"]["tag"])}" entry, which this macprobe does not know'
    return explain(error)


def _in_order(entries: Mapping[str, Entry]) -> list[Entry]:
    """By the longest path from the first entry, and then by id.

    So parents come first, no clock has a say, and two entries keep their order whatever else is merged in.
    """
    children = defaultdict(list)
    waiting = dict.fromkeys(entries, 0)
    for entry in entries.values():
        for parent in entry.after:
            if parent in entries:
                children[parent].append(entry.id)
                waiting[entry.id] += 1
    ordered: list[Entry] = []
    ready = [key for key, parents in waiting.items() if not parents]
    while ready:
        level, ready = sorted(ready), []
        for key in level:
            ordered.append(entries[key])
            for child in children[key]:
                waiting[child] -= 1
                if not waiting[child]:
                    ready.append(child)
    return ordered


def _opens_a_round(entry: Entry) -> bool:
    """Two clones may each begin the same round of a hardening."""
    return isinstance(entry.what, Opened) and entry.what.round > 0


def _hash(data: object) -> str:
    return digest(data)[:16]


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True
