"""What an agent cannot do through the server."""

import asyncio
import shutil
import threading

import pytest

from macprobe.store import ledger
from macprobe.store.approval import agents_state
from tests.support.agent import DECISION, connected, until
from tests.support.shop import PACKETS, files

# A call is held at $1, and costs $1 when it uses all of its 1,000 tokens.
PRICED = "input_price = 0\noutput_price = 1000\nmax_tokens = 1000"


async def test_evidence_and_dives_outside_the_workspace_are_refused(shop, tmp_path):
    (tmp_path / "notes.md").write_text("Private.")
    (shop.root / "link.md").symlink_to(tmp_path / "notes.md")
    await shop.dive_aside("--until", "freeze")
    elsewhere = shutil.copytree(shop.folder, tmp_path / "elsewhere")
    async with connected(shop) as agent:
        for path in ("../notes.md", "../absent.md", "link.md", shop.provider.url, f"{shop.provider.url} press Tab"):
            assert "only evidence inside the workspace" in (await agent.dive(paths=[path]))["error"]
        assert "There is no dive" in (await agent.call("read", dive=str(elsewhere)))["error"]
        assert (await agent.call("wait", dive=shop.folder.name))["status"] == "stopped"  # it is the operator's
        smuggled = f"## Evidence\n- file: {tmp_path / 'notes.md'}\n- url: {shop.provider.url}\n  - press Tab"
        await agent.call("start_dive", **DECISION, context=smuggled)
    assert not shop.state.brief.evidence.walks
    assert shop.state.integrator == "an agent (coder)" and not shop.state.brief.evidence.files
    assert len(shop.workspace.dive_folders()) == 2 and "Private" not in shop.sent


@pytest.mark.parametrize(
    ("names", "top", "asks"),
    [
        ("a", "mcp_budget = 1", "Spend up to $20 on a dive"),
        ("a", "budget = 1\nmcp_budget = 2", "Let agents spend up to $2 a day"),
        ("ab", "budget = 1\nmcp_budget = 1", "openai/b"),
    ],
)
async def test_an_edit_that_allows_more_waits_for_the_operator_even_after_a_restart(shop, names, top, asks):
    config = shop.root / "macprobe.toml"
    shop.seat("a", top="budget = 1\nmcp_budget = 1")
    async with connected(shop, config=config) as agent:
        shop.seat(names, top=top, trusted=False)
        assert asks in (await agent.dive())["error"]
    async with connected(shop, config=config) as agent:
        assert asks in (await agent.dive())["error"]
        assert not shop.workspace.dive_folders()
        shop.run("trust")
        assert (await agent.call("start_dive", **DECISION))["status"] == "running"


async def test_the_cap_holds_across_servers_and_restarts_until_the_operator_raises_it(shop):
    shop.seat("a", top="mcp_budget = 1.5", each=PRICED)
    release = threading.Event()
    shop.provider.script("a", files(PACKETS["a"], usage=(10, 1000), wait=release))
    async with connected(shop) as one, connected(shop) as other:
        first = asyncio.create_task(one.dive())
        await until(lambda: shop.provider.requests)
        second = (await other.call("start_dive", **DECISION))["dive"]
        assert (await other.call("wait", dive=second, seconds=0.3))["status"] == "running"
        release.set()
        assert (await first)["status"] == "done"
        assert "mcp_budget is $1.5" in (await other.finish("wait", dive=second))["error"]
    async with connected(shop) as agent:
        assert "macprobe trust" in (await agent.finish("wait", dive=second))["tell_operator"]
        assert len(shop.provider.requests) == 1
        shop.seat("a", top="mcp_budget = 3", each=PRICED)
        assert (await agent.finish("wait", dive=second))["status"] == "done"


async def test_tokens_of_unknown_price_are_capped_for_a_day(shop, monkeypatch):
    shop.seat("a", top="mcp_token_budget = 50_000")
    shop.provider.script("a", files(PACKETS["a"], usage=(45_000, 10)))
    async with connected(shop) as agent:
        assert (await agent.dive())["status"] == "done"
        refusal = await agent.dive()
        assert "mcp_token_budget is 50,000" in refusal["error"]
        monkeypatch.setattr(ledger, "DAY_SECONDS", 0)
        assert (await agent.finish("wait", dive=refusal["dive"]))["status"] == "done"


async def test_a_call_of_a_killed_server_counts_at_its_worst(shop):
    shop.seat("a", top="mcp_budget = 1.5", each=PRICED)
    with ledger.Ledger(agents_state(shop.root)).opened() as charges:
        charges["killed"] = ledger.Charge(at=ledger.time.time(), dollars=1, tokens=0)
    async with connected(shop) as agent:
        assert "have spent $1.00" in (await agent.dive())["error"]
    assert not shop.provider.requests


async def test_an_old_commit_does_not_bring_back_a_seat_that_the_operator_removed(shop):
    shop.commit({"macprobe.toml": (shop.root / "macprobe.toml").read_text()})
    shop.commit({"README.md": "# The shop\n"})
    shop.seat("a")
    async with connected(shop) as agent:
        assert (await agent.finish("start_review", range="HEAD~1..HEAD"))["status"] == "done"
    assert {request.model for request in shop.provider.requests} == {"a"}
