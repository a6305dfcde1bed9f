"""Putting real values back for the placeholders on a builder's lines. A secret stays where it was."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from macprobe.evidence.raw import plain_text
from macprobe.evidence.secrets import PLACEHOLDER, Placeholders, own_secrets, redact, secrets_in
from macprobe.records.decoding import decode

# In an address, the builder's copy has a placeholder without its brackets.
MARK = re.compile(PLACEHOLDER.pattern.replace("(redacted", "(?:redacted").encode() + rb"|redacted-[0-9a-f]{4}-\d{1,9}")


class Refusal(Exception):
    """Why a file cannot take its change. The words never hold a secret."""


class Edit(NamedTuple):
    at: int
    """The index of its first line in the real file."""
    removed: Sequence[bytes]
    added: Sequence[bytes]


class _Freed(NamedTuple):
    """A secret on a line that the patch removes, which may be written once more."""

    edit: int
    line: bytes
    name: bytes
    value: bytes


class Secrets:
    """Those of one real file."""

    def __init__(self, path: str, real: bytes) -> None:
        text, placeholders, encoding = plain_text(real), Placeholders(path), decode(real).encoding
        placeholders.avoid(text)
        values = [text[start:end] for start, end, _ in secrets_in(text)]
        self._values = {placeholders.of(value).encode(): value.encode(encoding, "replace") for value in values}
        self._real, self._encoding = real, encoding

    def restored(self, edits: Sequence[Edit], lines: Sequence[bytes], shown: Sequence[bytes]) -> bytes:
        """`lines` with the edits made. `shown` is the same lines, redacted."""
        freed = [each for edit in edits for each in self._freed(edit, lines, shown)]
        result: list[bytes] = []
        written: dict[int, list[bytes]] = {}
        done = 0
        for edit in edits:
            result += lines[done : edit.at]
            _refuse_own_secrets(b"".join(edit.added), b"".join(edit.removed))
            for line in edit.added:
                result.append(self._line(line, edit, freed, written.setdefault(len(result), [])))
            done = edit.at + len(edit.removed)
        content = b"".join([*result, *lines[done:]])
        self._require_still_secret(content, result, written)
        return content

    def _freed(self, edit: Edit, lines: Sequence[bytes], shown: Sequence[bytes]) -> Iterator[_Freed]:
        for at, line in enumerate(edit.removed, edit.at):
            for then, now in zip(MARK.findall(line), MARK.findall(shown[at]), strict=False):
                if (value := self._values.get(now)) and value in lines[at]:
                    yield _Freed(edit.at, line.strip(), _name(then), value)

    def _line(self, line: bytes, edit: Edit, freed: list[_Freed], written: list[bytes]) -> bytes:
        def value(mark: re.Match[bytes]) -> bytes:
            # The line was moved whole, or else edited where it stood.
            same = [each for each in freed if each.name == _name(mark[0])]
            fit = [each for each in same if each.line == line.strip()] + [each for each in same if each.edit == edit.at]
            if not fit:
                return refuse_placeholders(mark[0], known=self._real)
            freed.remove(fit[0])
            written.append(fit[0].value)
            return fit[0].value

        return MARK.sub(value, line)

    def _require_still_secret(self, content: bytes, lines: Sequence[bytes], written: dict[int, list[bytes]]) -> None:
        """Else the next review would send it to every seat."""
        if not any(written.values()):
            return
        shown = redact(plain_text(content)).split("\n")
        for at, values in written.items():
            for value in set(values):
                if shown[at].count(value.decode(self._encoding)) > lines[at].count(value) - values.count(value):
                    raise Refusal(f"line {at + 1} would hold a secret where it is no longer recognised as one")


def refuse_placeholders(content: bytes, known: bytes = b"") -> bytes:
    """But for those that the real file, `known`, has as plain text."""
    for mark in MARK.findall(content):
        if mark not in known:
            raise Refusal(f"the builder wrote the placeholder {mark.decode()} where no secret stood")
    return content


def _refuse_own_secrets(added: bytes, removed: bytes) -> None:
    if any(added.count(value.encode()) > removed.count(value.encode()) for value in own_secrets()):
        raise Refusal("the builder wrote a secret from your environment into it")


def _name(mark: bytes) -> bytes:
    return mark.strip(b"[]")
