"""A seat drafts the steps, code checks them, and the Integrator approves."""

import asyncio

import pytest

from tests.support.console import console
from tests.support.planning import STEPS, decided, drafts, step
from tests.support.provider import Fail


@pytest.fixture
def rows(shop, provider):
    return decided(shop, provider)


def titles(result):
    return [item["title"] for item in result.json["plan"]["work"]]


def written(shop):
    return (shop.folder / "plan.md").read_text()


def test_no_verb_of_the_last_release_asks_a_seat_for_a_plan(shop, provider, rows):
    asked = len(provider.requests)
    assert shop.then("resume", "--until", "plan").status == shop.then("plan write").status == 0
    assert len(provider.requests) == asked
    assert "No seat drafted them" in written(shop)


def test_a_problem_placed_twice_is_placed_once_and_one_left_out_gets_the_item_that_code_wrote(shop, provider, rows):
    provider.script("d", drafts(step("Read the binlog", rows=[rows[0]]), step("Cut over", rows=[rows[0]], after=[1])))
    work = shop.then("plan draft", "--seat", "d").json["plan"]["work"]
    assert [(item["title"], item["rows"], item["after"]) for item in work] == [
        ("Read the binlog", [rows[0]], []),
        ("Cut over", [], ["s-1"]),
        ("Alert on lag", [rows[1]], []),
    ]


def test_a_draft_says_everywhere_that_it_is_not_approved_until_it_is(shop, provider, rows):
    def shown():
        exports = [shop.run(*verb, shop.folder.name) for verb in (("plan", "show"), ("export", "adr"))]
        order = shop.run("export", "order", shop.folder.name, "s-1")
        return ["not approved" in text for text in (written(shop), order.stdout, *(each.stdout for each in exports))]

    provider.script("d", drafts(*STEPS))
    assert shop.then("plan draft", "--seat", "d").json["stage"] == "plan"
    assert all(shown())
    assert shop.then("plan start", "s-1").status == shop.then("plan done", "s-1").status == 2
    assert shop.then("plan approve").status == 0 and not shop.state.steps_await_approval
    assert not any(shown())
    assert shop.then("plan start", "s-1").status == 0


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"rows": ["r99"]}, "r99"),
        ({"paths": ["../other/app.py"]}, "not a path inside"),
        ({"paths": ["~/notes"]}, "not a path inside"),
        ({"after": [1]}, "earlier steps"),
    ],
)
def test_a_step_that_code_refuses_is_sent_back(shop, provider, rows, fault, complaint):
    provider.script("d", drafts(step("Wrong", **fault)), drafts(step("Right")))
    assert titles(shop.then("plan draft", "--seat", "d"))[0] == "Right"
    assert complaint in str(provider.requests_for("d")[1].body["messages"][-1])


def test_with_a_failed_seat_the_plan_that_code_wrote_stands_and_says_so(shop, provider, rows):
    provider.script("d", Fail(402, "Your credit ran out"))
    assert shop.then("plan draft", "--seat", "d").status == 3
    assert "since d gave no draft" in written(shop)
    assert "Route the job through OrderRepo" in titles(shop.then("show"))


def test_a_stale_draft_gives_way_but_for_the_steps_that_were_edited(shop, provider, rows):
    provider.script("d", drafts(*STEPS))
    shop.then("plan draft", "--seat", "d")
    shop.then("plan edit", "s-2", "--title", "Cut over on a Sunday")
    shop.then("map rule", "decision", "--side", "o1", "--why", "Simpler.")
    now = titles(shop.then("plan write"))
    assert ("Cut over on a Sunday" in now, "Read the binlog" in now) == (True, False)
    assert "have changed since d drafted" in written(shop)
    assert "written for an earlier decision" in written(shop)


def test_a_discarded_draft_leaves_the_plan_that_code_wrote_and_a_dropped_item_can_come_back(shop, provider, rows):
    by_code = titles(shop.then("plan write"))
    provider.script("d", drafts(*STEPS))
    shop.then("plan draft", "--seat", "d")
    assert titles(shop.then("plan discard")) == by_code
    shop.then("plan drop", rows[0], "--why", "The job retires in May.")
    assert "The job retires in May." in written(shop).partition("## Accepted risks")[2]
    assert titles(shop.then("plan restore", rows[0])) == by_code


async def test_three_keys_draft_approve_and_go_on_and_nothing_is_asked_before_the_cost_is_shown(shop, provider, rows):
    await asyncio.to_thread(shop.then, "plan write")
    for seat in "abcd":
        provider.script(seat, drafts(*STEPS))
    asked = len(provider.requests)
    async with console(shop, dive=shop) as user:
        await user.sees("Alert on lag", "Draft the steps with")
        await user.press("enter")
        await user.sees("Draft the steps?", "1 question to")
        assert len(provider.requests) == asked
        await user.press("y")
        await user.sees("Read the binlog", "not approved")
        await user.press("enter")
        await user.sees("Save")
    assert "approved by" in written(shop)
