import json
import os
import subprocess
import sys
from itertools import pairwise

import pytest

from benchmarks.speed import tour, verbs
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Unfinished
from benchmarks.speed.processes import ROOT, Command
from benchmarks.speed.reading import help_page
from macprobe.cli import main
from tests.support.agent import connected


def speed(*options):
    command = [sys.executable, "benchmarks/speed", "--runs", "1", *options]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_the_cheap_rows_give_figures():
    rows = ["help", "list", "show", "first-frame"]
    done = speed("--no-peers", "--json", *(f"--only={row}" for row in rows))
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(done.stdout)
    *timed, memory = report["figures"]
    assert [figure["row"] for figure in timed] == rows
    for figure, (before, after) in zip(timed, pairwise(report["L_runs"]), strict=True):
        assert figure["in_L"] == pytest.approx(figure["value"] / ((before + after) / 2))
        assert figure["met"] == (figure["in_L"] <= figure["target"])
    assert memory["value"] > 10


def leaves(command, *words):
    if not hasattr(command, "commands"):
        return [" ".join(words)]
    return [leaf for name, each in command.commands.items() for leaf in leaves(each, *words, name)]


async def test_the_tour_leaves_out_no_verb_or_tool(shop):
    begun = {" ".join(line.lstrip("*").split()[:count]) for line in tour.LINES for count in (1, 2)}
    assert set(leaves(main)) - begun == set()
    async with connected(shop) as agent:
        offered = {tool.name for tool in (await agent.client.list_tools()).tools}
    assert offered - verbs.tool_calls("any", "r1").keys() == set()


def test_peers_are_refused_without_a_network_namespace(tmp_path, monkeypatch):
    (tmp_path / "unshare").symlink_to("/usr/bin/false")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(Unfinished, match="only in a network namespace"):
        help_page(Bench(tmp_path, 1, tmp_path / "peers"))
    assert not (tmp_path / "peers").exists()


def test_a_command_that_fails_gives_no_time(tmp_path):
    with pytest.raises(Unfinished, match="status 1: broken"):
        Command([sys.executable, "-c", "raise SystemExit('broken')"], tmp_path).timed()
