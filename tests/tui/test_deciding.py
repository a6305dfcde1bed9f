"""From the map to a decision: what it opens on, what it proposes, and how few keys the whole way takes."""

import pytest

from tests.support.console import console
from tests.support.planning import STEPS, drafts
from tests.support.provider import Call
from tests.support.shop import IN_REPO, IN_SETTLE, claim, files, packet

MOST_KEYS = 30
SIZES = [(80, 24), (160, 45)]
LONG = "Dual-writing loses an order whenever the second of its two writes times out"


def finding(title, kind, *options, **fields):
    return claim(f"{title}.", title=title, kind=kind, options=options, **fields)


@pytest.fixture
def agreed(shop, provider):
    """Every seat chooses o2, one of them on a condition, and nothing holds the gate."""
    findings = {
        "a": [
            finding("Ids run out in two years", "problem", severity="minor", basis="recalled"),
            finding("Settlement skips the repo", "problem", severity="major", fix="Call save.", citations=[IN_SETTLE]),
        ],
        "b": [finding(LONG, "problem", "o1", severity="major"), finding("The binlog misses nothing", "benefit", "o2")],
        "c": [finding("Refunds go unrecorded", "problem", severity="minor")],
    }
    extra = {"b": {"conditions": ["Rehearse the rollback."]}, "c": {"unknowns": ["What is the peak rate?"]}}
    for seat, claims in findings.items():
        provider.script(seat, files(packet("o2", *claims, cruxes={"x1": "against"}, **extra.get(seat, {}))))


def line_of(user, words):
    return next(line for line in user.lines if words in line)


def row_of(shop, title):
    return next(row for row in shop.state.map.rows.values() if row.title.startswith(title))


@pytest.mark.parametrize("size", SIZES)
async def test_the_answer_leads_and_the_gravest_problem_is_open(shop, agreed, size):
    await shop.dive_aside()
    async with console(shop, size, dive=shop) as user:
        await user.sees("Call save.", "T true", "F false")
        answer = next(line for line in user.lines[1:] if line.strip())
        assert "Change data capture. 3 of 3 agree, with 1 condition." in answer
        assert "Settlement skips the repo" in line_of(user, "▌")
        assert "≈" not in user.text
        assert "peak rate" not in user.text
        await user.press("J", "J")
        await user.sees("UPDATE orders SET state")
        await user.press("end", "up")
        await user.sees("Dual-writing loses", "times out", "avoided", "recalled")
        await user.press("down", "enter", "down")
        await user.until(lambda: "peak rate" in line_of(user, "▌"))


@pytest.mark.parametrize("size", SIZES)
async def test_options_stand_side_by_side_and_an_agreed_one_is_decided_in_two_keys(shop, agreed, size):
    await shop.dive_aside()
    async with console(shop, size, dive=shop) as user:
        await user.press("o")
        await user.sees("By option", "with 1 condition")
        assert "o2: Change data capture" in line_of(user, "o1: Dual-write")
        assert "No problem raised" in line_of(user, "1 problem")
        await user.press("escape", "g")
        await user.sees("Condition from b: Rehearse the rollback.", "The seats agree.", "sign the gate as Integrator")
        await user.press("up", "enter")
        await user.sees("Type your reason")
        assert not shop.state.map.row("decision").ruling
        await user.press("down", "enter")
        await user.until(lambda: user.app.screen.STAGE == "plan")
    state = shop.state
    ruling = state.map.row("decision").ruling
    assert (ruling.side, ruling.why, state.gate, bool(state.plan)) == ("o2", "The seats agree.", "signed", True)


async def test_a_majority_is_proposed_but_is_no_reason_and_open_rows_hold_the_gate(shop):
    await shop.dive_aside()
    async with console(shop, dive=shop) as user:
        await user.press("g")
        await user.sees("2 blocking rows still open", "▌o1: Dual-write")
        await user.press("enter")
        assert not shop.state.map.row("decision").ruling
        await user.type("Fewer parts.", "enter")
        await user.sees("✓ rule on decision")
        assert "Every write goes through OrderRepo." in line_of(user, "▌")
        assert shop.state.gate == "unsigned"
        await user.press("down", "r")
        await user.type("I asked.", "enter")
        await user.sees("SETTLED 1")
    assert [row.bucket for row in shop.state.map.rows.values() if row.ruling] == ["disagree", "unknown"]


async def test_a_row_is_sorted_folded_and_unfolded(shop, agreed):
    await shop.dive_aside()
    async with console(shop, dive=shop) as user:
        await user.sees("Refunds go")
        await user.click("Refunds go")
        await user.press("f")
        await user.type("Settlement", "enter")
        await user.sees("↳ Refunds go unrecorded")
        assert row_of(shop, "Refunds").context.cause == row_of(shop, "Settlement").id
        await user.press("f")
        await user.sees("✓ unfold")
        await user.press("S", "down", "enter", "down", "down", "enter")
        await user.sees("benefit of o2")
    row = row_of(shop, "Refunds")
    assert (row.reports, row.options, row.context.cause) == ("benefit", ("o2",), None)


async def test_clean_agreement_is_questioned_only_while_the_map_is_open(shop, agreed):
    await shop.dive_aside()
    async with console(shop, dive=shop) as user:
        await user.sees("too clean")
        await user.press("g", "enter")
        await user.until(lambda: user.app.screen.STAGE == "plan")
        await user.press("left_square_bracket", "left_square_bracket")
        await user.sees("Ruled; 3 of 3")
        assert "too clean" not in user.text


async def test_a_selected_row_still_shows_that_it_blocks_and_help_has_only_our_keys(shop):
    await shop.dive_aside()
    async with console(shop, dive=shop) as user:
        await user.press("space")
        await user.sees("!! ◉ Every write")
        await user.press("question_mark", *"quit")
        await user.sees("everything so far is kept")
        assert "^q" not in user.text


async def test_a_seat_that_has_left_stops_only_the_challenges_that_need_it(shop):
    await shop.dive_aside()
    shop.seat("abd")
    async with console(shop, dive=shop) as user:
        await user.press("c")
        await user.sees("Challenge it how?")
        assert "cannot run" in line_of(user, "Debate")
        assert "cannot run" not in line_of(user, "Specialist")


async def test_a_design_decision_from_brief_to_retro_takes_few_keys(shop, provider):
    """Every key is counted but the letters of typed text: even the Enter that ends a line of the brief."""
    shop.seat("abcd", top="panel = 3")
    skips = finding("Settlement skips the repo", "problem", crux="x1", fix="Call save.", citations=[IN_SETTLE])
    check = {"command": "grep -c INSERT app/orders/repo.py", "shows": "1"}
    one_writer = finding("One class writes", "fact", crux="x1", citations=[IN_REPO], check=check)
    provider.script("a", files(packet("o1", one_writer, cruxes={"x1": "for", "x2": "for"})), drafts(*STEPS))
    provider.script("b", files(packet("o2", skips, cruxes={"x1": "against", "x2": "for"})))
    provider.script("c", files(packet("o2", cruxes={"x1": "against", "x2": "for"})))
    verdict = {"outcome": "killed", "reasoning": "The nightly job bypasses it.", "citations": [IN_SETTLE]}
    provider.script("d", Call("submit_verdict", verdict))

    async with console(shop, (80, 24)) as user:
        await user.press("n")
        await user.type("How should orders move off MySQL?", "enter")
        await user.type("Dual-write", "enter")
        await user.type("Change data capture", "enter")
        await user.type("One night's downtime", "tab")
        await user.type("Every write goes through OrderRepo.", "enter")
        await user.type("The binlog is on.", "tab")
        await user.type("Not an ORM rewrite", "ctrl+s")
        await user.sees("See who sits")
        await user.press("enter")
        await user.sees("Launch 3 seats")
        await user.press("enter")

        await user.sees("Undecided", "Rule on it")
        await user.press("c")
        await user.sees("Ballot", "Advocate", "Debate", "▌Specialist  proposed", "unknown price")
        assert not provider.requests_for("d")
        await user.press("enter")
        await user.sees("KILLED")
        await user.press("r")
        await user.sees("▌false", "Killed by d in Tier 2.")
        await user.press("enter", "g")
        await user.sees("▌o2: Change data capture")
        await user.type("Only the binlog sees every write.", "enter")

        await user.sees("Draft the steps with seat a")
        await user.press("enter")
        await user.sees("unknown price", "y yes")
        await user.press("y")
        await user.sees("Read the binlog", "Approve, and go on")
        await user.press("enter")
        await user.sees("How did the contested rows turn out?")
        await user.press("enter", "down", "enter", "down", "2", "5", "4", "s")
        await user.sees("Retro recorded")

    state = shop.state
    assert (len(state.brief.options), len(state.brief.cruxes), state.gate, state.stage) == (3, 2, "signed", "done")
    assert (state.map.row("x1").ruling.side, state.map.row("decision").held) == ("against", "o2")
    assert (state.retro.outcomes, len(state.retro.ratings)) == ({"decision": "o2"}, 3)
    assert "Cut over" in [item.title for item in state.work]
    assert len(user.pressed) <= MOST_KEYS, user.pressed
