"""Finding frozen lines again at a later commit."""

from collections.abc import Iterator, Sequence

from macprobe.evidence.frozen import FrozenEvidence
from macprobe.records.passage import Span
from macprobe.records.recheck import Now
from macprobe.records.sealed import CheckedCitation

NEIGHBOURS = 2
TELLING_CHARS = 60
"""Lines this long are known in another file without their neighbours."""


def never_committed(then: FrozenEvidence, now: FrozenEvidence) -> set[str]:
    """The files whose frozen edits cannot be in the later commit."""
    return {path for path in then.freeze.uncommitted if _blob(then, path) == _blob(now, path)}


def look_up(citation: CheckedCitation, then: FrozenEvidence, now: FrozenEvidence) -> Now:
    path, edited = citation.path, citation.path in then.freeze.uncommitted
    in_git = path in then.sizes and (edited or path in then.committed)
    if not (citation.located and in_git) or citation.removed:
        return "unchecked"
    if _is_untouched(path, then, now):
        return "holds"
    if citation.pictures or _is_hidden(path, now):
        return "unchecked"
    lines = then.lines(path)
    first, last = _span(citation) or (1, len(lines))
    before, cited, after = _bare(lines[: first - 1]), _bare(lines[first - 1 : last]), _bare(lines[last:])
    if not cited:
        return "unchecked"
    settings = [run for run in (before[-NEIGHBOURS:] + cited, cited + after[:NEIGHBOURS]) if run != cited] or [cited]
    # Where the file held the same lines twice, the other copy must not stand in for the cited one.
    if any(0 < _count(run, then, path) <= _count(run, now, path) for run in (cited, *settings)):
        return "holds"
    runs = [cited] if len("".join(cited)) >= TELLING_CHARS else settings
    moved = (
        _count(run, now, other) > _count(run, then, other) for other in _others(path, cited, then, now) for run in runs
    )
    return "holds" if any(moved) else "changed"


def look_up_excerpt(citation: CheckedCitation, now: FrozenEvidence) -> Now:
    """By the lines that the packet carries, where the freeze is out of reach or the diff had removed them."""
    cited, path = _bare([line for _, line, cited in citation.rows if cited]), citation.path
    if not (citation.located and cited) or _is_hidden(path, now):
        return "unchecked"
    if citation.removed:
        return "changed" if _count(cited, now, path) else "holds"
    places = [path] if path in now.sizes else now.containing([max(cited, key=len)[:200]])
    return "holds" if any(_count(cited, now, place) for place in places) else "changed"


def _is_untouched(path: str, then: FrozenEvidence, now: FrozenEvidence) -> bool:
    edited = path in then.freeze.uncommitted or path in now.freeze.uncommitted
    return not edited and _blob(then, path) == _blob(now, path)


def _is_hidden(path: str, now: FrozenEvidence) -> bool:
    deleted = now.freeze.commit.deleted if now.freeze.commit else ()
    return path in now.committed and path not in now.sizes and path not in deleted


def _span(citation: CheckedCitation) -> Span | None:
    """The quote's lines, with those that the seat named around it."""
    named = citation.cited.lines if citation.status == "found" and citation.at else None
    ends = [*(citation.at or ()), *(named or ())]
    return (max(min(ends), 1), max(ends)) if ends else None


def _others(path: str, cited: list[str], then: FrozenEvidence, now: FrozenEvidence) -> Iterator[str]:
    holders = now.containing([max(cited, key=len)[:200]])
    return (other for other in holders if other != path and not _is_untouched(other, then, now))


def _blob(evidence: FrozenEvidence, path: str) -> str | None:
    return evidence.committed[path].blob if path in evidence.committed else None


def _bare(lines: Sequence[str]) -> list[str]:
    return list(filter(None, map(str.strip, lines)))


def _count(run: list[str], evidence: FrozenEvidence, path: str) -> int:
    lines = _bare(evidence.lines(path)) if path in evidence.sizes else []
    return "".join(f"\n{line}\n" for line in lines).count("".join(f"\n{line}\n" for line in run))
