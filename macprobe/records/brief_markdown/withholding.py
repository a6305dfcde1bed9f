"""Lines that may be meant to keep a file from the seats. Passed over as prose, they would let it be sent.

These words never decide what is withheld. They only stop a brief until its writer has said so plainly.
"""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

from macprobe.records.brief_markdown.lines import Line

PATH = re.compile(r"`[^`\s]+`|(?<![\w.*/\\-])(?!e\.g\b|i\.e\b|and/or\b)(?=[\w.*/\\-]*?(?:\w[/\\]|\.[a-z]))[\w.*/\\-]+")

_SHOW = r"(?:sen[dt]|shown?|shared?|seen?|read|included?|upload|given?|reveal|expose)"
_NOT_SHOWN = rf"(?:not|n['’]?t|never|no) ?(?:to |be |let (?:the )?\w+ |seats? \w+ )?(?:{_SHOW}|for)"
_HIDDEN = (
    r"withh?[eo]ld|hid(?:e|den)|exclu(?:ded?|sion)|omit(?:ted)?|redact(?:ed)?|private|confidential|off.limits"
    r"|(?:keep|kept|hold|held|leave|left) *(?:out|back|from|away)"
)
_LEFT_OUT = r"secret|sensitive|ignored?|skip(?:ped)?|except|without|deny|blocked|(?:deny|black|block) ?list"
HIDING = re.compile(rf"(?:\b(?:do ?|must |should )?{_NOT_SHOWN}|{_NOT_SHOWN}|\b(?:{_HIDDEN}|{_LEFT_OUT}))s?\b", re.I)
_AUDIENCE = r"seats?|reviewers?|panel|models|llms?"
_FILLER = re.compile(rf"\b(?:(?:file|path|folder|document)s?|evidence|list|to|from|the|these|please|{_AUDIENCE})\b")
_ORDER = re.compile(rf"(?:^\W*|\(|\s[-–—] )(?:please )?(?:do ?)?(?:not|n['’]?t|never) {_SHOW}\b", re.I)
_KEPT_FROM_SEATS = re.compile(rf"^(?=.*\b(?:{_AUDIENCE})\b).*(?:\b(?:{_HIDDEN})|{_NOT_SHOWN})\b", re.I)
_PAIR = re.compile(r"(?:[\W_]|\d+[.)]|(?<=\[)[xX])*+(.*?)(?:(?:[:=|：]|\s[-–—]\s)[\s*_|>\[-]*(.*))?$")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")
_HOW = 'Write "- withhold: PATH" under "## Evidence"'


def refuse_heading(line: Line, words: str) -> None:
    if _says_withhold(words):
        raise line.error(f"a heading withholds nothing. {_HOW}.")


def refuse_unread(lines: list[Line], read: Collection[int], withheld: Collection[str]) -> None:
    """`read` holds the numbers of the lines that were read as evidence. Prose may mention what is withheld."""
    filled = [line for line in lines if not line.blank and line.kind != "table"]
    known = {name.strip("./") for name in withheld}
    for line, below in zip(filled, [*(line.text for line in filled[1:]), ""], strict=False):
        if line.number in read and line.kind != "comment":
            continue
        label, value = _label_and_value(line.text)
        is_sentence = line.kind == "paragraph" and " " in value and value.endswith(".") and not PATH.search(value)
        if _says_withhold(label) and not is_sentence and value.strip("`./ ") not in known:
            raise line.error(f'"withhold:" has no effect here. {_HOW}, or delete this line.')
        if _bare(label) == "doctrine" and PATH.match(value):
            raise line.error('"doctrine:" has no effect here. Move it under "## Evidence", or reword it.')
        paths = _labelled_paths(label, value or below) + _asked_paths(line.text, below)
        if line.kind != "code" and any(path.strip("`*./") not in known for path in paths):
            raise line.error(f"is this meant to keep a file from the seats? {_HOW} if so, and reword it if not.")


def _labelled_paths(label: str, value: str) -> list[str]:
    """The paths after a label such as "Exclude", or one such as "Private notes" where nothing else follows."""
    words = _spaced(PATH.sub("", label))
    only_hides = not _bare(HIDING.sub("", words))
    only_paths = not re.search(r"\w{4}", re.sub(r"\([^()]*\)|\b(?:path|file)s?:", "", PATH.sub("", value)))
    meant = HIDING.search(words) and (only_hides or (only_paths and len(words.split()) < 8))
    return PATH.findall(value) if meant else []


def _asked_paths(text: str, below: str) -> list[str]:
    """The paths in a sentence such as "Do not send a.md", which may run on below."""
    sentences = _SENTENCE_END.split(text)
    if re.match(r"[^#]*[\w`,]$", text.rstrip()) and re.match(r"\s*[a-z`](?!\w*:)", below):
        sentences[-1] += " " + _SENTENCE_END.split(below)[0]
    return [path for said in sentences if (paths := PATH.findall(said)) and _asks(PATH.sub("", said)) for path in paths]


def _asks(words: str) -> bool:
    return bool(_ORDER.search(words) or _KEPT_FROM_SEATS.search(words)) or any(map(_is_withhold, _bare(words).split()))


def _label_and_value(text: str) -> tuple[str, str]:
    pair = _PAIR.match(text.strip())
    return (pair[1], pair[2] or "") if pair else (text, "")


def _says_withhold(label: str) -> bool:
    """As in "Withhold", "Files to withhold" and "Withheld from the seats", but not "Withholding tax"."""
    return _is_withhold(_bare(re.sub(r"\([^()]*\)", "", label))) and not PATH.search(label.strip("`"))


def _is_withhold(word: str) -> bool:
    """Give or take a slip of the keys."""
    return (
        5 < len(word) < 10
        and word[0] == "w"
        and any(SequenceMatcher(None, word, meant).ratio() > 0.8 for meant in ("withhold", "withheld"))
    )


def _spaced(label: str) -> str:
    return re.sub(r"[_-]|(?<=[a-z])(?=[A-Z])", " ", label)


def _bare(words: str) -> str:
    """The words that say something, in lower case."""
    joined = re.sub(r"\bwith (?=h[eo]ld)", "with", _spaced(words).lower())
    return " ".join(re.findall(r"[a-z]+", _FILLER.sub("", joined)))
