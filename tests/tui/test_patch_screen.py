import asyncio

import pytest

from macprobe.records.build import Flag
from tests.support.building import builds_with, judges
from tests.support.built import PAY, SECRET, build, mended, planned
from tests.support.console import console


async def test_a_flagged_patch_is_read_asked_about_and_applied(shop):
    await asyncio.to_thread(planned, shop)
    build(shop, flags=[Flag(kind="outside_paths", path="NOTES.md")])
    async with console(shop, (80, 24), dive=shop) as user:
        await user.sees("patch flagged", "Read the patch")
        await user.press("p")
        await user.sees("exit 1", "exit 0", "Auditor b confirms", "NOTES.md is outside")
        await user.press("end")
        await user.sees("9 +         client.refund(order.total, key=order.id)")
        assert SECRET not in user.text
        await user.press("a")
        await user.sees("Apply it anyway?")
        assert (shop.root / "app/pay.py").read_text() == PAY
        await user.press("y")
        await user.sees("w-1 is done", "patch applied")
    assert (shop.root / "app/pay.py").read_text() == mended(PAY)


@pytest.mark.sandboxed
async def test_a_wave_is_built_after_its_price_and_applied_with_one_key(shop):
    await asyncio.to_thread(planned, shop)
    await asyncio.to_thread(builds_with, shop, "sed s/RETRIES/TRIES/ app/pay.py > new && mv new app/pay.py")
    shop.provider.script("a", judges("true"))
    async with console(shop, (80, 24), dive=shop) as user:
        await user.press("end", "B")
        await user.sees("Build w-1?", "mason builds w-1 (untried as a builder)")
        assert not shop.state.builds
        await user.press("y")
        await user.sees("patch ready", "Read the patch")
        await user.press("p")
        await user.sees("Apply to your working tree")
        await user.press("a")
        await user.sees("w-1 is done")
    assert (shop.root / "app/pay.py").read_text() == PAY.replace("RETRIES", "TRIES")
