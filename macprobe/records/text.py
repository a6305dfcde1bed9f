"""Small operations on words."""

import re
import unicodedata

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# Control characters but tab and newline, direction overrides, and halves of surrogate pairs.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e)$")
_FILLER = frozenset(
    """a about all also an and any are as at be been but by can could did do does for from had has have how i if in
    into is it its may more must no not of on or our should so than that the their them then there these they this to
    us use was we were what when where whether which while who why will with would you your""".split()  # noqa: SIM905
)


def plain(text: str) -> str:
    """The text without anything that a terminal would obey. Line numbers stay as git counts them."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", _ESCAPE_SEQUENCE.sub("", text))


def one_line(text: str) -> str:
    return " ".join(text.split())


def clip(text: str, width: int) -> str:
    line = one_line(text)
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def slug(text: str) -> str:
    ascii_only = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = "-".join(re.findall(r"[a-z0-9]+", ascii_only.lower()))
    return (name if len(name) <= 48 else name[:49].rsplit("-", 1)[0][:48]) or "dive"


def terms(text: str) -> list[str]:
    """The words that carry meaning, roughly stemmed, with identifiers taken apart."""
    words = (word.casefold() for word in _WORD.findall(text))
    return [_SUFFIX.sub("", word) for word in words if word not in _FILLER and len(word) > 1]


def is_filler(word: str) -> bool:
    return word.casefold() in _FILLER


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def bare(text: str) -> str:
    """For comparing names, whatever their case and punctuation."""
    return one_line(re.sub(r"""[-–—:.,()"'`*]""", " ", text.casefold()))
