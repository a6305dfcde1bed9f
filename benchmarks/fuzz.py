"""Feed mutated copies of the project's own examples to the readers that macprobe has of its own.

A fault is anything but a result or a MacprobeError, or an input that takes far longer than its size warrants.
Input N of a seed is always the same, so `--only READER --first N --inputs 1` repeats a fault with its traceback.
"""

import argparse
import json
import os
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import cache
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import Any

from click.testing import CliRunner

from macprobe.cli.reading import list_dives
from macprobe.errors import MacprobeError
from macprobe.evidence.secrets import redact
from macprobe.formats.answers import read_lookups, read_packet
from macprobe.formats.brief import brief_markdown, parse_brief
from macprobe.method.tier1.outside import read_review
from macprobe.records.base import digest
from macprobe.records.listing import listing
from macprobe.records.packet import Packet
from macprobe.store import journal_lines
from macprobe.store.dive import DiveFolder
from macprobe.store.files import read_text
from macprobe.store.summary import keep_summary
from macprobe.views.json import report
from macprobe.views.markdown.writing import views_of

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "dives/example"
DIVES = [EXAMPLE, *(ROOT / "tests/fixtures/format-1" / name for name in ("dive", "audit", "hardening"))]
BASE_SECONDS, SECONDS_A_MEGABYTE = 1.0, 20.0

STEPS = """## Question\nWhich?\n## Options\n- Cards\n- Table\n## Anti-brief\n- Not speed\n## Evidence
- url: http://localhost:3000/a\n  - click "Go"\n  - fill "Name" with $NAME\n  - press Ctrl+K\n  - select "A" in "Plan"
- http://localhost:3000/b then hover "Menu" and scroll to the bottom\n- repo: .\n- withhold: docs/*.md\n"""
MARKS = [
    *"{}[]()<>\"'`*_#-|\\:,.= \t\r\n\0\x1b\x85\xa0\u2028\u202e\ufeff“”²٣İß💥",
    *("```", "```json\n", "<think>", "</think>", "<!--", "-->", "~~", "\n- ", "\n  - ", "\n> ", "\n## ", "\n1. "),
    *("\\ud800", "\\u0000", "NaN", "1e999", "9" * 5000, "http://[", ":99999", "a.py:", "<parameter name=", "<<<<<<< "),
]
VALUES = [
    *(None, True, 0, -1, 2, 10**30, 10**400, 1e308, float("nan"), float("inf"), [], {}, [[]], "", " ", "x" * 300),
    *("\ud800", "../x", "r999", "nobody", "{0}", "²", "0001-01-01T00:00:00+23:00", "2026-01-01T00:00:00"),
]


def mutated_bytes(random: Random, data: bytes) -> bytes:
    for _ in range(random.choice((1, 1, 2, 4))):
        start = random.randint(0, len(data))
        if random.random() < 0.5 and (edge := re.compile(rb"\W").search(data, start)):
            start = edge.end()
        end = start + random.choice((0, 1, 2, 8, 40, 200))
        piece, mark, other = data[start:end], random.choice(MARKS).encode(), random.randint(0, len(data))
        choices = [b"", mark, mark + piece, piece * 2, random.randbytes(1), data[other : other + 60]]
        if random.random() < 0.03:  # a long run shows up work that grows faster than the input
            run = random.choice((piece, mark, mark + random.choice(MARKS).encode()))
            choices = [run * (40_000 // (len(run) + 1))]
        data = data[:start] + random.choice(choices) + (data[end:] if random.random() < 0.97 else b"")
    return data


def _places(data: Any) -> Iterator[tuple[Any, Any]]:
    for key in list(data) if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from _places(data[key])


def mutated_json(random: Random, data: Any) -> Any:
    """One value is removed, repeated, made odd, or swapped for another of its type."""
    places = list(_places(data := json.loads(json.dumps(data))))
    holder, key = random.choice(places)
    old = holder[key]
    alike = [each[name] for each, name in places if type(each[name]) is type(old)]
    new = random.choice(random.choice((VALUES, alike, [old * 2 if isinstance(old, list | str) else old])))
    holder[key] = json.loads(json.dumps(new))
    if random.random() < 0.15:
        del holder[key]
    return data


def mutated_either_way(random: Random, data: Any) -> bytes:
    text = json.dumps(mutated_json(random, data) if random.random() < 0.7 else data, indent=random.choice((None, 1)))
    return mutated_bytes(random, text.encode()) if random.random() < 0.5 else text.encode()


@cache
def _packets() -> list[Any]:
    packets = [json.loads(path.read_bytes())["packet"] for path in sorted(EXAMPLE.glob("packets/*.json"))]
    return [packet | {"claims": packet["claims"][:2]} for packet in packets]


@cache
def entries_of(dive: Path) -> list[Any]:
    read = journal_lines.read((dive / "journal.jsonl").read_bytes(), {})
    return [entry.model_dump(mode="json", include={"at", "by", "what"}) for entry in read.entries]


def well_hashed(entries: list[Any], fork: int = 0) -> bytes:
    """A journal of these entries. The one at `fork` did not see the few before it, as after a merge."""
    ids, lines = list[str](), []
    for number, entry in enumerate(entries):
        data = entry | {"after": ids[max(number - 4, 0) :][:1] if number == fork else ids[-1:]}
        ids.append(digest(data)[:16])
        lines.append(json.dumps(data | {"hash": ids[-1]}))
    return "\n".join([*lines, ""]).encode()


class Readers:
    """Each method mutates an example, and reads it as the product would."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._brief = scratch, parse_brief(read_text(EXAMPLE / "brief.md"), "brief.md")
        for dive in DIVES:
            shutil.copytree(dive, scratch / "journals" / dive.name)
        self._listed = shutil.copytree(EXAMPLE, scratch / "dives/example")
        keep_summary(DiveFolder(self._listed, "fuzz"), with_views=True)
        self._summary = json.loads((self._listed / "summary.json").read_bytes())

    def reply(self, random: Random) -> None:
        data = mutated_either_way(random, random.choice(_packets()))
        frame = random.choice(("%s", "Here:\n```json\n%s\n```", '{"name": "submit_packet", "arguments": %s}'))
        text = frame % data.decode(errors="replace")
        with in_time(data):
            read_lookups(Packet, text, ["read_evidence"])
            read_packet(text, self._brief, []).model_dump_json()

    def brief(self, random: Random) -> None:
        examples = [*(path.read_bytes() for path in sorted(ROOT.glob("briefs/*.md"))), *[STEPS.encode()] * 2]
        with self._written("brief.md", mutated_bytes(random, random.choice(examples))) as path:
            brief_markdown(parse_brief(read_text(path), path.name)).encode()

    def prose(self, random: Random) -> None:
        redact("0123456789abcdef0123")  # loading the rules for secrets is no input's fault
        example = random.choice([*sorted(DIVES[1].glob("packets/*.md")), EXAMPLE / "packets/b.md"])
        with self._written("review.md", mutated_bytes(random, example.read_bytes())) as path:
            read_review(path, self._brief).packet.model_dump_json()

    def journal(self, random: Random) -> None:
        dive = random.choice(DIVES)
        self._open(dive, mutated_bytes(random, (dive / "journal.jsonl").read_bytes()))

    def entries(self, random: Random) -> None:
        entries = list(entries_of(dive := random.choice(DIVES)))
        kind = random.choice(sorted({entry["what"]["kind"] for entry in entries}))
        place = random.choice([place for place, entry in enumerate(entries) if entry["what"]["kind"] == kind])
        if random.random() < 0.75:
            entries[place] = mutated_json(random, entries[place])
        else:
            stranger = random.choice(entries_of(random.choice(DIVES)))
            moved = random.choice((entries.pop(place), entries[place - 1], stranger))
            entries.insert(random.randint(1, len(entries)), moved)
        entries = entries[: random.choice((place + 1, None))]
        self._open(dive, well_hashed(entries, fork=random.choice((0, 0, place))))

    def summary(self, random: Random) -> None:
        data = mutated_either_way(random, self._summary)
        with chdir(self._scratch), self._written("dives/example/summary.json", data):
            CliRunner().invoke(list_dives, random.choice(([], ["--json"])), catch_exceptions=False)

    def _open(self, dive: Path, journal: bytes) -> None:
        with self._written(f"journals/{dive.name}/journal.jsonl", journal) as path:
            state = DiveFolder(path.parent, "fuzz").state
            listing(state).model_dump_json()
            json.dumps([report(state), views_of(state)], ensure_ascii=False, allow_nan=False).encode()

    @contextmanager
    def _written(self, name: str, data: bytes) -> Iterator[Path]:
        (path := self._scratch / name).write_bytes(data)
        with in_time(data):
            yield path


READERS = [name for name in vars(Readers) if not name.startswith("_")]


class TooSlow(BaseException):
    """No reader catches it."""


@contextmanager
def in_time(data: bytes) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise TooSlow(f"{len(data):,} bytes")

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, BASE_SECONDS + SECONDS_A_MEGABYTE * len(data) / 1e6)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _place_of(error: BaseException) -> str:
    first, *inner = traceback.extract_tb(error.__traceback__)
    last = [first, *(frame for frame in inner if Path(frame.filename).is_relative_to(ROOT / "macprobe"))][-1]
    return f"{os.path.relpath(last.filename, ROOT)}:{last.lineno} {type(error).__name__}"


def fuzz(read: Callable[[Random], None], options: argparse.Namespace) -> int:
    """Prints each kind of fault once, and returns how many inputs had one."""
    end, ends, seen = time.process_time() + options.seconds, dict.fromkeys(("read", "refused", "faults"), 0), set()
    for number in islice(count(options.first), options.inputs):
        try:
            read(Random(f"{options.seed} {number}"))
            ends["read"] += 1
        except MacprobeError:
            ends["refused"] += 1
        except (Exception, TooSlow) as error:
            if options.inputs == 1:
                raise
            ends["faults"] += 1
            if (place := _place_of(error)) not in seen:
                seen.add(place)
                print(f"  {read.__name__} {number}: {place} {str(error)[:80]!a}", flush=True)
        if time.process_time() > end:
            break
    tally = ", ".join(f"{number:,} {end}" for end, number in ends.items())
    print(f"{read.__name__}: {sum(ends.values()):,} inputs, {tally}", flush=True)
    return ends["faults"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=READERS, action="append")
    parser.add_argument("--seconds", type=float, default=30, help="of CPU, for each reader")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--inputs", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({f"XDG_{kind}_HOME": f"{scratch}/{kind}" for kind in ("CONFIG", "STATE", "CACHE")})
        readers = Readers(Path(scratch))
        return int(sum(fuzz(getattr(readers, name), options) for name in options.only or READERS) > 0)


if __name__ == "__main__":
    sys.exit(main())
