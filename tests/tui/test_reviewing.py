"""A review in the console."""

import asyncio

import pytest

from macprobe.tui.app import ConsoleApp
from tests.support.console import console
from tests.support.shop import IN_SETTLE, claim, files, packet


async def test_a_review_is_started_from_home_and_stays_out_of_git_until_it_is_kept(shop):
    shop.seat("a")
    shop.commit({"macprobe.toml": (shop.root / "macprobe.toml").read_text()})
    async with console(shop, size=(80, 24)) as user:
        await user.press("v", "enter")
        await user.sees("Nothing to review")
        shop.git("switch", "-qc", "refunds")
        shop.commit({"refund.py": "pay()\n"})
        await user.press("v", "enter")
        await user.sees("Launch 1 seat")
        assert not shop.provider.requests
        await user.press("enter")
        await user.until(lambda: shop.state.draft)
        await user.press("escape")
        await user.sees("Verdict Review of refunds", "Open the verdict")
        assert "dives/" not in shop.git("status", "--porcelain")
        await user.press("G")
        await user.sees("kept  ")
    assert "dives/" in shop.git("status", "--porcelain")


@pytest.mark.parametrize(("problems", "resumes_at"), [([], "map"), (["Orders are paid twice."], "plan")])
async def test_a_planned_review_resumes_at_its_open_work_and_reviewing_it_shows_its_verdict(
    shop, monkeypatch, problems, resumes_at
):
    shop.seat("a")
    shop.commit({"macprobe.toml": (shop.root / "macprobe.toml").read_text()})
    shop.write({"refund.py": "pay()\n"})
    shop.provider.script("a", files(packet("o2", *(claim(text, IN_SETTLE, kind="problem") for text in problems))))
    await asyncio.to_thread(shop.run, "review")
    shop.then("map rule", "decision", "--side", "o2", "--why", "Not yet.")
    shop.then("plan write")
    async with console(shop, dive=shop) as user:
        await user.until(lambda: getattr(user.app.screen, "STAGE", "") == resumes_at)

    opened = []
    monkeypatch.setattr(ConsoleApp, "run", lambda app: opened.append(app._first_stage))
    await asyncio.to_thread(shop.run, "review", keys="")
    assert opened == ["map"]
