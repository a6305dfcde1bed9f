"""The one place where bytes become text."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

UTF_8 = "utf_8"
LINE_END = re.compile(r"(\r{0,2}\n|\r)")

_WESTERN = "cp1252"
_NARROW = [_WESTERN, "cp1250", "cp1251", "cp932", "euc_jp", "gb18030", "big5", "cp949", "latin_1"]
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_STRAYS = dict(enumerate(bytes(range(0x80, 0x100)).decode(_WESTERN, "replace"), 0xDC80))
# A byte-order mark, or else ASCII with a zero byte beside each letter.
_WIDE_START = re.compile(rb"\xff\xfe|\xfe\xff|\0\0\xfe\xff|\0?(?:[\t\r\n -~]\0){6}")


class Decoded(NamedTuple):
    text: str
    """Without a byte-order mark, and with the line ends that it had."""
    encoding: str

    @property
    def lines_ended_alike(self) -> str:
        return LINE_END.sub("\n", self.text) if "\r" in self.text else self.text


def decode(content: bytes, like: str = UTF_8) -> Decoded:
    """`like` is the encoding of another version of the file, so that the same bytes read the same in both."""
    wide = _WIDE_START.match(content) is not None
    if not wide and (text := _as_utf_8(content)) is not None:
        return Decoded(text.removeprefix("\ufeff"), UTF_8)
    if not wide and like in _NARROW:
        with suppress(UnicodeDecodeError):
            return Decoded(content.decode(like), like)
    encoding = _likeliest(content, _WIDE if wide else _NARROW)
    return Decoded(content.decode(encoding, errors="replace").removeprefix("\ufeff"), encoding)


def is_binary(content: bytes) -> bool:
    """Git's own rule, but for UTF-16 and UTF-32."""
    if content.find(0, 0, 8000) < 0:
        return False
    return not _WIDE_START.match(content) or "\0" in decode(content).text


def _as_utf_8(content: bytes) -> str | None:
    """Other encodings seldom spell UTF-8 by chance, so a few stray bytes among its letters were pasted in."""
    with suppress(UnicodeDecodeError):
        return content.decode()
    sound = content.decode(errors="ignore")
    letters, strays = len(sound) - len(sound.encode("ascii", "ignore")), len(content) - len(sound.encode())
    if letters < 3 * strays - 2 and not content.startswith(codecs.BOM_UTF8):
        return None
    return content.decode(errors="surrogateescape").translate(_STRAYS)


def _likeliest(content: bytes, candidates: list[str]) -> str:
    from charset_normalizer import from_bytes

    # Plain ASCII says nothing, and would fill the few samples that are taken of a long file.
    telling = content if candidates is _WIDE else b"\n".join(x for x in content.splitlines() if not x.isascii())
    matches = from_bytes(telling, cp_isolation=candidates, threshold=10, preemptive_behaviour=False)
    # A few accents fit many encodings equally well, and Western is the commonest.
    head_start = 0.01 + 15 / len(telling)
    best = min(matches, key=lambda it: it.chaos - head_start * (_WESTERN in it.could_be_from_charset), default=None)
    if best is None:
        return "latin_1"
    return _WESTERN if _WESTERN in best.could_be_from_charset else best.encoding
