"""A folder of numbered decision records. Its files say which dive has which number, so every clone reads the same."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from macprobe.errors import BadInput
from macprobe.records.decoding import decode
from macprobe.records.text import one_line, plain, slug
from macprobe.store.checksums import is_untouched, same_content, with_checksum
from macprobe.store.files import text_on_disk, write_whole

INDEX = "index.md"
USUAL_FOLDERS = ("docs/decisions", "docs/adr", "doc/adr")
_NUMBERED = re.compile(r"(?:adr[-_ ]?)?(?!\d{4}-\d\d-\d\d)(\d{1,5})[-_. ]", re.IGNORECASE)
_DIVE = re.compile(r"^macprobe-dive: ['\"]?(.+?)['\"]? *$", re.MULTILINE)
_GIVEN = re.compile(r"^<!-- macprobe-dive (\S+) (\d{4,5}-[\w-]+\.md) -->", re.MULTILINE)
_TITLE = re.compile(r"^# (.+)|^(.+)\n=+$", re.MULTILINE)
_FRONT = re.compile(r"\n*---\n.*?\n---\n", re.DOTALL)
_STATUS = re.compile(
    r"^(?:[-*] )?\**status\**:[ *'\"]*([^*'\"\n]+)|^(?:#+ )?Status:?\n[-*\s]*(\w+)", re.MULTILINE | re.IGNORECASE
)


class LogLine(NamedTuple):
    number: int
    file: str
    title: str
    status: str


def number_of(file: str) -> int:
    found = _NUMBERED.match(file)
    return int(found[1]) if found else -1


class LogFolder:
    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise BadInput(f"{folder} is not a folder.")
        self.folder = folder
        self.written: list[str] = []
        self.edited: list[str] = []
        """Out of date, and left as somebody wrote them."""
        marked = [(found[1], file) for file, text in self._texts().items() if (found := _DIVE.search(text))]
        self.files: dict[str, str] = dict(_GIVEN.findall(text_on_disk(folder / INDEX))) | dict(reversed(marked))
        """By dive. The index remembers them too, so the number of a file that was removed is not given again."""
        self._marked = marked
        self._last = max([0, *map(number_of, [*self.files.values(), *(each.name for each in folder.glob("*"))])])

    def give_number(self, dive: str, title: str) -> None:
        if dive not in self.files:
            self._last += 1
            self.files[dive] = f"{self._last:04}-{slug(title)}.md"

    def write(self, file: str, text: str, *, force: bool) -> None:
        path = self.folder / file
        if same_content(old := text_on_disk(path), text):
            return
        if path.exists() and not (force or is_untouched(old)):
            self.edited.append(file)
        else:
            write_whole(path, with_checksum(text))
            self.written.append(file)

    def lines(self) -> list[LogLine]:
        """Of every record, whoever wrote it."""
        return [_line(file, text) for file, text in self._texts().items()]

    def clashes(self) -> list[list[str]]:
        """Files with one number, or of one dive. Two clones exported before they merged."""
        files = list(self._texts())
        numbers, dives = Counter(map(number_of, files)), Counter(dive for dive, _ in self._marked)
        return [
            *([file for file in files if number_of(file) == number] for number, n in numbers.items() if n > 1),
            *([file for each, file in self._marked if each == dive] for dive, n in dives.items() if n > 1),
        ]

    def _texts(self) -> dict[str, str]:
        files = sorted((number_of(each.name), each.name, each) for each in self.folder.glob("*.[Mm][Dd]"))
        return {
            file: decode(path.read_bytes()).lines_ended_alike
            for number, file, path in files
            if number >= 0 and path.is_file()
        }


def _line(file: str, text: str) -> LogLine:
    text = "\n".join(map(one_line, plain(text).split("\n")))
    front = _FRONT.match(text)
    title, status = _TITLE.search(text, front.end() if front else 0), _STATUS.search(text)
    return LogLine(number_of(file), file, _found(title) or file, _found(status))


def _found(match: re.Match[str] | None) -> str:
    return match[1] or match[2] if match else ""
