import contextlib
import os
import signal
import socket
import subprocess
import sys
import time

import pytest
from rich.text import Text

from benchmarks.soak.killer import Killer
from benchmarks.soak.stage import Stage
from benchmarks.soak.story import SHORT
from benchmarks.soak.witness import require_no_process
from macprobe.sandbox import sandbox_problem
from tests.support.provider import Stall

LEAVE_ALTERNATE_SCREEN = "\x1b[?1049l"
reads_proc = pytest.mark.skipif(sys.platform != "linux", reason="looks for stray processes in /proc")


@reads_proc
@pytest.mark.skipif(bool(sandbox_problem()), reason="no sandbox starts here")
def test_a_short_soak(tmp_path):
    killer = Killer(kills=4, seed=1)
    with Stage(tmp_path) as stage:
        tally = killer.play(stage, SHORT)["orders"]

    assert killer.landed.total() >= 2
    assert [tally[kind] for kind in ("filed", "tier1", "drafted", "edited", "tier2", "examined")] == [4, 7, 1, 2, 2, 1]


@reads_proc
def test_ctrl_c_ends_the_dive_and_its_children_quietly(shop, provider, tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    shop.write({"slow.sh": "sleep 120 & wait\n"})
    shop.seat("ab", top='[[seat]]\nname = "slow"\ncommand = "sh slow.sh"\nfamily = "meta"')
    provider.script("b", Stall())
    process = shop.spawn("dive", "briefs/orders.md", "--json")
    while not (provider.requests_for("b") and shop.state.packets and any((tmp_path / "tmp").glob("macprobe-seat-*"))):
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    _, said = process.communicate()

    assert (process.returncode, "Traceback" in said, "macprobe resume" in said) == (130, False, True)
    require_no_process(tmp_path)
    assert not any((tmp_path / "tmp").iterdir())
    assert (list(shop.state.packets), shop.state.failures, shop.then("verify").status) == (["a"], {}, 0)


def left_in_the_terminal(shop, *words, once, end):
    """The console's exit status, and what it wrote after it gave the terminal back."""
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "macprobe", *words]
    process = subprocess.Popen(command, cwd=shop.root, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    with os.fdopen(ours, "r+b", buffering=0) as terminal:
        shown = b""
        while once not in shown:
            shown += terminal.read(65536)
        end(process, terminal)
        with contextlib.suppress(OSError):  # how Linux says that the other end has closed
            while more := terminal.read(65536):
                shown += more
    _, after = shown.decode().split(LEAVE_ALTERNATE_SCREEN)
    return process.wait(), " ".join(Text.from_ansi(after.replace("\r", "")).plain.split())


def test_a_terminated_console_gives_the_terminal_back(shop):
    status, _ = left_in_the_terminal(shop, once=b"Quit", end=lambda process, _: process.terminate())

    assert status == 143


def test_quitting_leaves_the_answer_and_the_way_back(shop):
    status, left = left_in_the_terminal(shop, "example", once=b"AGREE", end=lambda _, keys: keys.write(b"q"))

    assert status == 0
    assert "Ruled; 3 of 3 chose it" in left
    assert left.endswith("macprobe resume example")


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """An empty cache, and a hub at a port that is ours and takes no connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        for name in ("XDG_CACHE_HOME", "HF_HOME"):
            monkeypatch.setenv(name, str(tmp_path / "cache"))
        yield


def test_a_first_run_with_no_network_says_so_and_can_be_resumed(shop, offline):
    (shop.root / "macprobe.toml").unlink()
    process = shop.spawn("dive", "briefs/orders.md", "--seat", "granite", "--seat", "smollm", "--json")
    _, said = process.communicate()

    assert (process.returncode, "Traceback" in said) == (3, False)
    assert all(words in said for words in ("Could not download", "Check the network", "macprobe resume"))
    assert shop.then("verify").status == 0
    assert sorted(shop.state.waiting) == ["granite", "smollm"]
