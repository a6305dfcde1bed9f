"""A patch for reading. It is redacted again, since a builder may have typed a secret of its own."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from macprobe.evidence.patching.renames import Move, with_renames
from macprobe.evidence.secrets import Placeholders, redact_with
from macprobe.records.decoding import decode, is_binary
from macprobe.records.patch import DiffLine, FileChange, FileDiff
from macprobe.records.text import plain


def file_diffs(changes: Sequence[FileChange]) -> list[FileDiff]:
    return [_diff(move) for move in with_renames(changes)]


def diff_text(changes: Sequence[FileChange]) -> str:
    files = file_diffs(changes)
    return "\n".join(f"=== {file.path}" + f" ({file.note})" * bool(file.note) + f"\n{file.text}" for file in files)


def _diff(move: Move) -> FileDiff:
    old, new = (side.content if side else b"" for side in (move.before, move.after))
    if is_binary(old) or is_binary(new):
        return FileDiff(plain(move.path), ", ".join([*_notes(move), f"binary, {len(new):,} bytes"]), ())
    placeholders, now = Placeholders(""), decode(new)
    texts = [side.lines_ended_alike for side in (decode(old, now.encoding), now)]
    placeholders.avoid(texts[1])
    was = _lines(redact_with(placeholders, plain(texts[0])))
    known = placeholders.count
    becomes = _lines(redact_with(placeholders, plain(texts[1])))
    unseen = {
        "line ends changed": old and new and (b"\r\n" in old) != (b"\r\n" in new),
        "final newline changed": all(texts) and texts[0].endswith("\n") != texts[1].endswith("\n"),
        "adds control characters": _hidden(texts[1]) > _hidden(texts[0]),
        "adds what looks like a secret, hidden here": placeholders.count > known,
    }
    notes = [*_notes(move), *(note for note, applies in unseen.items() if applies)]
    return FileDiff(plain(move.path), ", ".join(notes), tuple(_hunks(was, becomes)))


def _notes(move: Move) -> list[str]:
    was, now = (bool(side and side.executable) for side in (move.before, move.after))
    notes = {
        "new": not move.before,
        "deleted": not move.after,
        f"renamed from {plain(move.source)}": move.source != move.path,
        "executable": now and not was,
        "no longer executable": move.after and was and not now,
        "a link": move.after and move.after.link,
    }
    return [note for note, applies in notes.items() if applies]


def _hidden(text: str) -> int:
    return len(text) - len(plain(text))


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _hunks(old: list[str], new: list[str]) -> Iterator[DiffLine]:
    for hunk in SequenceMatcher(None, old, new).get_grouped_opcodes():
        (_, a, _, b, _), (_, _, a_end, _, b_end) = hunk[0], hunk[-1]
        yield DiffLine("@", b + 1, f"@@ -{a + 1},{a_end - a} +{b + 1},{b_end - b} @@")
        for tag, a, a_end, b, b_end in hunk:
            if tag != "equal":
                yield from (DiffLine("-", at + 1, old[at]) for at in range(a, a_end))
            yield from (DiffLine(" " if tag == "equal" else "+", at + 1, new[at]) for at in range(b, b_end))
