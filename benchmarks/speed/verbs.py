"""The CPU time of every verb and MCP tool, on work of the usual size and on ten times that."""

import asyncio
import os
import shlex
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner
from mcp import Client

from benchmarks.speed import material, setting, tour
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.growth import children_cpu
from benchmarks.speed.models import Models
from benchmarks.speed.processes import MACPROBE, Command
from macprobe.cli import main
from macprobe.cli.invocation import Invocation
from macprobe.engine.agent import AgentProject
from macprobe.engine.errands import Errands
from macprobe.evidence.site import find_browser
from macprobe.mcp.server import build
from macprobe.seats.backends import Backends
from tests.support.agent import Agent
from tests.support.site import Reply, serve_site

WORST = 3
KINDS = {"": "without a model", "*": "with models", "+": "as an MCP tool"}
_SIGNING_IN = Reply("<script>setTimeout(close, 1000)</script>", headers={"Set-Cookie": "sid=1"})

Spent = dict[str, float]
"""Seconds of CPU, by the line of the tour. A tool's name begins with +."""


def every_verb(bench: Bench) -> list[Figure]:
    material.fetch_encoder()
    usual, large = (_measure(bench, times) for times in (1, 10))
    growth = {name: large[name] / usual[name] for name in usual}
    slowest, steepest = sorted(large, key=large.__getitem__, reverse=True), max(growth, key=growth.__getitem__)
    method = (
        f"The most of {len(usual)} runs, which take in every verb and tool, each timed once by CPU, with "
        f"{setting.CLAIMS} claims and with ten times the claims, diff, document and doctrine. A verb that calls no "
        "model is a real process. The rest run in a process that has loaded macprobe. The time of its litellm worker, "
        "its encoder and the instant seats is left out."
    )
    figures = []
    for mark, kind in KINDS.items():
        worst = [name for name in slowest if name[0] * (name[0] in KINDS) == mark][:WORST]
        figures += [Figure(f"CPU of `{_short(name)}` {kind}, at ten times", large[name], "s") for name in worst]
    detail = {"usual": usual, "large": large}
    return [*figures, Figure(f"Growth of `{_short(steepest)}`", growth[steepest], "times", 10, method, detail)]


def _short(line: str) -> str:
    return " ".join(word for word in line.lstrip("*+").split() if "{" not in word)


def _measure(bench: Bench, times: int) -> Spent:
    root, home = bench.folder(), bench.folder()
    with Models() as models, serve_site({"/": _SIGNING_IN}) as site:
        browser = _windowless_browser(home)
        with patch.dict(os.environ, _apart(home), clear=True), chdir(root), closing(Backends()) as backends:
            setting.furnish(root, models, times, browser)
            timer, names = _Timer(models), tour.Names(root, site.url)
            for line in tour.LINES:
                words = shlex.split(line.removeprefix("*").format_map(names))
                with timer.timing(line):
                    _run_here(words, backends) if line.startswith("*") else _run_alone(words, root, models)
                names.note_dive_of(words[0])
            asyncio.run(_tools(root, backends, names, timer.timing))
    return timer.spent


class _Timer:
    def __init__(self, models: Models) -> None:
        self._models = models
        self.spent: Spent = {}

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        before = self._now()
        yield
        self.spent[name] = self._now() - before

    def _now(self) -> float:
        return time.process_time() + children_cpu() - self._models.cpu


def _run_here(words: list[str], backends: Backends) -> None:
    done = CliRunner().invoke(main, words, catch_exceptions=False, obj=Invocation(backends, at_terminal=False))
    require(done.exit_code == 0, f"{shlex.join(words)} ended with status {done.exit_code}: {done.output[-2000:]}")


def _run_alone(words: list[str], root: Path, models: Models) -> None:
    asked = len(models.requests)
    Command([MACPROBE, *words], root).output()
    require(len(models.requests) == asked, f"{shlex.join(words)} called a model.")


def _apart(home: Path) -> dict[str, str]:
    """A home and a PATH in which macprobe finds no agent, and a made-up key for `init` to propose a panel from."""
    for program in filter(None, map(shutil.which, ("git", "bwrap", "sh"))):
        (home / Path(program).name).symlink_to(program)
    (home / ".gitconfig").write_text("[user]\nname = Benchmark\nemail = benchmark@example.com\n")
    cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))  # it holds the encoder
    return {"HOME": str(home), "PATH": str(home), "XDG_CACHE_HOME": cache, "DISPLAY": "none", "GEMINI_API_KEY": "none"}


def _windowless_browser(home: Path) -> Path:
    require(browser := find_browser(None), "`login` needs a browser.")
    program = home / "browser"
    command = shlex.join([browser, "--headless", "--blink-settings=allowScriptsToCloseWindows=true"])
    program.write_text(f'#!/bin/sh\nunset DISPLAY\nPATH={os.defpath} exec {command} "$@"\n')
    program.chmod(0o755)
    return program


def tool_calls(dive: str, reproduced: str) -> dict[str, dict[str, object]]:
    """`wait` is timed with each tool whose work it waits for."""
    review = {"dive": dive}
    row = review | {"row": reproduced}
    return {
        "start_dive": {"question": "Should dives be merged?", "not_about": ["Naming"], "options": ["Yes", "No"]},
        "start_review": {"intent": "Refund each order once."},
        "read": review,
        "read all": review | {"row": "all"},
        "read a row": row,
        "search": {"words": "journal"},
        "ask": row | {"question": "Why?"},
        "comment": row | {"text": "Noted."},
        "recheck": review,
        "wait": review,
    }


async def _tools(root: Path, backends: Backends, names: tour.Names, timing: Callable) -> None:
    with AgentProject.around(root, None, backends) as project:
        async with Client(build(project, Errands(project))) as client:
            for name, arguments in tool_calls(names["review"], names["reproduced"]).items():
                with timing(f"+{name}"):
                    said = await Agent(client).finish(name.split()[0], **arguments)
                require("error" not in said and said.get("status") != "stopped", f"{name}: {said}")
