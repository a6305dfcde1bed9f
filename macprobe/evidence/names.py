"""Which source a name means, allowing for how people and models write one. A name that fits two means neither."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from posixpath import normpath
from string import punctuation
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote, unquote

from macprobe.records.freeze import DIFF_PREFIX, Picture, Stored
from macprobe.records.passage import Span
from macprobe.records.text import slug

MAX_PATH_CHARS = 4_096
EXTRAS = "macprobe-evidence"
"""The subfolder of an export for sources that are not files of the repository."""

_LINK = re.compile(r"\[.*\]\((\S+)\)")
_ADDRESS = re.compile(r"https?://[^\s\]`>\"]+?(?=[,:)]?(?:[\s\]`>\"]|$))")
_LINES = re.compile(
    r"(?::\s?L?|\#L|\(|,?\s\(?(?:lines?\s|L))(\d{1,9})(?:[:C]\d+)?(?:\s?[-–]\s?L?(\d{1,9})(?:[:C]\d+)?)?"
    r"(?:,\s?\d[\d-]*)*[:)]?$",
    re.IGNORECASE,
)
_DETAIL = re.compile(r"(?:#[^/]*|::?[A-Za-z_][\w.:\[\]()-]*|,? (?:p\.|page) ?\d+|,? \([^()]*\)|[.,;:])$", re.IGNORECASE)
_LAST_PATH = re.compile(r"[\w -]+:? (\S+)")  # as in "pytest tests/test_orders.py"
_ABSOLUTE = re.compile(r"(?:[A-Za-z]:|~)?/")
_GIT_SIDES = ("a", "b", "i", "w", "c")
_EXPORT_FOLDERS = ("tree", "evidence")
_IN_PROSE = re.compile(r"`([^`\n]+)`|((?:[^\W\u0e00-\U0010ffff]|[./\\@+~-]|\[[\w.-]+\]|\([\w.-]+\)(?=/))+)")


class Meant(NamedTuple):
    source: str
    lines: Span | None = None
    """As the name gave them, such as "pay.py:3"."""
    remark: str = ""
    """What the name says besides, such as "(phone)"."""
    exported: str | None = None
    """The file of an export that it names. Its lines are then that file's."""


class Names:
    def __init__(self, sources: Collection[str], renamed: Mapping[str, str], exported: Mapping[str, str], top: str):
        """`renamed` and `exported` give other names for sources. `top` is the name of the workspace's folder."""
        self._sources, self._exported, self._tops = sources, exported, (top, *_EXPORT_FOLDERS)
        changed = {source.removeprefix(DIFF_PREFIX): source for source in sources if source.startswith(DIFF_PREFIX)}
        files = {source: source for source in sources if not source.startswith(DIFF_PREFIX)}
        self._paths = {**exported, **renamed, **changed, **files}

    def resolve(self, name: str) -> Meant | None:
        if name in self._sources:
            return Meant(name)
        written = " ".join(name.replace("`", "").split()).replace("\\", "/")
        if of_diff := written.lower().startswith(DIFF_PREFIX):
            written = written[len(DIFF_PREFIX) :].strip()
        for spelling, lines in _spellings(written):
            if path := self._path(spelling):
                source = self._paths[path]
                source = DIFF_PREFIX + source if of_diff and DIFF_PREFIX + source in self._sources else source
                remark = written.replace(spelling, "", 1)
                exported = path in self._exported and path != source
                return Meant(source, lines, remark, path if exported else None)
        return None

    def named_in(self, prose: str) -> tuple[str, ...]:
        """The frozen files and folders that some prose spells out."""
        words = (word for code, bare in _IN_PROSE.findall(prose) for word in _words(code, bare))
        return tuple(dict.fromkeys(filter(None, map(self._present, words))))

    def _present(self, word: str) -> str | None:
        if "/" in word and (folder := word.removeprefix("./").rstrip("/")) in self._folders:
            return f"{folder}/"
        # Letter case counts, and a plain word is a path only in full or with a capital, as in "Dockerfile".
        like_a_path = "." in word or "/" in word or not word.islower()
        path = word if word in self._paths else like_a_path and self._path(word, any_case=False)
        return path if path and self._paths[path] == path else None

    def _path(self, name: str, *, any_case: bool = True) -> str | None:
        if "://" in name and not name.startswith("file://"):
            addresses = (name, f"{name}/", name.rstrip("/"), quote(name, safe=punctuation))
            return next((address for address in addresses if address in self._paths), None)
        if name in self._paths:
            return name
        path = normpath(unquote(name.removeprefix("file://")))
        if path.endswith("/") or len(path) > MAX_PATH_CHARS:
            return None
        alike = self._by_last_part.get(_folded(path).rpartition("/")[2], [])
        for fold in (_composed, _folded) if any_case else (_composed,):
            for tail in map(fold, self._without_roots(path)):
                if found := [each for each in alike if fold(each) == tail]:
                    return _only(found)
        tails = [_composed(f"/{tail}") for tail in (path.lstrip("/"), _without_side(path))]
        return _only([each for each in alike if _composed(each).endswith(tuple(tails))])

    def _without_roots(self, path: str) -> Iterator[str]:
        """The path, then what is left of it below each folder that could be the top of the evidence."""
        yield path
        parts = path.split("/")
        if not _ABSOLUTE.match(path):
            yield "/".join(parts[1:]) if parts[0] in (*_GIT_SIDES, *self._tops) else path
            return
        # A path into an export says where the top is. Elsewhere it is no folder of the evidence's own.
        tops = [at for at, part in enumerate(parts) if part in self._tops]
        for at in tops or range(len(parts)):
            if tops or parts[at] not in self._folder_names or parts[at + 1 : at + 2] == [parts[at]]:
                yield "/".join(parts[at + 1 :])

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self._paths:
            paths.setdefault(_folded(path.rpartition("/")[2]), []).append(path)
        return paths

    @cached_property
    def _folders(self) -> set[str]:
        parents = {path.rpartition("/")[0] for path in self._sources if ":" not in path}
        return {parent[:at] for parent in parents - {""} for at, char in enumerate(f"{parent}/") if char == "/"}

    @cached_property
    def _folder_names(self) -> set[str]:
        return {folder.rpartition("/")[2] for folder in self._folders}


def exported_name(item: Stored) -> str:
    """Where a stored source is written. A tracked file keeps its name."""
    if item.kind == "page":
        address = slug(item.source.split("://", 1)[-1])
        return f"{EXTRAS}/pages/{address}-{hashlib.sha256(item.source.encode()).hexdigest()[:8]}.txt"
    if item.kind == "diff":
        return f"{EXTRAS}/diffs/{item.source.removeprefix(DIFF_PREFIX)}.diff"
    if item.picture:
        return item.source if item.source.lower().endswith(".png") else f"{item.source}.png"
    return f"{item.source}.txt" if item.original else item.source


def exported_picture(picture: Picture) -> str:
    """Where a picture in a document is written."""
    return f"{picture.source}.{slug(picture.label)}.png"


def _spellings(name: str) -> Iterator[tuple[str, Span | None]]:
    """The name with ever less around it, and the lines that were taken off it."""
    link, address = _LINK.fullmatch(name), _ADDRESS.search(name)  # as in "screenshot of http://localhost/ (phone)"
    yield name, None
    name, lines = link[1] if link else address[0] if address else name, None
    for _ in range(8):
        yield name, lines
        if name[:1] + name[-1:] in ('""', "''", "<>", "[]", "()", "**", "“”"):
            name = name[1:-1]
        elif name.startswith("HEAD:"):
            name = name.removeprefix("HEAD:")
        elif place := _LINES.search(name):
            name, lines = name[: place.start()], (int(place[1]), int(place[2] or place[1]))
        elif detail := _DETAIL.search(name):
            name = name[: detail.start()]
        elif last := _LAST_PATH.fullmatch(name):
            name = last[1]
        elif name.startswith("@"):
            name = name[1:]
        else:
            return


def _words(code: str, bare: str) -> list[str]:
    words = [code, *(word for _, word in _IN_PROSE.findall(code))] if code else [bare]
    return [word.replace("\\", "/").rstrip(".") for word in words]


def _without_side(path: str) -> str:
    side, _, rest = path.partition("/")
    return rest if rest and side in _GIT_SIDES else path


def _only(paths: list[str]) -> str | None:
    return paths[0] if len(paths) == 1 else None


def _composed(path: str) -> str:
    return normalize("NFC", path)


def _folded(path: str) -> str:
    return _composed(path).casefold()
