"""The console, open on a dive that something else is running."""

import asyncio
import subprocess
import sys
import threading

from macprobe.engine import Project
from macprobe.records.elsewhere import WHOLE_DIVE
from macprobe.store.claims import Claims
from macprobe.tui.screens import home
from tests.support.console import console
from tests.support.shop import PACKETS, files


async def test_it_follows_from_home_to_the_map_asks_nobody_twice_and_keeps_edits(shop, monkeypatch):
    monkeypatch.setattr(home, "RELIST_SECONDS", 0.05)
    answer = threading.Event()
    shop.provider.script("b", files(PACKETS["b"], wait=answer))
    with Project.open(shop.root, backends=shop.backends) as other:
        async with console(shop) as ui:
            dive = other.start("briefs/orders.md")
            await ui.sees("Move orders to Postgres")
            await ui.press("enter")
            await ui.sees("Freeze it")
            running = asyncio.create_task(dive.advance())
            await ui.sees("running seat b", "At work in the other macprobe", "Following the other", "2 of 3")
            await ui.press("enter")
            await ui.sees("Its results")
            answer.set()
            await running
            await ui.sees("DISAGREE")
            await ui.until(lambda: "Another macprobe" not in ui.text)
            with dive.stored.claimed("the ballot"):
                await ui.sees("running the ballot")
                await ui.press("home", "p")
                await ui.type("Not this quarter.", "enter")
                await ui.sees("OUT 1")
                dive.panel.appoint(None)  # The other process writes next, without having looked.
    assert shop.state.map.row("decision").bucket == "out"
    assert [len(shop.tier1_requests(seat)) for seat in "abc"] == [1, 1, 1]


async def test_nothing_is_launched_between_the_other_processes_steps_and_the_console_takes_over_if_it_stops(shop):
    with Project.open(shop.root, backends=shop.backends) as other:
        await (dive := other.start("briefs/orders.md")).advance("freeze")
        async with console(shop, dive=dive) as ui:
            await ui.sees("Launch 3 seats")
            with dive.stored.claimed(WHOLE_DIVE):
                await ui.press("enter")
                await ui.sees("Its results")
                assert not shop.state.launched
                dive.panel.launch(["a", "b"])
                await ui.sees("a · openai", "Following the other")
            await ui.sees("Run a, b")
    assert not shop.provider.requests


def test_a_claim_is_seen_while_its_process_lives_and_no_longer(tmp_path):
    holds = (
        "import pathlib, sys; from macprobe.store.claims import Claims\n"
        "with Claims(pathlib.Path(sys.argv[1])).holding('seat a'): print(flush=True); input()"
    )
    claims, pipe = Claims(tmp_path), subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", holds, tmp_path], stdin=pipe, stdout=pipe) as holder:
        holder.stdout.readline()
        with claims.holding("seat a") as took_a, claims.holding("seat b") as took_b:
            assert (took_a, took_b, claims.of_others()) == (False, True, ["seat a"])
        holder.kill()
    assert claims.of_others() == []
