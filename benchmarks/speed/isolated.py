"""The rows that run the peers, in a network namespace with loopback only. dissenter looks for updates at start."""

import json
import socket
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from benchmarks.speed import material
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, Unfinished, require
from benchmarks.speed.models import Models
from benchmarks.speed.peers import PEERS, Peer
from benchmarks.speed.processes import MACPROBE, ROOT, Command

UNSHARE = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
HEADLESS = "Headless, three instant seats, to the map"


def headless(bench: Bench) -> list[Figure]:
    material.fetch_encoder()
    return measure("headless", bench)


def measure(row: str, bench: Bench) -> list[Figure]:
    try:
        subprocess.run([*UNSHARE, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        raise Unfinished("It runs only in a network namespace, and `unshare -rn ip link set lo up` failed.") from None
    for peer in PEERS if bench.peers else ():
        peer.install(bench.peers)
    inside = [sys.executable, "-m", __name__, row, bench.scratch, str(bench.runs), bench.peers or ""]
    return [Figure(**fields) for fields in json.loads(Command([*UNSHARE, *inside], ROOT).output())]


def _help(bench: Bench) -> list[Figure]:
    return [
        Figure.of_runs(f"`--help`: {peer}", command.times(bench.runs, "Usage"), None, "")
        for peer in PEERS
        for command in [peer.command(bench.peers, bench.folder(), "--help")]
    ]


def _headless(bench: Bench) -> list[Figure]:
    return [*_own_dive(bench), *(figure for peer in PEERS if bench.peers for figure in _peer_dive(peer, bench))]


def _own_dive(bench: Bench) -> list[Figure]:
    with Models() as models:
        space = material.workspace(bench.folder(), models)
        command = Command([MACPROBE, "dive", material.BRIEF, "--json"], space.root)
        memory, requests = command.peak_megabytes(), _requests(models)
        seconds = [command.timed()[0] for _ in range(bench.runs)]
    for folder in space.dive_folders():
        material.require_whole_map(space.open_dive(folder.name).state, 3)
    method = "The example's brief and packets on macprobe's source, with a clerk."
    return [
        Figure.of_runs(HEADLESS, seconds, 0.85, f"{method} {len(requests)} requests.", requests=requests),
        Figure("Headless, memory", memory, "MB", 400, "The peak sum of resident memory over the process tree."),
    ]


def _peer_dive(peer: Peer, bench: Bench) -> list[Figure]:
    with Models() as models:
        folder = bench.folder()
        memory = peer.command(bench.peers, folder, *peer.prepare(folder, models)).peak_megabytes()
        requests = _requests(models)
    seconds = [_peer_seconds(peer, bench) for _ in range(bench.runs)]
    method = f"Three instant models and a summing-up, with no evidence to read. {len(requests)} requests."
    return [
        Figure.of_runs(f"Headless: {peer}", seconds, None, method, requests=requests),
        Figure(f"Headless, memory: {peer}", memory, "MB"),
    ]


def _peer_seconds(peer: Peer, bench: Bench) -> float:
    with Models() as models:
        folder = bench.folder()
        seconds, output = peer.command(bench.peers, folder, *peer.prepare(folder, models)).timed()
    require(peer.finished(folder, output, models), f"{peer} did not finish its job: {output[-1000:]}")
    return seconds


def _requests(models: Models) -> list[dict[str, object]]:
    received = [*models.preflights, *models.requests]
    return [{"model": each.model, "path": each.path, "characters": len(each.text)} for each in received]


def _inside(row: str, scratch: str, runs: str, peers: str) -> None:
    require([name for _, name in socket.if_nameindex()] == ["lo"], "There is more than loopback here.")
    bench = Bench(Path(scratch), int(runs), Path(peers) if peers else None)
    print(json.dumps([asdict(figure) for figure in {"help": _help, "headless": _headless}[row](bench)]))


if __name__ == "__main__":
    try:
        _inside(*sys.argv[1:])
    except Unfinished as error:
        sys.exit(str(error))
