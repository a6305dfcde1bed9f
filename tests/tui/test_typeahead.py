"""Text that arrives faster than the console can act on it."""

import shutil

import pytest

from macprobe.method.brief.lessons import Lesson
from macprobe.store.drafts import UnsavedText
from tests.faults.test_format_1 import FIXTURES
from tests.support.console import console


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def draft(shop):
    return {field: text for field, text in UnsavedText(shop.workspace.root).load().items() if text}


@pytest.fixture
def dive(shop):
    shutil.copytree(FIXTURES / "dive", shop.root / "dives/dive")
    return shop.workspace.open_dive("dive")


async def test_a_burst_fills_the_fields_as_slow_typing_would(shop):
    async with console(shop) as user:
        await user.burst("n", "Which?\r", "one\rtwo\rthree\r\r", "It holdz\x7fs.\t", "Not this")
    assert draft(shop) == {
        "question": "Which?",
        "options": "one\ntwo\nthree\n",
        "cruxes": "It holds.",
        "anti_brief": "Not this",
    }


@pytest.mark.parametrize("arriving", ["Is it a+b - c?", pasted("Is it a+b - c?"), "Is " + pasted("it a+b") + " - c?"])
async def test_text_reaches_the_question_while_lessons_are_on_offer(shop, monkeypatch, arriving):
    monkeypatch.setattr("macprobe.engine.brief_draft.lessons_for", lambda *_: [Lesson("Was parked", "X", "crux", "Y")])
    async with console(shop) as user:
        await user.burst("n", arriving)
    assert draft(shop) == {"question": "Is it a+b - c?"}


async def test_keys_wait_for_each_dialog_of_a_chain(shop, dive):
    async with console(shop, dive=dive) as user:
        await user.sees("Plan")
        user.app.screen.open_stage("plan")
        await user.burst("+", "quit and drop\r", "\r", "a.py\r")
    item = shop.workspace.open_dive("dive").state.work[-1]
    assert (item.title, item.paths) == ("quit and drop", ("a.py",))


async def test_a_field_of_one_line_keeps_every_line_of_a_paste(shop, dive):
    async with console(shop, dive=dive) as user:
        await user.sees("Plan")
        user.app.screen.open_stage("plan")
        await user.burst("+", pasted("\rfirst\rsecond\r\nthird"), "\r\r\r")
    assert shop.workspace.open_dive("dive").state.work[-1].title == "first second third"
