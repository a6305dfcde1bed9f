import threading

import pytest

from tests.support.console import console
from tests.support.machine import bare_machine
from tests.support.provider import Call, Fail
from tests.support.shop import IN_SETTLE, PACKETS, files
from tests.support.site import serve_site


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_a_whole_dive_and_the_start_of_the_next(shop, provider, size):
    shop.seat("abcd", top="panel = 3")
    released = threading.Event()
    provider.script("a", files(PACKETS["a"], wait=released))
    provider.script("c", Fail(402, "Your credit ran out"), files(PACKETS["c"]))
    verdict = {"outcome": "killed", "reasoning": "The nightly job bypasses it.", "citations": [IN_SETTLE]}
    provider.script("d", Call("submit_verdict", verdict))

    with serve_site({"/": "<title>Shop</title><h1>Checkout is open</h1>"}) as site:
        async with console(shop, size) as user:
            await user.sees("Start a new dive")
            await user.press("n")

            await user.sees("What must be decided?", "Example")
            await user.type("How should orders move off MySQL?", "enter")
            await user.type("Dual-write from the application\nChange data capture", "enter", "enter")
            await user.type("Every write goes through OrderRepo.", "ctrl+s")
            await user.sees("The anti-brief is required.")
            user.app.clear_notifications()
            await user.type("Not an ORM rewrite", "tab")
            await user.type(f"path: app/orders/\nurl: {site.url}/", "ctrl+s")

            await user.sees(f"at commit {shop.git('rev-parse', '--short=7', 'HEAD')}", "1 page", "2 screenshots")
            assert "Not an ORM rewrite" in (shop.root / "briefs/how-should-orders-move-off-mysql.md").read_text()
            await user.press("enter")

            await user.sees("anthropic", provider.url.removeprefix("http://"), "Launch 3 seats", "unknown price")
            assert not provider.requests
            await user.press("enter")

            await user.sees("sealed: 2 claims", "HTTP 402", "Waiting for 1 seat")
            released.set()
            await user.sees("Try the failed seat again")
            await user.press("r")

            await user.sees("Undecided", "DISAGREE 2")
            assert [len(shop.tier1_requests(seat)) for seat in "abcd"] == [1, 1, 2, 0]
            assert "Checkout is open" in shop.tier1_requests("b")[0].text
            await user.press("g", "down")
            await user.type("The binlog is the only complete record.", "enter")
            await user.sees("Change data capture. Ruled")
            await user.press("g")
            await user.sees("2 blocking rows first")
            await user.press("s")
            await user.sees("Which skill?")
            await user.press("enter")
            await user.sees("Which seat?")
            await user.press("enter")
            await user.sees("staffed")
            await user.press("p")
            await user.type("Operations owns this.", "enter")
            await user.sees("Sign the gate and go on to Tier 2")
            await user.press("g")

            await user.sees("Run 1 specialist")
            await user.press("enter")
            await user.sees("Run the specialists?", "unknown price")
            await user.press("y")
            await user.sees("KILLED", "The nightly job bypasses it.", "Write the plan")
            await user.press("enter")

            await user.sees("o2: Change data capture", "Dissent")
            await user.until((shop.folder / "plan.md").exists)
            plan = (shop.folder / "plan.md").read_text()
            assert "There is a single writer, so dual-writing is cheap." in plan
            assert "unreviewed" not in plan
            await user.press("enter")
            await user.sees("Draft the steps?")
            await user.press("n")
            await user.sees("Go on to the retro")
            await user.press("enter")

            await user.sees("How did the contested rows turn out?", "false", "1 of 1 citations")
            await user.press("down", "down", "1", "5", "3", "down", "enter")
            await user.type("Not the reporting replica", "enter")
            await user.press("enter")
            await user.type("jobs/settle.py", "enter")
            await user.press("s")
            await user.sees("Done", "1 outcome open", "Tier 2 skipped in 0 of 1")

            await user.press("w")
            await user.sees("openai/a", "too little evidence")
            await user.press("escape", "n")
            await user.sees("From earlier dives", "Not the reporting replica", "Was parked")
            await user.press("plus", "minus", "enter")
            await user.sees("✓ Anti-brief", "Proposed panel", "xai, untried")
            assert "✓ Evidence" not in user.text
            assert "anthropic," in user.text
            assert "openai," not in user.text


async def test_a_draft_survives_a_quit(shop):
    async with console(shop) as user:
        await user.press("n", *"Why?", "tab", *"Yes")

    async with console(shop) as user:
        await user.press("n")
        await user.sees("Your draft, as you left it", "Why?")
        await user.press("tab")
        await user.sees("Yes")


async def test_an_anti_brief_that_rules_out_an_option_is_questioned(shop):
    async with console(shop) as user:
        await user.press("n")
        await user.type("How should orders move?", "tab")
        await user.type("Dual-write\nChange data capture", "tab", "tab")
        await user.type("No dual-write", "ctrl+s")
        await user.sees("Keep the anti-brief as it is?", 'rule out the option "Dual-write"')
        await user.press("n")
        await user.sees("What this dive is not about")
    assert not shop.workspace.dive_folders()


async def test_evidence_that_is_not_there_leads_back_to_the_draft(shop):
    async with console(shop) as user:
        await user.press("n")
        await user.type("How should orders move?", "tab", "tab", "tab")
        await user.type("Not hosting", "tab")
        await user.type("rev: nowhere", "ctrl+s")
        await user.sees('no commit "nowhere"', "rev: nowhere", "✓ Question")
    assert not shop.workspace.dive_folders()
    assert [path.name for path in shop.workspace.briefs.iterdir()] == ["orders.md"]


async def test_the_brief_can_be_written_in_an_editor(shop, monkeypatch):
    monkeypatch.setenv("VISUAL", f"cp {shop.root}/briefs/orders.md")
    async with console(shop) as user:
        monkeypatch.setattr(user.app, "suspend", threading.Lock)  # a headless app has no terminal to hand over
        await user.press("n", "ctrl+o")
        await user.sees("How should orders move off MySQL?", "✓ Anti-brief", "✓ Evidence")


async def test_settings_that_came_with_a_clone_are_asked_about(shop, provider):
    shop.seat("de", trusted=False)
    async with console(shop, brief=shop.root / "briefs/orders.md") as user:
        await user.sees("Trust this file?", "openai/d at")
        assert not shop.workspace.dive_folders()
        await user.press("y")
        await user.sees("See who sits")
    assert not provider.requests


async def test_a_dive_with_no_panel_is_offered_one_which_is_written_on_a_yes(shop, monkeypatch):
    bare_machine(shop, monkeypatch, ANTHROPIC_API_KEY="made-up-1", XAI_API_KEY="made-up-2")
    await shop.dive_aside("--until", "freeze")
    async with console(shop) as user:
        await user.sees("No panel yet")
        await user.press("enter")
        await user.sees("api.anthropic.com", "api.x.ai")
        await user.press("n")
        await user.sees("No seat is ticked")
        assert not shop.workspace.settings().seat
        await user.press("i")
        await user.sees("Save this panel")
        await user.press("y")
        await user.sees("Launch 2 seats")
    assert [seat.lab for seat in shop.workspace.settings().seat] == ["anthropic", "xai"]


async def test_typing_a_question_closes_the_lessons_and_dismisses_none(shop):
    await shop.dive_aside()
    shop.then("retro", "--note", "Ask about refunds")
    async with console(shop) as user:
        await user.press("n")
        await user.sees("Only what you accept")
        await user.press(*"Why", *"not?")
        await user.sees("Whynot?", "Ask about refunds")


async def test_launch_terms_that_do_not_fit_say_so_and_can_be_read_to_the_end(shop):
    shop.seat("abcdefgh")
    await shop.dive_aside("--until", "freeze")
    async with console(shop, (80, 24)) as user:
        await user.press("enter")
        await user.sees("Launch 8 seats", "mistral", "more lines. Press m")
        await user.press("m")
        await user.sees("tokens of unknown price.")
        assert "more lines" not in user.text
        await user.press("m")
        await user.sees("Why", "more lines. Press m")


async def test_a_brief_is_not_asked_for_again_once_the_settings_are_trusted(shop):
    shop.seat("abd", trusted=False)
    async with console(shop) as user:
        await user.press("b", "enter")
        await user.sees("Trust this file?")
        await user.press("y")
        await user.sees("See who sits")
