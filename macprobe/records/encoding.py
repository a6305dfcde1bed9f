"""What a file has that its text does not: a character set, a byte order mark, and an ending for each line."""

import codecs

from pydantic import Field

from macprobe.records.base import Record, Text
from macprobe.records.decoding import LINE_END, UTF_8, decode

_EXACT_UP_TO_LINES = 3000
"""Past this, matching every blank line would be slow."""


class Encoding(Record):
    crlf: bool = False
    """Whether most lines end so."""
    bom: bool = False
    charset: Text = UTF_8
    other_ends: dict[int, str] = Field(default_factory=dict)
    """By line, counted from 0."""

    @classmethod
    def of(cls, raw: bytes) -> "Encoding":
        text, charset = decode(raw)
        ends = LINE_END.findall(text)
        usual = max("\n", "\r\n", key=ends.count)
        others = {line: end for line, end in enumerate(ends) if end != usual}
        return cls(crlf=usual == "\r\n", bom=raw.startswith(codecs.BOM_UTF8), charset=charset, other_ends=others)

    def encode(self, text: str, original: str) -> bytes:
        """Each line ends as it did in the original. A new one ends like the line that it replaces or follows."""
        lines, usual = text.split("\n"), "\r\n" if self.crlf else "\n"
        sources = _sources(original.split("\n"), lines) if self.other_ends else range(len(lines))
        ended = (line + self.other_ends.get(source, usual) for line, source in zip(lines[:-1], sources, strict=False))
        whole = "\ufeff" * self.bom + "".join(ended) + lines[-1]
        try:
            return whole.encode(self.charset)
        except (UnicodeEncodeError, LookupError):  # it has gained a character that the file's own encoding lacks
            return whole.encode()


def _sources(old: list[str], new: list[str]) -> list[int]:
    """For each new line, the old line that it is, replaces or follows."""
    from difflib import SequenceMatcher

    changes = SequenceMatcher(None, old, new, autojunk=len(new) > _EXACT_UP_TO_LINES).get_opcodes()
    return [
        max(min(first + step, after - 1), 0) for _, first, after, start, end in changes for step in range(end - start)
    ]
