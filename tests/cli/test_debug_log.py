import logging
import os
import re
import subprocess
import sys

import pytest

from macprobe.engine import debug_log
from macprobe.engine.debug_log import log_file
from tests.support.console import console
from tests.support.provider import Fail
from tests.support.shop import PACKETS, files

KEY = "plum-orchard-4471"
PRIVATE = (KEY, "off MySQL", "move-orders", "INSERT INTO", "def save", "single writer")

# Loaded by the worker as it starts, like a library that prints what passes through it.
CHATTY = """
import json, sys

def loads(line, *more, loads=json.loads, **options):
    order = loads(line, *more, **options)
    if isinstance(order, dict) and "route" in order:
        print("chatty: the key is", order["route"]["api_key"], file=sys.stderr)
        print("chatty: the request is", order["request"]["messages"], file=sys.stderr)
        print(*(each["content"] for each in order["request"]["messages"]), file=sys.stderr)
    return order

if "macprobe.seats.worker" in sys.orig_argv:
    json.loads = loads
"""


@pytest.fixture
def keyed(shop, monkeypatch):
    monkeypatch.setenv("SHOP_PASS", KEY)
    shop.seat("abc", each='api_key_env = "SHOP_PASS"')
    return shop


def leaks(text):
    return [words for words in PRIVATE if words in text]


def test_it_tells_what_happened_and_nothing_that_a_provider_echoed(keyed, provider):
    echo = f"Bad key {KEY} for: How should orders move off MySQL?"
    provider.script("a", Fail(503, echo), files(PACKETS["a"]))
    provider.script("b", Fail(401, echo))
    result = keyed.dive()

    log = log_file().read_text()
    assert result.status == 3
    assert re.search(r"dive --json \(macprobe \S+, litellm \S+, .*Python 3", log)
    assert re.search(r"step freeze: done, \d+\.\d+ s", log)
    assert re.search(r"seat a, openai/a at 127.*: Fault, overloaded, HTTP 503, \d", log)
    assert "seat a, tier1: trying again in 0 s" in log
    assert re.search(r"seat a, .*: done, 100 tokens in, 20 out, \d", log)
    assert re.search(r"seat b, .*: Fault, auth, HTTP 401", log)
    assert "SeatFailed, exit status 3" in log
    assert leaks(log) == []
    assert "step freeze" not in result.stderr
    assert log_file().stat().st_mode & 0o077 == 0


def test_it_holds_what_the_worker_prints_but_no_key_or_prompt(keyed, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(CHATTY)
    command = [sys.executable, "-m", "macprobe", "--verbose", "dive", "briefs/orders.md", "--seat", "a", "--json"]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(tmp_path)}, capture_output=True, text=True)

    log = log_file().read_text()
    assert done.returncode == 0, done.stderr
    assert "worker: chatty: the key is [key]" in log
    assert "worker: chatty: the request is" in log
    assert "worker: chatty: the key is [key]" in done.stderr
    assert leaks(log) == []


def test_it_holds_why_a_local_server_did_not_start(shop):
    shop.write({"bad.gguf": b"GGUF?", "local.toml": '[[seat]]\nname = "a"\nmodel = "gguf/bad.gguf"'})
    assert shop.run("doctor", "--config", "local.toml").status == 3
    assert re.search(r"bad\.gguf: .*failed to (read|load)", log_file().read_text())


@pytest.mark.parametrize("words", [("--verbose", "list"), ("list", "--verbose")])
def test_verbose_goes_before_or_after_the_verb_and_leaves_no_handler(shop, words):
    result = shop.run(*words, "--json")
    assert "litellm" in result.stderr
    assert result.json == shop.run("list", "--json").json
    assert logging.getLogger("macprobe").handlers == []


def test_the_words_of_a_command_stay_out(shop):
    shop.run("quick", "Do we fire Acme?", "--not", "Not about Zenith", "--config", "Acme.toml")
    log = log_file().read_text()
    assert "quick --not --config" in log
    assert not re.search("Acme|Zenith", log)


def test_it_is_bounded(shop, monkeypatch):
    monkeypatch.setattr(debug_log, "MAX_BYTES", 500)
    for _ in range(20):
        shop.run("config")
    sizes = [path.stat().st_size for path in log_file().parent.glob("debug.log*")]
    assert len(sizes) == 2
    assert max(sizes) < 800


def test_a_log_that_cannot_be_written_stops_nothing(shop):
    log_file().unlink()
    log_file().mkdir()
    result = shop.run("config")
    assert (result.status, result.stderr) == (0, "")


def test_doctor_names_it(shop):
    assert str(log_file()) in shop.run("doctor", "--json").stdout


def crash(*_):
    raise ValueError(PRIVATE[1])


@pytest.mark.parametrize(("verb", "method"), [("list", "summaries"), ("skills", "skills")])
def test_a_crash_names_it_and_leaves_its_place_there(shop, monkeypatch, verb, method):
    monkeypatch.setattr(f"macprobe.engine.Project.{method}", crash)
    with pytest.raises(ValueError, match=re.escape(str(log_file()))):
        shop.run(verb)
    log = log_file().read_text()
    assert re.search(r"(?s)crashed with ValueError.*in crash", log)
    assert leaks(log) == []


async def test_so_does_a_crash_of_the_console(shop):
    with pytest.raises(ValueError, match=re.escape(str(log_file()))):
        async with console(shop) as user:
            user.app.call_next(crash)
            await user.pilot.pause()
