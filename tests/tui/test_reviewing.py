"""A review in the console."""

from tests.support.console import console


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
