"""Lines that may be meant to keep a file from the seats. Passed over as prose, they would let it be sent.

These words never decide what is withheld. They only stop a brief until its writer has said so plainly.
"""

import re
from collections.abc import Collection
from difflib import SequenceMatcher
from itertools import takewhile

from macprobe.formats.brief.lines import BriefLine

PATH = re.compile(r"`[^`\s]+`|(?<![\w.*/\\-])(?!e\.g\b|i\.e\b|and/or\b)(?=[\w.*/\\-]*?(?:\w[/\\]|\.[a-z]))[\w.*/\\-]+")

_SEATS = r"(?:seat|reviewer|panel|model|llm)s?"
_NOT = r"(?:\bnot|n['’]t|\bdont|\bnever|\bno)"
_SHOW = r"(?:sen[dt]|shown?|shared?|seen?|read|included?|upload|given?|reveal|expose)"
_HIDES = re.compile(
    rf"(?:\b(?:do ?|must |should ))?{_NOT} ?(?:to |be |let (?:the )?\w+ |seats? \w+ )?(?:{_SHOW}|for)\b"
    r"|\b(?:withh?[eo]ld(?:ing)?|hid(?:e|den)|exclu(?:de[ds]?|sions?)|omit(?:ted)?|redact(?:ed)?|off.limits)\b"
    r"|\b(?:keep|kept|hold|held|leave|left) *(?:out|back|from|away|private|secret)\b",
    re.I,
)
_MAY_HIDE = r"private|confidential|secrets?|sensitive|ignored?|skip(?:ped)?|except|without|deny|(?:deny|block) ?list"
HIDING = re.compile(rf"{_HIDES.pattern}|\b(?:{_MAY_HIDE})\b", re.I)

_ORDER = re.compile(
    rf"(?:^\W*|\(|\s[-–—] )(?:please )?(?:do ?)?{_NOT} {_SHOW}\b(?! +(?:to|with|between|at|in|on) )", re.I
)
_OF_SEATS = re.compile(rf"\b(?:from|to|for|with|by|let|no) (?:the |any )?{_SEATS}\b|\b{_SEATS} \w* ?{_NOT}", re.I)
_NOT_LOOK = re.compile(rf"{_NOT} (?:to )?(?:look|open|access|view)", re.I)
_FILLER = re.compile(rf"\b(?:(?:file|path|folder|document)s?|evidence|list|to|from|the|these|please|{_SEATS})\b")
_PAIR = re.compile(r"(?:[\W_]|\d+[.)]|(?<=\[)[xX])*+(.*?)(?:(?:[:=|：]|\s[-–—]\s)[\s*_|>\[-]*(.*))?")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")
_HOW = 'Write "- withhold: PATH" under "## Evidence"'


def refuse_heading(line: BriefLine, words: str) -> None:
    if _says_withhold(words):
        raise line.error(f"a heading withholds nothing. {_HOW}.")


def refuse_unread(lines: list[BriefLine], read: set[int], keys: dict[int, str], withheld: Collection[str]) -> None:
    """By number, the lines `read` for their label, and each entry's key. Prose may mention what is withheld."""
    filled = [line for line in lines if not line.blank and line.kind != "table"]
    known, adds = {name.strip("./") for name in withheld}, False
    for place, line in enumerate(filled, 1):
        if line.number not in read or line.kind == "comment":
            below = [each.text for each in takewhile(lambda each: not each.heading, filled[place : place + 3])]
            _refuse_doubt(line, below or [""], known)
        key = keys.get(line.number)
        adds = line.kind == "comment" and bool(adds or key == "withhold" or (key and HIDING.search(line.text)))
        if adds and _any_sent(PATH.findall(line.text), known):
            raise line.error(f"a comment withholds nothing. {_HOW}, or take the path out of it.")


def _any_sent(paths: list[str], withheld: set[str]) -> bool:
    return any(path.strip("`*./") not in withheld for path in paths)


def _refuse_doubt(line: BriefLine, below: list[str], withheld: set[str]) -> None:
    label, value = pair.groups("") if (pair := _PAIR.fullmatch(line.text.strip())) else (line.text, "")
    if _says_withhold(label) and value.strip("`./ ") not in withheld:
        raise line.error(f'"withhold:" has no effect here. {_HOW}, or reword this line.')
    if _gist(label) == "doctrine" and PATH.match(value):
        raise line.error('"doctrine:" has no effect here. Move it under "## Evidence", or reword it.')
    paths = _labelled_paths(label, [value] if value else below) + _asked_paths(line.text, below[0])
    if line.kind != "code" and _any_sent(paths, withheld):
        raise line.error(f"is this meant to keep a file from the seats? {_HOW} if so, and reword it if not.")


def _labelled_paths(label: str, after: list[str]) -> list[str]:
    """What follows a label such as "Exclude". After a vaguer one, such as "Private notes", only a list of paths."""
    words = _spaced(PATH.sub("", label))
    if _only_hides(words) and not PATH.search(label):
        return PATH.findall(" ".join(after)) or re.findall(r"^\W*(?!(?i:true|false|yes|none?)\b)(\w{3,})\W*$", after[0])
    besides_paths = re.sub(r"\([^()]*\)|\b(?:path|file)s?:", "", PATH.sub("", after[0]))
    is_list = len(words.split()) < 8 and not re.search(r"\w{4}", besides_paths)
    return PATH.findall(after[0]) if is_list and HIDING.search(words) else []


def _asked_paths(text: str, below: str) -> list[str]:
    """The paths in a sentence such as "Do not send a.md", which may run on below."""
    sentences = _SENTENCE_END.split(text)
    if re.match(r"[^#]*[\w`,]$", text.rstrip()) and re.match(r"\s*[a-z`](?!\w*:)", below):
        sentences[-1] += " " + _SENTENCE_END.split(below)[0]
    return [path for said in sentences if (paths := PATH.findall(said)) and _asks(PATH.sub("", said)) for path in paths]


def _asks(words: str) -> bool:
    from_seats = _OF_SEATS.search(words) and (HIDING.search(words) or _NOT_LOOK.search(words))
    return bool(from_seats or _ORDER.search(words) or _only_hides(words)) or any(
        map(_is_withhold, _gist(words).split())
    )


def _only_hides(words: str) -> bool:
    return bool(_HIDES.search(words)) and not _gist(_HIDES.sub("", words))


def _says_withhold(label: str) -> bool:
    """As in "Withhold", "Files to withhold" and "Withheld from the seats", but not "Withholding tax"."""
    return _is_withhold(_gist(re.sub(r"\([^()]*\)", "", label))) and not PATH.search(label.strip("`"))


def _is_withhold(word: str) -> bool:
    """Give or take a slip of the keys."""
    alike = word.startswith("w") and 5 < len(word) < 10
    return alike and any(SequenceMatcher(None, word, meant).ratio() > 0.8 for meant in ("withhold", "withheld"))


def _spaced(label: str) -> str:
    return re.sub(r"[_-]|(?<=[a-z])(?=[A-Z])", " ", label)


def _gist(words: str) -> str:
    """The words that say something, in lower case."""
    joined = re.sub(r"\bwith (?=h[eo]ld)", "with", _spaced(words).lower())
    return " ".join(re.findall(r"[a-z]+", _FILLER.sub("", joined)))
