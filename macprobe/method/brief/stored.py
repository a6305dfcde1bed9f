"""Checking a dive's brief.md. The journal's brief is the truth, however the file would be read today."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from macprobe.errors import BadInput, CheckFailed
from macprobe.formats.brief import brief_markdown, parse_brief
from macprobe.formats.markdown import without_comments
from macprobe.records.brief import Brief
from macprobe.records.journal import Opened
from macprobe.records.text import plain
from macprobe.store.dive import brief_seal
from macprobe.store.files import read_text

# Format 1 stored the remarks around a list as context, under a label that is not in the file.
_FORMAT_1_LABEL = re.compile(r"^(?:Options|Cruxes|Anti-brief|Seats|Kind), in addition: ")


def check_stored_brief(path: Path, opened: Opened) -> list[str]:
    """Raises CheckFailed if it was changed. Returns a note if it could be checked only in part."""
    text = read_text(path)
    if opened.brief_seal == brief_seal(text) or text == brief_markdown(opened.brief):
        return []
    with suppress(BadInput):
        if parse_brief(text, str(path)) == opened.brief:
            return []
    if opened.brief_seal or not _holds_every_word(text, opened.brief):
        raise CheckFailed(f"{path}: it is not the brief that the seats were given. Restore it from git.")
    return [
        f"{path}: it holds all that the seats were given, but no longer reads as the same brief. "
        "It has no seal, so lines may have been added. The dive uses the journal's copy."
    ]


def _holds_every_word(text: str, brief: Brief) -> bool:
    """Whether each piece of the brief has its words in the file, in order. Links and comments can split a word."""
    readings = [_words(each) for each in (text, unquote(text), without_comments(text))]
    return all(any(_in_order(_words(piece), iter(words)) for words in readings) for piece in _pieces(brief))


def _in_order(wanted: list[str], words: Iterator[str]) -> bool:
    return all(word in words for word in wanted)


def _pieces(brief: Brief) -> Iterator[str]:
    yield from (*brief.options, *brief.cruxes, *brief.anti_brief, *brief.seats, *brief.question.splitlines())
    yield from (_FORMAT_1_LABEL.sub("", line) for line in brief.context.splitlines())
    yield brief.title if brief.has_own_title else ""
    yield "" if brief.kind == "general" else brief.kind
    for held in brief.evidence.model_dump(exclude_defaults=True).values():
        yield from held if isinstance(held, tuple) else [str(held)]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(text.replace("\r", "\n")).lower())
