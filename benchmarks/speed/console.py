"""The console's rows, each from a real process in a pseudo-terminal."""

import shutil
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median, quantiles

from benchmarks.speed import material
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.models import CHUNK_CHARS, Models, Trickle, after
from benchmarks.speed.processes import MACPROBE, megabytes
from benchmarks.speed.terminal import QUIET_SECONDS, Terminal, terminal
from macprobe.records.journal import Drafted
from macprobe.records.map.row import DECISION, Position, Row
from macprobe.store.dive import DiveFolder
from macprobe.store.workspace import Workspace
from tests.support.shop import files

HOME, MAP = "Start a new dive", "UNKNOWN "
AGREED_MAP = "AGREE "
"""Where seats agree on much, the other buckets are below the screen."""
ENTER, DOWN, UP, SAVE = "\r", "\x1b[B", "\x1b[A", "\x13"
SEAT_SECONDS = {"a": 1.0, "b": 1.5, "c": 2.0}
CLERK_SECONDS = 0.5
TYPING_SECONDS = 15
FEW, MANY = 50, 500
MOVES, EDITS = 80, 40
STREAMED_CLAIMS = 30


def first_frame(bench: Bench) -> list[Figure]:
    with Models() as models:
        root = material.workspace(bench.folder(), models).root
    shutil.copytree(material.EXAMPLE, root / "dives" / "example")
    seconds, memory = zip(*[_open_home(root) for _ in range(bench.runs + 1)][1:], strict=True)
    return [
        Figure.of_runs("Console's first frame", list(seconds), 0.25, "From the start until Home is written."),
        Figure("Console's first frame, memory", max(memory), "MB", 120, "The process tree, once Home is at rest."),
    ]


def launch(bench: Bench) -> list[Figure]:
    material.fetch_encoder()
    waiting = max(SEAT_SECONDS.values()) + CLERK_SECONDS
    seconds = [_launch_to_map(bench) - waiting for _ in range(bench.runs)]
    method = (
        f"The example's brief is typed in {TYPING_SECONDS} s, and each screen is left as soon as it shows. "
        f"The slowest seat and the clerk take {waiting} s, which is subtracted."
    )
    return [Figure.of_runs("Launch key to map, beyond the models", seconds, 0.08, method)]


def paint(bench: Bench) -> list[Figure]:
    few, many = _paints(bench, FEW), _paints(bench, MANY)
    return [figure for kind in many for figure in _paint_figures(kind, few[kind], many[kind])]


def stall(bench: Bench) -> list[Figure]:
    material.fetch_encoder()
    streaming, throughout = zip(*(_stalls(bench) for _ in range(bench.runs)), strict=True)
    method = (
        f"How late a 5 ms timer in the event loop comes, while packets of {STREAMED_CLAIMS} claims arrive "
        f"{CHUNK_CHARS} characters at a time, until the last is sealed. The median of each run's worst."
    )
    return [
        Figure("Longest stall while five seats stream", median(streaming), "ms", 50, method, {"runs": streaming}),
        Figure("Longest stall from launch key to map", median(throughout), "ms", detail={"runs": throughout}),
    ]


def _open_home(root: Path) -> tuple[float, float]:
    with terminal([MACPROBE], root) as user:
        seconds = user.sees(HOME, "Merge teammates")
        user.settles()
        return seconds, megabytes(user.pid)


def _launch_to_map(bench: Bench) -> float:
    with Models() as models:
        space = material.workspace(bench.folder(), models)
        for (name, delay), packet in zip(SEAT_SECONDS.items(), material.PACKETS, strict=False):
            models.script(name, after(delay, lambda _, packet=packet: files(packet)))
        models.script("clerk", after(CLERK_SECONDS, material.CLERK))
        with terminal([MACPROBE], space.root) as user:
            _type_brief(user)
            _reach_launch(user)
            user.press(ENTER)
            seconds = user.sees(MAP)
    material.require_whole_map(_only_dive(space).state, len(SEAT_SECONDS))
    return seconds


def _type_brief(user: Terminal) -> None:
    brief = DiveFolder(material.EXAMPLE, "Benchmark").state.brief
    paths = [line[2:] for line in (material.EXAMPLE / "brief.md").read_text().splitlines() if line[:7] == "- path:"]
    fields = [[brief.question], brief.options, brief.cruxes, brief.anti_brief, paths]
    user.sees(HOME)
    user.press("n")
    user.sees("What must be decided?")
    user.type("\t".join(ENTER.join(lines) for lines in fields), TYPING_SECONDS)
    user.press(SAVE)


def _reach_launch(user: Terminal) -> None:
    user.sees("See who sits")
    user.press(ENTER)
    user.sees("in parallel and blind")  # until every cost is shown, the key launches nothing


def _stalls(bench: Bench) -> tuple[float, float]:
    seats, log = "abcde", bench.folder() / "beats"
    claims = material.made_up_claims(len(seats) * STREAMED_CLAIMS)
    with Models() as models:
        space = material.workspace(bench.folder(), models, seats)
        for number, name in enumerate(seats):
            models.script(name, Trickle("submit_packet", material.packet_of(claims[number :: len(seats)])))
        heartbeat = [sys.executable, "-P", Path(__file__).with_name("heartbeat.py"), log]
        with terminal([*heartbeat, "dive", material.BRIEF], space.root) as user:
            _reach_launch(user)
            launched = time.time()
            user.press(ENTER)
            mapped = launched + user.sees(AGREED_MAP)
            user.settles()
    dive = _only_dive(space)
    material.require_whole_map(dive.state, len(seats))
    began, ended = zip(*models.trickled, strict=True)
    require(max(began) < min(ended), "The seats did not all stream at once.")
    # A console that falls behind is still reading long after the provider has finished writing.
    sealed = max(path.stat().st_mtime for path in dive.folder.glob("packets/*.json"))
    return _longest_stall(log, min(began), sealed), _longest_stall(log, launched, mapped)


def _longest_stall(log: Path, start: float, end: float) -> float:
    beats = (map(float, line.split()) for line in log.read_text().splitlines())
    return 1000 * max(came - due for due, came in beats if came > start and due < end)


def _paints(bench: Bench, rows: int) -> dict[str, list[float]]:
    space, dive = _map_of(bench, rows)
    entries = dive.entries
    with terminal([MACPROBE, "resume", dive.folder], space.root) as user:
        user.sees(MAP)
        user.settles()
        moves = _milliseconds(user, [DOWN] * (FEW - 2) + [UP] * (MOVES - FEW + 2))
        edits = _milliseconds(user, "=z" * (EDITS // 2))
    dive.refresh()
    require(dive.entries == entries + EDITS, f"{dive.entries - entries} of {EDITS} edits reached the journal")
    return {"Cursor move": moves, "Confirm or undo": edits}


def _milliseconds(user: Terminal, keys: Iterable[str]) -> list[float]:
    def painted(key: str) -> float:
        user.press(key)
        return 1000 * user.settles()

    return [painted(key) for key in keys]


def _map_of(bench: Bench, size: int) -> tuple[Workspace, DiveFolder]:
    """The draft is written by hand, so that it has just this many rows, and each can be confirmed."""
    seats, claims = "abcde", material.made_up_claims(size - 1)
    with Models() as models:
        space = material.workspace(bench.folder(), models, seats)
        for number, name in enumerate(seats):
            own = claims[number :: len(seats)] + claims[(number + 1) % len(seats) :: len(seats)]
            models.script(name, files(material.packet_of(own)))
        dive = material.dive(space, "tier1")
    statements = dive.state.statements.values()
    choices = tuple(Position.of(each, "o1", "id") for each in statements if each.kind == "choice")
    rows = [Row(id=DECISION, kind="decision", text=dive.state.brief.question, positions=choices)]
    for number, claim in enumerate(claims, 1):
        alike = tuple(Position.of(each, "for", "unconfirmed") for each in statements if each.text == claim["text"])
        rows.append(Row(id=f"r{number}", kind="claim", text=claim["text"], positions=alike))
    dive.record(Drafted(seats=tuple(seats), rows=tuple(rows), notes=()))
    return space, dive


def _paint_figures(kind: str, few: list[float], many: list[float]) -> list[Figure]:
    low, high = (quantiles(times, n=20, method="inclusive")[-1] for times in (few, many))
    method = (
        f"The 95th percentile of {len(many)} keys at 160x45, each from the key's write to the last byte "
        f"before {QUIET_SECONDS} s of silence."
    )
    return [
        Figure(f"{kind} to paint, {FEW} rows", low, "ms", detail={"median": median(few)}),
        Figure(f"{kind} to paint, {MANY} rows", high, "ms", 50, method, {"median": median(many)}),
        Figure(f"{kind}, {MANY} rows against {FEW}", high / low, "times", 2),
    ]


def _only_dive(space: Workspace) -> DiveFolder:
    (folder,) = space.dive_folders()
    return space.open_dive(folder.name)
