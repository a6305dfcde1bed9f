"""A statement that every seat rejects is never shown as if it were so."""

import re

import pytest

from tests.support.console import console
from tests.support.shop import files, packet

CRUX = "Every write goes through OrderRepo"


@pytest.fixture
def rejected(shop):
    for seat in "abc":
        shop.provider.script(seat, files(packet(cruxes={"x1": "against"})))
    assert shop.dive("--until", "plan").status == 0
    return shop


def leads(text):
    """What stands before each mention."""
    return set(re.findall(rf"(\S+) +{CRUX}", " ".join(re.sub("<[^>]*>", " ", text).split())))


@pytest.mark.parametrize("kind", ["markdown", "adr", "html"])
def test_in_exports(rejected, kind):
    assert {lead.title() for lead in leads(rejected.then(f"export {kind}").json["text"])} == {"False:"}


def test_in_json_and_views(rejected):
    shown = rejected.then("show")
    assert (shown.row("x1")["held"], shown.row("x1")["reading"]) == ("against", f"False: {CRUX}.")
    assert [point["text"] for point in shown.json["plan"]["settled"]] == [f"False: {CRUX}."]
    assert {lead.title() for lead in leads((rejected.folder / "map.md").read_text())} == {"False:"}


async def test_in_the_console(shop):
    for seat in "abc":
        shop.provider.script(seat, files(packet(cruxes={"x1": "against"})))
    await shop.dive_aside("--until", "map")
    async with console(shop, dive=shop.workspace.open_dive(shop.folder.name)) as user:
        await user.sees(CRUX)
        await user.press("down")
        await user.sees(f"x1  False: {CRUX}")
        assert leads(user.text) == {"False:"}
