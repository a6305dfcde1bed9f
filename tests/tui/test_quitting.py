"""Leaving the console."""

from tests.support.console import console
from tests.support.provider import Stall


async def test_ctrl_q_asks_while_work_runs_and_quits_when_pressed_again(shop, provider):
    provider.script("a", Stall())
    await shop.dive_aside("--until", "freeze")
    async with console(shop, dive=shop) as user:
        await user.sees("Launch 3 seats")
        await user.press("enter")
        await user.until(lambda: provider.requests)
        await user.press("ctrl+q")
        await user.sees("Quit while work is running?")
        await user.press("ctrl+q")
        assert user.app.return_code == 0
