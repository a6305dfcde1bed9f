"""Each reader, with the examples that it is fed."""

import json
import shutil
import signal
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from click.testing import CliRunner

from benchmarks.fuzz.journals import DIVES, EXAMPLE, FIXTURES, ROOT, odd_journal
from benchmarks.fuzz.mutation import mutated_bytes, mutated_either_way
from benchmarks.fuzz.views import show_every_way
from macprobe.cli.reading import list_dives
from macprobe.errors import MacprobeError
from macprobe.evidence.secrets import redact
from macprobe.formats.answers import read_lookups, read_packet
from macprobe.formats.brief import brief_markdown, parse_brief
from macprobe.method.tier1.outside import read_review
from macprobe.records.packet import Packet
from macprobe.store.dive import DiveFolder
from macprobe.store.files import read_text
from macprobe.store.summary import keep_summary

BASE_SECONDS, SECONDS_A_MEGABYTE = 1.0, 20.0

STEPS = """## Question\nWhich?\n## Options\n- Cards\n- Table\n## Anti-brief\n- Not speed\n## Evidence
- url: http://localhost:3000/a\n  - click "Go"\n  - fill "Name" with $NAME\n  - press Ctrl+K\n  - select "A" in "Plan"
- http://localhost:3000/b then hover "Menu" and scroll to the bottom\n- repo: .\n- withhold: docs/*.md\n"""


@cache
def _packets() -> list[Any]:
    packets = [json.loads(path.read_bytes())["packet"] for path in sorted(EXAMPLE.glob("packets/*.json"))]
    return [packet | {"claims": packet["claims"][:2]} for packet in packets]


class Readers:
    """Each method mutates an example, and reads it as the product would."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._brief = scratch, parse_brief(read_text(EXAMPLE / "brief.md"), "brief.md")
        for dive in DIVES:
            shutil.copytree(dive, scratch / dive.relative_to(ROOT), dirs_exist_ok=True)
        self._listed = shutil.copytree(EXAMPLE, scratch / "listed/dives/example")
        keep_summary(listed := DiveFolder(self._listed, "fuzz"), with_views=True)
        self._show(listed)  # compiling the templates is no input's fault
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
        example = random.choice([*sorted(FIXTURES.glob("format-1/dive/packets/*.md")), EXAMPLE / "packets/b.md"])
        with self._written("review.md", mutated_bytes(random, example.read_bytes())) as path:
            read_review(path, self._brief).packet.model_dump_json()

    def journal(self, random: Random) -> None:
        dive = random.choice(DIVES)
        self._open(dive, mutated_bytes(random, (dive / "journal.jsonl").read_bytes()))

    def entries(self, random: Random) -> None:
        self._open(*odd_journal(random))

    def summary(self, random: Random) -> None:
        data = mutated_either_way(random, self._summary)
        with chdir(self._scratch / "listed"), self._written("listed/dives/example/summary.json", data):
            CliRunner().invoke(list_dives, random.choice(([], ["--json"])), catch_exceptions=False)

    def _open(self, dive: Path, journal: bytes) -> None:
        """A round is read as part of its hardening."""
        name = str(dive.relative_to(ROOT))
        try:
            with self._written(f"{name}/journal.jsonl", journal):
                opened = DiveFolder(self._scratch / name.partition("/rounds/")[0], "fuzz")
                self._show(opened)
        finally:
            shutil.copy(dive / "journal.jsonl", self._scratch / name)

    def _show(self, dive: DiveFolder) -> None:
        try:
            show_every_way(dive.state, dive.raw)
        except MacprobeError as error:
            raise AssertionError(f"It opened, and then: {error}").with_traceback(error.__traceback__) from None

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
