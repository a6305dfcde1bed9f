"""Carrying a builder's edits from its redacted copy of a file onto the real one, which may have been edited since."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from macprobe.evidence.patching.restoring import MARK, Edit, Refusal, Secrets, refuse_placeholders
from macprobe.evidence.raw import redacted_bytes
from macprobe.records.decoding import LINE_END, decode, is_binary

_LINE = re.compile(rb"[^\r\n]*+" + LINE_END.pattern.replace("(", "(?:").encode() + rb"|[^\r\n]++")
_BIG_ENDIAN = (b"\xfe\xff", b"\0")


def merged(path: str, before: bytes, after: bytes, real: bytes) -> bytes:
    """Every line that the builder left alone is the real file's, byte for byte."""
    if before == after:
        return real
    if any(map(is_binary, (before, after, real))):
        if real not in (before, after):
            raise Refusal("it has changed since the build")
        return refuse_placeholders(after, known=real)
    codecs = [_wide_codec(each) for each in (before, after, real)]
    narrow = [
        each.decode(codec).encode() if codec else each
        for each, codec in zip((before, after, real), codecs, strict=True)
    ]
    result = _merged_lines(path, *narrow)
    return result.decode().encode(codecs[1]) if codecs[1] else result


def is_unchanged(path: str, seen: bytes, real: bytes) -> bool:
    """Whether the real file is still the one that the builder saw."""
    if real == seen or is_binary(real):
        return real == seen
    return _keys(_lines(decode(seen).text.encode())) == _keys(_lines(decode(redacted_bytes(real, path)).text.encode()))


def _wide_codec(content: bytes) -> str | None:
    """UTF-16 and UTF-32 are merged as UTF-8. The codec names the byte order, so that a file keeps its mark."""
    encoding = decode(content).encoding
    if encoding in ("utf_16", "utf_32"):
        return encoding + ("_be" if content.startswith(_BIG_ENDIAN) else "_le")
    return encoding if encoding.startswith("utf_16") else None


def _merged_lines(path: str, before: bytes, after: bytes, real: bytes) -> bytes:
    old, new, lines, shown = map(_lines, (before, after, real, redacted_bytes(real, path)))
    if _keys(old) != _keys(new) == _keys(shown):  # the change is there already
        return real
    places, secrets = _places(_keys(old), _keys(shown)), Secrets(path, real)
    ends = {_usual_end(before): _usual_end(real)}  # git may convert them on their way out of a commit
    edits = [
        Edit(_place(places, old, start, stop), old[start:stop], [_ended(line, ends) for line in new[first:last]])
        for tag, start, stop, first, last in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]
    return secrets.restored(edits, lines, shown)


def _lines(content: bytes) -> list[bytes]:
    return _LINE.findall(content)


def _keys(lines: Sequence[bytes]) -> list[bytes]:
    """A secret that was added since renumbers the placeholders, so their numbers are left out."""
    return [MARK.sub(b"\0", _ended(line, {b"\r\n": b"\n"})) for line in lines]


def _usual_end(content: bytes) -> bytes:
    return b"\r\n" if 2 * content.count(b"\r\n") > content.count(b"\n") else b"\n"


def _ended(line: bytes, ends: dict[bytes, bytes]) -> bytes:
    end = line[len(words := line.rstrip(b"\r\n")) :]
    return words + ends.get(end, end)


def _places(old: list[bytes], now: list[bytes]) -> dict[int, int]:
    """Where each old line is now. Among lines that look alike, one is found only if reading backwards agrees."""

    def matched(step: int) -> set[tuple[int, int]]:
        ours, theirs = range(len(old))[::step], range(len(now))[::step]
        blocks = SequenceMatcher(None, old[::step], now[::step]).get_matching_blocks()
        return {(ours[a + at], theirs[b + at]) for a, b, size in blocks for at in range(size)}

    found = {(at, at) for at in range(len(old))} if old == now else matched(1) & matched(-1)
    return dict(found) | {-1: -1, len(old): len(now)}


def _place(places: dict[int, int], old: list[bytes], start: int, stop: int) -> int:
    """An edit conflicts with any other that it overlaps or touches. Blank lines do not keep two apart."""
    above = next((at for at in reversed(range(start)) if old[at].strip()), -1)
    below = next((at for at in range(stop, len(old)) if old[at].strip()), len(old))
    shifts = {places[at] - at if at in places else None for at in range(above, below + 1)}
    if len(shifts) > 1 or (shift := shifts.pop()) is None:
        raise Refusal(f"it has changed since the build, where the patch does (near line {start + 1} as it was)")
    return start + shift
