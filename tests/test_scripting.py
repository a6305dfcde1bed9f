"""The library as a stranger uses it."""

import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from macprobe import DiveOptions, Project
from macprobe.engine.debug_log import log_file
from macprobe.errors import BadInput
from tests.support.provider import Fail
from tests.support.shop import PACKETS, files

PAGE = Path(__file__).parents[1] / "docs/automation.md"
AFTERWARDS = """
import logging, os
assert not logging.root.handlers and not logging.getLogger("macprobe").handlers
try:
    while os.waitpid(-1, os.WNOHANG)[0]:
        pass
except ChildProcessError:
    print("No process is left.")
"""


@pytest.fixture
def elsewhere(shop, tmp_path, monkeypatch):
    (folder := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def project(shop, elsewhere):
    with Project.open(shop.root, backends=shop.backends) as project:
        yield project


def test_the_manuals_own_code_runs_from_an_unrelated_folder(shop, provider, elsewhere):
    for seat, answer in PACKETS.items():
        provider.script(seat, files(answer), files(answer))
    blocks = re.findall(r"(?s)```python\n(.*?)```", PAGE.read_text())
    logged = log_file().read_text()

    script = [sys.executable, "-c", "\n".join([*blocks, AFTERWARDS])]
    done = subprocess.run(script, env=os.environ | {"HOME": str(shop.root.parent)}, capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (0, "")
    assert len(blocks[0].splitlines()) <= 10
    for said in ("x1 disagree Every write", "Tier 1 will cost: 3 questions", "a: sealed", "No process is left."):
        assert said in done.stdout
    assert "Only the binlog sees every write." in (shop.folder / "plan.md").read_text()
    assert "<style>" in (shop.root / "orders.html").read_text()
    assert list(elsewhere.iterdir()) == []
    assert log_file().read_text() == logged


def test_calls_wait_for_the_budget_on_one_event_loop_and_then_another(shop, provider, project):
    for seat, answer in PACKETS.items():
        provider.script(seat, Fail(400, "Not yet"), files(answer))
    dive = project.start("briefs/orders.md", DiveOptions(token_budget=25_000))  # one call's worst case at a time
    asyncio.run(dive.advance("freeze"))
    asyncio.run(dive.step.tier1().run())
    assert len(dive.state.failures) == 3
    asyncio.run(dive.advance())
    assert len(dive.state.packets) == 3


def test_settings_are_named_from_the_project(shop, elsewhere):
    shop.write({"cheap.toml": "budget = 1"})
    assert Project.open(shop.root, config="cheap.toml").settings().budget == 1


def test_mistakes_are_refused_and_change_nothing(shop, project):
    with pytest.raises(BadInput, match="no such folder"):
        Project.open(shop.root / "misspelt")
    dive = project.start("briefs/orders.md")
    entries = dive.refresh()
    with pytest.raises(BadInput, match='no step "maps"'):
        asyncio.run(dive.advance("maps"))
    with pytest.raises(BadInput, match="Nothing is frozen"):
        asyncio.run(dive.step.tier1().run())
    assert dive.refresh() == entries
