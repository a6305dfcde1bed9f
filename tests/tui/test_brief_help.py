from tests.support.console import console
from tests.support.proposals import CHECK, DRAFT, MADR, PRICED
from tests.support.provider import Fail
from tests.support.shop import PACKETS, files

SENTENCE = "How should orders move off MySQL?"


async def test_from_a_sentence_to_launch_in_six_keys(shop, provider):
    shop.seat("abc", each=PRICED)
    provider.script("a", DRAFT, files(PACKETS["a"]))
    async with console(shop, (80, 24)) as user:
        await user.press("n")
        await user.sees("A seat can help")
        await user.type(SENTENCE, "ctrl+g")
        await user.sees("draft the rest?", "127.0.0.1", "$0.0")
        assert not provider.requests
        await user.press("y")
        await user.sees("a suggests", "jobs/settle.py")
        await user.press("ctrl+s")
        await user.until(lambda: shop.workspace.dive_folders() and shop.state.freeze and not user.app.navigator.busy)
        await user.press("enter")
        await user.sees("Launch 3 seats")
        await user.press("enter")
        await user.until(lambda: shop.state.draft)
    assert shop.state.brief.question == SENTENCE
    assert (shop.state.calls[0].stage, shop.state.calls[0].seat) == ("brief", "a")


async def test_what_was_typed_stays_until_a_rewording_is_accepted(shop, provider):
    provider.script("a", Fail(401, "No."), DRAFT, CHECK)
    async with console(shop) as user:
        await user.press("n")
        await user.type(SENTENCE, "tab")
        await user.type("- change data capture.", "ctrl+g")
        await user.sees("draft the rest?")
        await user.press("y")
        await user.sees("Drafting the brief: a:")
        for key, offer in (("ctrl+g", "draft the rest?"), ("ctrl+r", "check the wording?")):
            await user.press(key)
            await user.sees(offer)
            await user.press("y")
            await user.sees("a suggests")
            await user.press("enter")
        typed = user.app.project.briefs.draft().typed
    assert typed["options"] == "- change data capture.\nDual-write from the application"
    assert typed["cruxes"] == "Every write goes through OrderRepo.\nEvery write is logged."


async def test_a_pasted_document_is_read_and_withheld(shop):
    shop.commit({"docs/adr.md": MADR})
    async with console(shop, (80, 24)) as user:
        await user.press("n")
        await user.type("Which way? ")
        await user.burst("\x1b[200~", MADR.replace("\n", "\r"), "\x1b[201~")
        await user.sees("Start the brief from this document?", "Stream the binlog", "Withheld")
        await user.press("enter", "ctrl+s")
        await user.until(lambda: shop.workspace.dive_folders() and shop.state.freeze)
    brief = shop.state.brief
    assert (brief.question, "docs/adr.md" in brief.evidence.withheld) == ("Which way?", True)
    assert "zebra" not in brief.model_dump_json()


async def test_a_document_is_named_by_its_path_and_can_be_shown(shop):
    shop.write({"adr.md": MADR})
    async with console(shop, (80, 24)) as user:
        await user.press("n")
        await user.type("adr.md", "enter")
        await user.sees("Withheld")
        await user.press("space")
        await user.sees("conclusion and all")
        await user.press("enter")
        brief = user.app.project.briefs.draft().finished()
    assert (brief.question, brief.evidence.files) == ("How should orders move off it?", ("adr.md",))
