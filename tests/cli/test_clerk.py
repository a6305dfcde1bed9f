"""What the clerk's groups and links become on the map."""

import pytest

from macprobe.method.tier2.routing import Router
from macprobe.records.answer import answer_of
from macprobe.records.map.wording import voices
from macprobe.records.problems import to_place
from macprobe.views.model.seats import PacketView
from tests.support.clerk import clerk, lines_of
from tests.support.provider import Call, Fail
from tests.support.shop import IN_SETTLE, claim, files, packet

LEAK, LEAK_AGAIN = "Each run leaks a connection.", "A connection is leaked on every run."
BYPASS, REPORTS = "The nightly job bypasses OrderRepo.", "The reports tool edits orders by hand."


@pytest.fixture
def drafted(shop, provider):
    def drafted(answer, *packets):
        shop.seat("abcd", top="panel = 3", clerk='"d"')
        for seat, each in zip("abc", [*packets, packet(), packet()], strict=False):
            provider.script(seat, files(each))
        provider.script("d", answer)
        assert shop.dive().status == 0
        return shop.state

    return drafted


def row_of(state, key):
    return next(row for row in state.map.rows.values() if key in [each.statement for each in row.positions])


def on_row(state, key):
    return {each.statement: each.side for each in row_of(state, key).positions}


def test_a_group_gives_its_row_a_title_and_a_skill_and_fills_in_only_what_authors_left_out(drafted, shop):
    says = {"title": "Runs leak connections", "kind": "problem", "options": ["o2"], "skill": "security"}
    state = drafted(
        clerk(same=[["leak"]], says={"leak": says, "cheap": says}),
        packet("o1", claim(LEAK), claim("It is cheap.", title="Cheap to run", kind="benefit")),
        packet("o1", claim(LEAK_AGAIN, kind="problem")),
    )
    row, cheap = row_of(state, "a.c1"), row_of(state, "a.c2")
    assert (row.label, row.bucket, row.skill, row.options) == ("Runs leak connections", "agree", "security", ())
    assert {each.seat: (each.reports, each.options) for each in row.positions} == {
        "a": ("problem", ("o2",)),
        "b": ("problem", ()),
    }
    assert Router(shop.workspace, shop.workspace.open_dive(state.id)).propose(row).skill == "security"
    assert (cheap.label, cheap.reports, cheap.options) == ("Cheap to run", "benefit", ())


def test_a_condition_is_a_row_that_joins_its_equals_and_folds_under_its_problem(drafted):
    state = drafted(
        clerk(same=[["Close the"]], effects={"Close the": LEAK}, opposes=[["Freeze", "No freeze"]]),
        packet("o1", claim(LEAK, kind="problem"), conditions=["Close the connection"]),
        packet("o1", conditions=["Close the connection first", "Freeze deploys"]),
        packet("o1", claim("No freeze of deploys is needed.", kind="fact")),
    )
    row = row_of(state, "a.if1")
    assert (row.text, row.options, row.bucket) == ("This is required: Close the connection", ("o1",), "agree")
    assert row.context.cause == row_of(state, "a.c1").id
    assert row_of(state, "b.if2").bucket == "disagree"


def test_an_option_with_changes_is_that_option_and_never_plain_assent(drafted, shop):
    words = "None as written. Dual-write, but from one service only."
    state = drafted(clerk(same=[["Dual-write"]]), packet(words))
    assert (state.map.row("decision").bucket, on_row(state, "a.choice")["a.choice"]) == ("agree", "o1")
    assert [each.text for each in answer_of(state).conditions] == [words]
    assert "with 1 condition" in answer_of(state).verdict


def test_only_an_unknown_can_become_a_note(drafted, shop):
    state = drafted(clerk(notes=["nothing"]), packet("o1", claim("It logs nothing."), unknowns=["I ran nothing."]))
    assert state.asides == {"a.u1"}
    assert [row.text for row in state.map.rows.values() if "nothing" in row.text] == ["It logs nothing."]
    shown = PacketView.of(state, "a")
    assert (shown.notes, shown.unknowns) == (("I ran nothing.",), ())
    assert shop.then("verify").status == 0


@pytest.mark.parametrize("fails_first", [False, True])
def test_each_problem_behind_a_crux_has_its_own_row_and_is_still_shown_as_a_reason(
    drafted, shop, provider, fails_first
):
    careful = clerk(same=[[BYPASS]], says={BYPASS: {"kind": "problem"}})
    against = {"cruxes": {"x1": "against"}}
    drafted(
        Fail(400, "Oops") if fails_first else careful,
        packet("o1", claim(BYPASS, IN_SETTLE, crux="x1"), claim(REPORTS, crux="x1", kind="problem"), **against),
        packet("o1", claim(BYPASS, crux="x1"), claim("Two writers exist.", crux="x1", kind="fact"), **against),
    )
    provider.script("d", careful)
    shop.then("resume")
    state = shop.state
    assert sorted(row.text for row in to_place(state)) == [BYPASS, REPORTS]
    assert (row_of(state, "a.c1").bucket, row_of(state, "b.c2").id) == ("agree", "x1")
    (reasons,) = (voice for voice in voices(state, state.map.row("x1")) if voice.seat == "a")
    assert (reasons.words, len(reasons.citations)) == (f"{BYPASS}\n{REPORTS}", 1)


@pytest.mark.parametrize("link", [{"opposes": ["x1"]}, {"part_of": "x1"}])
def test_a_second_reading_of_a_crux_folds_under_it(drafted, link):
    narrower = "Migrations do not go through it."
    both = packet("o1", claim(narrower, kind="fact"), cruxes={"x1": "for"})
    state = drafted(clerk(same=[[narrower]], says={narrower: link}), both, both)
    assert (state.map.row("x1").bucket, row_of(state, "a.c1").context.cause) == ("agree", "x1")


def test_a_problem_that_denies_a_crux_keeps_its_row_and_objects_to_the_crux(drafted):
    agreeing = packet("o1", cruxes={"x1": "for"})
    denying = packet("o1", claim(BYPASS, kind="problem"))
    state = drafted(clerk(says={BYPASS: {"opposes": ["x1"]}}), agreeing, agreeing, denying)
    assert (state.map.row("x1").bucket, row_of(state, "c.c1").kind) == ("disagree", "claim")


def test_two_groups_that_oppose_a_third_do_not_share_a_side_and_neither_is_agreed(drafted):
    each = packet("o1", claim("It loses rows."), claim("It is slow."))
    answer = clerk(same=[["loses"], ["slow"]], opposes=[["loses", "flawless"], ["slow", "flawless"]])
    state = drafted(answer, each, each, packet("o1", claim("It is flawless.")))
    assert on_row(state, "a.c1").get("a.c2") != on_row(state, "a.c1")["a.c1"]
    assert {row_of(state, key).bucket for key in ("a.c1", "a.c2", "c.c1")} == {"disagree"}


def test_a_chain_of_effects_folds_under_its_root_and_a_circle_folds_nothing(drafted):
    words = ["Leak.", "Pool empties.", "Checkout stalls.", "Hen.", "Egg."]
    effects = {"Pool": "Leak", "Checkout": "Pool", "Hen": "Egg", "Egg": "Hen", "Leak": "Leak"}
    state = drafted(clerk(effects=effects), packet("o1", *(claim(each, kind="problem") for each in words)))
    root = row_of(state, "a.c1").id
    assert [row_of(state, f"a.c{n}").context.cause for n in range(1, 6)] == [None, root, root, None, None]


@pytest.mark.parametrize(
    ("groups", "ending"),
    [
        ([{"members": ["s1", "s2"], "opposes": ["s2"]}], ""),
        ([{"members": ["s1", "s2"]}, {"members": ["s2"]}], ""),
        ([{"members": ["s1", "s9"]}], ""),
        ([{"members": ["s1", "s2"]}], " So it goes." * 120 + " But not in production."),
    ],
    ids=["opposes itself", "repeated", "omitted", "clipped"],
)
def test_a_doubtful_group_is_never_agreed(drafted, provider, groups, ending):
    answer = Call("submit_groups", {"groups": groups})
    state = drafted(answer, packet("o1", claim(LEAK + ending)), packet("o1", claim(LEAK_AGAIN)))
    assert len(lines_of(provider.requests_for("d")[0].text, "s")) == 2
    assert {row_of(state, key).bucket for key in ("a.c1", "b.c1")} == {"unknown"}
