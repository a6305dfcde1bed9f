"""Which of a screenshot's elements some words mean, allowing for how models write a role and a name."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import dropwhile
from typing import NamedTuple

from macprobe.records.freeze import Box
from macprobe.records.text import clip

NAME_CHARS = 60
LISTED = 6
# The roles on a line look alike in a picture. The other words are what people call them.
_ALIKE = (
    "button link tab menuitem btn",
    "textbox searchbox spinbutton combobox listbox input field textarea select dropdown",
    "checkbox switch radio toggle",
    "dialog alertdialog modal popup",
    "heading title h1 h2 h3 h4 h5 h6",
    "img image figure icon logo",
    "table grid",
    "cell gridcell columnheader rowheader column",
    "row",
    "list",
    "listitem article card",
    "navigation nav menu menubar",
    "banner header",
    "contentinfo footer",
    "alert status",
    "form search",
    "region group section",
    "complementary aside sidebar",
    "main",
)
_KIND = {role: line for line in _ALIKE for role in line.split()}
_QUOTED = re.compile(r"""(?<!\w)(?:"((?:\\.|[^"\\])*)"|“([^”]*)”|['‘](.*?)['’](?!\w))""")
_ATTRIBUTE = re.compile(r"\[(?!name\b|role\b)[\w-]+(?:=\w+)?\]")
_FILLER = {"the", "a", "role", "name", "named", "text"}


class Described(NamedTuple):
    role: str
    name: str


def matching(written: str, boxes: Sequence[Box]) -> list[Box]:
    """All that fit equally well, in the page's order. A whole name beats a part, and the role a like one."""
    readings = list(_readings(written, boxes))
    fits = [(min(ranks), box) for box in boxes if (ranks := [r for each in readings if (r := _fit(each, box))])]
    best = min((rank for rank, _ in fits), default=0)
    return [box for rank, box in fits if rank == best]


def names_a_role(written: str, boxes: Sequence[Box]) -> bool:
    return any(reading.role for reading in _readings(written, boxes))


def nearest(written: str, boxes: Sequence[Box]) -> list[str]:
    """What is there: the most alike in name first, then those of its role."""
    *_, wanted = sorted(_readings(written, boxes), key=lambda reading: bool(reading.role))

    def likeness(box: Box) -> float:
        by_name = SequenceMatcher(None, wanted.name[:NAME_CHARS], _plain(box.name)[:NAME_CHARS]).ratio()
        return by_name + bool(_fit(Described(wanted.role, ""), box)) / 2

    return list(dict.fromkeys(map(in_words, sorted(boxes, key=likeness, reverse=True))))[:LISTED]


def in_words(box: Box) -> str:
    return f'{box.role} "{clip(box.name, NAME_CHARS)}"' if box.name else box.role


def _readings(written: str, boxes: Sequence[Box]) -> Iterator[Described]:
    roles = {*_KIND, *(box.role for box in boxes)} - _FILLER
    if quoted := ["".join(groups) for groups in _QUOTED.findall(written)]:
        told = [word for word in _words(_QUOTED.sub(" ", written)) if word in roles]
        if not told and len(quoted) > 1 and quoted[0] in roles:  # getByRole("button", {name: "Save"})
            told = [quoted.pop(0)]
        yield Described(told[0] if told else "", _plain(quoted[0]))
        return
    words = _words(_ATTRIBUTE.sub(" ", written))
    yield Described("", " ".join(words) or written.strip())
    if words := _without_filler(words):
        for role, name in ((words[0], words[1:]), (words[-1], words[:-1])):
            if role in roles:
                yield from (Described(role, " ".join(each)) for each in (name, _without_filler(name)))
        yield Described("", " ".join(words))


def _fit(described: Described, box: Box) -> int:
    """Lower is better, and 0 is no fit."""
    role, name = described
    if role and role != box.role and _KIND.get(role, role) != _KIND.get(box.role):
        return 0
    penalty, has = int(role != box.role), _plain(box.name)
    if not name:
        return 1 + penalty if role else 0
    if name == has:
        return 1 + penalty
    was_cut = len(has) >= NAME_CHARS and name.startswith(has)
    return 3 + penalty if was_cut or f" {name} " in f" {has} " else 0


def _without_filler(words: list[str]) -> list[str]:
    return list(dropwhile(_FILLER.__contains__, words))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _plain(name: str) -> str:
    """A name such as "+" is all punctuation, and keeps it."""
    return " ".join(_words(name)) or name.strip()
