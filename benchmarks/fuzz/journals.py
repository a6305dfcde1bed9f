"""Journals whose hashes are sound and whose entries are odd, as a bad merge or another version may leave them."""

import json
import re
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.fuzz.mutation import mutated_json
from macprobe.records.base import digest
from macprobe.records.journal import Entry
from macprobe.store import journal_lines

ROOT = Path(__file__).parent.parent.parent
EXAMPLE, FIXTURES = ROOT / "dives/example", ROOT / "tests/fixtures"
_KEPT = FIXTURES / "format-2"
DIVES = [EXAMPLE, *sorted(path.parent for path in FIXTURES.glob("format-[12]/**/journal.jsonl"))]
_SMALL = [_KEPT / name for name in ("dive", "review", "audit", "merged", "hardening", "hardening/rounds/3")]
_NAMES = [
    "decision",
    "x1",
    "r1",
    "r2",
    "r3",
    "r9",
    "a",
    "b",
    "z",
    "a.c1",
    "b.c1",
    "a.choice",
    "o1",
    "for",
    "w-r1",
    "t1",
]

_RULING = {"by": "Ada", "why": "So.", "side": "for"}
_ROW = {"id": "r1", "kind": "claim", "text": "Slow."}
_CLAIM = {"statement": "b.c1", "seat": "b", "side": "for", "link": "own"}
_ANSWER = {"round": 1, "statements": ["a.c1"], "text": "Slow.", "signal": "lone", "applied": False, "reason": "So."}
_EDITS: list[dict[str, Any]] = [
    {"kind": "merge", "rows": ["r1", "r2"]},
    {"kind": "split", "rows": ["x1"], "parts": [{"row": "r9", "text": "Slow.", "statements": ["a.c1"]}]},
    {"kind": "rule", "side": "for", "ground": {"rows": ["r2"], "paths": ["a.py"], "revisit": "2027-01-01"}},
    {"kind": "reword", "text": "Slow."},
    {"kind": "sort", "reports": "problem", "options": ["o1"]},
    {"kind": "fold", "cause": "r2"},
    {"kind": "correct", "rows": ["decision"], "who": "a", "side": "o2"},
    {"kind": "confirm"},
    {"kind": "settle", "kept": "0" * 16, "origin": "r1", "dropped": ["0" * 16], "account": "So."},
]
_UNSEEN: list[dict[str, Any]] = [
    *({"kind": "edited", "edit": {"rows": ["r1"], "why": "So."} | edit} for edit in _EDITS),
    {"kind": "redrafted", "lifted": ["b.c1"], "arrivals": [{"row": _ROW | {"id": "r9", "positions": [_CLAIM]}}]},
    {"kind": "commented", "row": "r1", "text": "No.", "statements": ["a.c1"], "objects_to": _RULING},
    {"kind": "withdrawn", "objections": ["0" * 16]},
    {"kind": "cosigned", "covers": "0"},
    {"kind": "handed_over", "previous": "Integrator", "to": "Ada"},
    {"kind": "budgeted", "budget": {"dollars": 1, "tokens": 1000}},
    {"kind": "rechecked", "rows": [{"id": "r1", "now": "gone", "why": "So.", "side": "for"}]},
    {"kind": "followed", "dive": "later"},
    {
        "kind": "compared",
        "rows": [_ROW | {"label": "Slow.", "severity": "major", "held": "for", "ruling": _RULING}],
        "options": {"o1": "Ship"},
        "matches": [{"earlier": "r1", "anchor": "a.c1", "how": "words"}],
        "findings": [{"dive": "earlier", "row": "r1", "title": "Slow.", "severity": "major", "anchors": ["a.c1"]}],
    },
    {"kind": "overlaid", "tenets": [{"id": "t1", "text": "Be fast.", "source": "a.md", "statements": ["a.c1"]}]},
    {"kind": "renamed", "name": "Later"},
    {"kind": "archived", "archived": True},
    {"kind": "superseded", "link": "superseded_by", "dive": "later"},
    {"kind": "revised", "round": 3, "changes": [], "answers": [_ANSWER | {"needs": "A figure."}]},
    {"kind": "task_answered", "task": "t1", "words": "Ten."},
]
"""What no fixture has. Most of the names in them are in most of the fixtures."""


@cache
def entries_of(dive: Path) -> list[Any]:
    read = journal_lines.read((dive / "journal.jsonl").read_bytes(), {})
    return [entry.model_dump(mode="json", exclude={"after"}) for entry in read.entries]


@cache
def _strangers() -> dict[str, list[Any]]:
    """Entries from anywhere, by kind."""
    stamp = {"at": "2027-01-01T00:00:00Z", "by": "Ada"}
    made = [Entry.model_validate(stamp | {"what": what}).model_dump(mode="json") for what in _UNSEEN]
    kinds: dict[str, list[Any]] = {}
    for entry in (*made, *(entry for dive in DIVES for entry in entries_of(dive))):
        kinds.setdefault(_kind(entry), []).append(entry)
    return kinds


def _kind(entry: Any) -> str:
    return str(entry["what"].get("edit", entry["what"])["kind"])


def odd_journal(random: Random) -> tuple[Path, bytes]:
    """A dive and a journal for it. Several things are odd at once, since showing a dive takes long."""
    dive = random.choice(random.choice((DIVES, *[_SMALL] * 4)))
    entries = list(entries_of(dive))
    for _ in range(random.choice((1, 2, 4, 8))):
        kind = random.choice(sorted(set(map(_kind, entries))))
        place = random.choice([place for place, entry in enumerate(entries) if _kind(entry) == kind])
        later = random.choice((random.randint(1, len(entries)), place + 1, len(entries)))
        match random.choice(("change", "change", "add", "add", "add", "repeat", "move", "drop")):
            case "change":
                entries[place] = _changed(random, entries[place], entries)
            case "add":
                stranger = random.choice(_strangers()[random.choice(sorted(_strangers()))])
                stranger = random.choice((stranger, _changed(random, stranger, entries)))
                entries.insert(random.choice((later, len(entries))), stranger)
            case "repeat":
                entries.insert(later, random.choice((entries[place], _changed(random, entries[place], entries))))
            case "move" if place:
                entries.insert(later, entries.pop(place))
            case "drop" if place:
                del entries[place : random.choice((place + 1, None))]
    return dive, well_hashed(entries, fork=random.choice((0, 0, place + 1, len(entries) - 1, len(entries) - 2)))


def _changed(random: Random, entry: Any, entries: list[Any]) -> Any:
    """It still has an entry's shape, or it would never be replayed."""
    for _ in range(20):
        changed = mutated_json(random, entry, [*_NAMES, *(each["id"] for each in entries[-3:])])
        try:
            Entry.model_validate(changed)
        except ValueError:
            continue
        if changed != entry and changed.get("id") == entry["id"] and "kind" in changed["what"]:
            return changed
    return entry


def well_hashed(entries: list[Any], fork: int = 0) -> bytes:
    """A journal of these entries. The two from `fork` did not see the three before them, and the next saw all."""
    ids, lines, renamed = list[str](), [], dict[str, str]()
    for number, entry in enumerate(entries):
        after = ids[max(number - 4, 0) :][:1] if number == fork else ids[-1:]
        after += [ids[fork - 1]] if fork > 0 and number == fork + 2 else []
        text = json.dumps({name: entry[name] for name in ("at", "by", "what")})
        data = json.loads(re.sub(r"\b[0-9a-f]{16}\b", lambda old: renamed.get(old[0], old[0]), text)) | {"after": after}
        ids.append(digest(data)[:16])
        renamed[entry["id"]] = ids[-1]
        lines.append(json.dumps(data | {"hash": ids[-1]}))
    return "\n".join([*lines, ""]).encode()
