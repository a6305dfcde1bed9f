"""One seat's way into the freeze: what it is shown, what it looks up, and the record of both."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from pydantic import Field

from macprobe.errors import BadInput
from macprobe.evidence.contents import contents, entries_of
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.hunks import patch_span
from macprobe.evidence.passages import around
from macprobe.evidence.relevance import Selection, most_relevant
from macprobe.records.freeze import DIFF_PREFIX, covers
from macprobe.records.packet import Written
from macprobe.records.passage import Passage, Span, line_label
from macprobe.records.sealed import Reading
from macprobe.records.text import counted

RESULT_CHARS = 16_000
LISTED = 200
MATCHES = 60
MATCH_CHARS = 240
UNASKED_CHARS = 24_000
UNASKED_CHARS_BESIDE_CITED = 3_000
FLOOR, FLOOR_WITH_TOOLS = 0.15, 0.35


class ListEvidence(Written):
    """List the files and folders in a folder of the frozen evidence."""

    folder: str = Field(".", description='A folder, or "." for the top.')


class SearchEvidence(Written):
    """Find the lines of the frozen evidence that hold some text, in any letter case."""

    text: str = Field(min_length=2, max_length=200, pattern=r"^[^\n\x00]*$", description="Exact text, not a pattern.")
    folder: str = Field(".", description="Search only this folder or file.")
    page: int = Field(1, ge=1, le=1_000)


class ReadEvidence(Written):
    """Read lines of one source in the frozen evidence, about 400 at a time."""

    source: str
    first_line: int = 1
    last_line: int | None = None
    first_character: int = Field(1, ge=1, description="Where to go on in a line that was cut.")


TOOLS: dict[str, type[Written]] = {
    "list_evidence": ListEvidence,
    "search_evidence": SearchEvidence,
    "read_evidence": ReadEvidence,
}


class Reader:
    """Tool arguments are only ever compared with the names in the freeze, so none can leave it."""

    def __init__(self, evidence: FrozenEvidence, *, has_tools: bool) -> None:
        self._evidence, self.has_tools = evidence, has_tools
        self._seen: defaultdict[str, set[int]] = defaultdict(set)

    def opening(self, subject: str, chars: int, cited: Sequence[Passage] = ()) -> list[Passage]:
        """The cited places, the diff and the brief's named sources, then the most relevant of the rest."""
        evidence, chosen = self._evidence, Selection(self._evidence, chars)
        chosen.add_each(around(evidence, cited))
        if self.has_tools and chosen.passages:
            chosen.room = min(chosen.room, UNASKED_CHARS_BESIDE_CITED)
            if sum(evidence.sizes[source] for source in evidence.named) > chosen.room:
                return self.show(chosen.passages)
        chosen.add_asked_for(subject, or_parts=not self.has_tools)
        if self.has_tools:
            chosen.room = 0 if evidence.named else min(chosen.room, UNASKED_CHARS)
        if chosen.room > 500:
            chosen.add_functions(self._unasked(subject, chosen.room), or_parts=not self.has_tools)
        return self.show(chosen.passages)

    def _unasked(self, subject: str, room: int) -> list[Passage]:
        """All the rest if it fits. Otherwise weak matches are left out, and more of them for a seat that can search."""
        evidence, named = self._evidence, set(self._evidence.named)
        rest = [source for source in evidence.sizes if source not in named]
        if sum(evidence.sizes[source] for source in rest) <= room:
            return most_relevant(evidence, rest, subject)
        return most_relevant(evidence, rest, subject, FLOOR_WITH_TOOLS if self.has_tools else FLOOR)

    def show(self, passages: Iterable[Passage]) -> list[Passage]:
        passages = list(passages)
        for passage in passages:
            self._seen[passage.source].update(range(passage.first, passage.last + 1))
        return passages

    @property
    def saw_everything(self) -> bool:
        return all(map(self._saw_all_of, self._evidence.sizes))

    def contents(self) -> str:
        """A way into what has not been shown, and nothing if all of it has."""
        evidence = self._evidence
        if self.saw_everything:
            return ""
        shown = [source.removeprefix(DIFF_PREFIX) for source, seen in self._seen.items() for _ in seen]
        return contents(evidence.sizes, shown, [diff for diff in evidence.diffs if not self._saw_all_of(diff)])

    def _saw_all_of(self, source: str) -> bool:
        """A file's lines may have been seen in its diff."""
        evidence, diff = self._evidence, DIFF_PREFIX + source
        in_diff = (evidence.numbers(diff)[place - 1] for place in self._seen.get(diff, ()))
        seen = {*self._seen.get(source, ()), *(number for number in in_diff if number > 0)}
        return not evidence.sizes[source] or (bool(seen) and len(seen) >= len(evidence.lines(source)))

    def use(self, tool: str, arguments: dict[str, Any]) -> str:
        match TOOLS[tool].model_validate(arguments):
            case ListEvidence(folder=folder):
                return self._list(_folder(folder))
            case SearchEvidence(text=text, folder=folder, page=page):
                return self._search(text, _folder(folder), page)
            case ReadEvidence(source=source, first_line=first, last_line=last, first_character=start):
                return self._read(source, first, last, start)
        raise AssertionError(tool)

    def reading(self) -> Reading:
        evidence = self._evidence
        read = [self._was_read(source) for source, seen in sorted(self._seen.items()) if seen]
        # With nothing named and no tools, the seat should have seen everything.
        expected = evidence.named or ([] if self.has_tools else list(evidence.sizes))
        short = [source for source in expected if not self._saw_all_of(source)]
        more = [f"and {counted(len(short) - LISTED, 'more source')}"] if len(short) > LISTED else []
        return Reading(read=tuple(read), cut=(*short[:LISTED], *more))

    def _was_read(self, source: str) -> str:
        if not (numbers := self._evidence.numbers(source)):
            return f"{source}:{_ranges(self._seen[source])}"
        seen = {numbers[place - 1] for place in self._seen[source]}
        ranges = _ranges({number for number in seen if number > 0} or {-number for number in seen if number})
        return source.removeprefix(DIFF_PREFIX) + f":{ranges}" * bool(ranges) + " (diff)"

    def _list(self, folder: str) -> str:
        prefix = "" if folder == "." else f"{folder}/"
        if not (entries := entries_of(prefix, self._evidence.sizes)):
            raise BadInput(f'the freeze has no folder "{folder}"')
        lines = [prefix + name + f" ({counted(files, 'file')})" * bool(files) for name, files in entries]
        return "\n".join(lines[:LISTED]) + (f"\n[{len(lines) - LISTED:,} more; search instead]" * (len(lines) > LISTED))

    def _search(self, text: str, folder: str, page: int) -> str:
        """The answer depends on redacted lines alone, or guesses at a secret could be tried against it."""

        def is_inside(source: str) -> bool:
            return covers(folder, source) or covers(folder, source.removeprefix(DIFF_PREFIX))

        if folder != "." and not any(map(is_inside, self._evidence.sizes)):
            raise BadInput(f'the freeze has no folder or file "{folder}"')
        sources = filter(is_inside, self._evidence.containing([text]))
        hits = (hit for source in sources for hit in self._hits(source, text.casefold()))
        found = list(islice(hits, (page - 1) * MATCHES, page * MATCHES + 1))
        more = f"\n[There are more. Narrow the search, or ask for page {page + 1}.]" * (len(found) > MATCHES)
        return "\n".join(found[:MATCHES]) + more or ("No match." if page == 1 else "No more matches.")

    def _hits(self, source: str, text: str) -> Iterator[str]:
        whole = self._evidence.passage(source, 1, len(self._evidence.lines(source)))
        for number, line in whole.rows:
            # A diff's other lines are found in the file.
            if (number < 0 or not whole.numbers) and (at := line.casefold().find(text)) >= 0:
                yield f"{whole.path}:{line_label(number)}| {_near(line, at)}"

    def _read(self, name: str, first: int, last: int | None, start: int) -> str:
        if not (source := self._evidence.resolve(name)):
            raise BadInput(f'the freeze has no source "{name}"')
        length, numbers = len(self._evidence.lines(source)), self._evidence.numbers(source)
        span = _in_patch(numbers, first, last, whole=start == 1) if numbers else (first, max(last or length, 0))
        asked = self._evidence.passage(source, *span)
        if not asked.lines:
            raise BadInput(f"{source} " + ("changes no such lines" if numbers else f"has {counted(length, 'line')}"))
        if start > 1 or len(asked.lines[0]) > RESULT_CHARS:
            return _part_of_line(asked, start)
        (passage,) = self.show([self._evidence.passage(source, asked.first, _last_within(asked, RESULT_CHARS))])
        following = next((number for number, _ in asked.rows[len(passage.lines) :] if number), None)
        cut = f"\n[Cut here. Go on with first_line {following}.]" * bool(following)
        heading = f"{passage.path}, diff of lines {passage.extent}" if numbers else None
        return f"{heading or f'{source}, lines {passage.extent} of {length}'}\n{passage.numbered}{cut}"


def _in_patch(numbers: Sequence[int], first: int, last: int | None, *, whole: bool) -> Span:
    """A seat asks in the file's numbers. Where a read was cut at a removed line, it was told minus that line's."""
    span = patch_span(numbers, first, last or sys.maxsize) or (1, 0)
    end = span[1] if last else len(numbers)
    if first < 0 and first in numbers:
        return numbers.index(first) + 1, max(end, numbers.index(first) + 1)
    if first <= 1 and whole:
        return 1, end
    return (span[0], end) if span[1] else span


def _near(line: str, at: int) -> str:
    start = 0 if at < MATCH_CHARS // 2 or len(line) <= MATCH_CHARS else at - MATCH_CHARS // 4
    end = start + MATCH_CHARS
    return f"[from character {start + 1}] " * bool(start) + line[start:end] + "…" * (end < len(line))


def _part_of_line(passage: Passage, start: int) -> str:
    line, end = passage.lines[0], start - 1 + RESULT_CHARS
    label = line_label(passage.rows[0][0])
    heading = f"{passage.path}, line {label}, from character {start} of {len(line)}"
    cut = f"\n[Cut here. Go on with first_character {end + 1}.]" * (end < len(line))
    return f"{heading}\n{label}| {line[start - 1 : end]}{cut}"


def _folder(name: str) -> str:
    return name.strip().removeprefix("./").strip("/") or "."


def _last_within(passage: Passage, chars: int) -> int:
    for count, line in enumerate(passage.lines):
        if (chars := chars - len(line) - 7) < 0:
            return passage.first + max(count, 1) - 1
    return passage.last


def _ranges(numbers: set[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" for run in runs)
