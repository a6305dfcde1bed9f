"""The plan that code alone gives, from the claims' own fields."""

import random
from collections import Counter
from datetime import UTC, datetime

import pytest

from macprobe.method.plan.writing import make_plan
from macprobe.records import journal
from macprobe.records.brief import Brief, Evidence
from macprobe.records.dive import DiveState
from macprobe.records.map.conflict_map import ConflictMap
from macprobe.records.map.edits import Move, Rule, Sort
from macprobe.records.map.row import Position, Row
from macprobe.records.packet import Packet
from macprobe.records.problems import to_place, unsorted
from macprobe.records.sealed import SealedPacket, Statement
from macprobe.records.seat import Panelist
from macprobe.records.settings import Budget
from macprobe.views.model.plan import PlanView

OPTIONS = ("Merge it", "Hold it", "Rewrite it")


def said(seat, reports="problem", side="for", **fields):
    return {"seat": seat, "side": side, "reports": reports, "severity": "major"} | fields


def dive(rows, choices=("Hold it", "Hold it"), options=OPTIONS, causes=(), diff="a..b"):
    """Options are named by their words here, so that a test can put them in any order."""
    ids = {words: f"o{number}" for number, words in enumerate(options, 1)}
    brief = Brief(
        title="Pager", question="Merge it?", anti_brief=("Style",), options=options, evidence=Evidence(diff=diff)
    )
    state = DiveState("pager", brief, "Ada", datetime.now(UTC), Budget())
    for seat, choice in zip("ab", choices, strict=True):
        packet = Packet(choice=ids[choice], summary="", claims=())
        state.file(SealedPacket(author=Panelist(name=seat, family=seat), blind=True, packet=packet, checked=()))
    chosen = [Position.of(each.statements[0], each.packet.choice, "id") for each in state.packets.values()]
    built = [Row(id="decision", kind="decision", text=brief.question, positions=chosen)]
    for key, claims in rows.items():
        positions = []
        for claim in map(dict, claims):
            side, name = claim.pop("side"), f"{claim['seat']}.{key}"
            claim["options"] = [ids[words] for words in claim.get("options", ())]
            kind = "condition" if claim["reports"] == "condition" else "claim"
            state.statements[name] = Statement(id=name, kind=kind, text=f"{name} says", **claim)
            positions.append(Position.of(state.statements[name], side, "clerk"))
        built.append(Row(id=key, kind="claim", text=key, positions=positions, part_of=dict(causes).get(key)))
    state.draft = ConflictMap(built)
    return state


def record(state, what):
    state.apply(journal.Entry(at=datetime.now(UTC), by="Ada", what=what))


def edit(state, change):
    record(state, journal.Edited(edit=change))


def plan(state):
    record(state, journal.Planned(plan=make_plan(state)))
    return PlanView.of(state, state.plan)


def work(state):
    return {item.title: item.rows for item in plan(state).work}


def drop(state, item):
    dropped = {"status": "dropped", "dropped_by": "Ada", "dropped_why": "Rare."}
    record(state, journal.Itemised(item=item.model_copy(update=dropped)))


def test_one_fix_is_one_item_an_effect_goes_with_its_cause_and_minor_problems_go_together():
    rows = {
        "closes": [said("a", fix="Detach it.", severity="blocker")],
        "breaks": [said("b", fix="Skip the tests.")],
        "leaks": [said("a", fix="Flush."), said("b", fix="detach it")],
        "slow": [said("a")],
        "typo": [said("a", severity="minor", fix="Spell it.")],
        "stale": [said("b", severity="minor")],
        "neat": [said("a", "benefit")],
        "short": [said("b", "fact")],
    }
    state = dive(rows, causes={"breaks": "closes"})
    assert work(state) == {
        "Detach it": ("closes", "breaks", "leaks"),
        "Fix: slow": ("slow",),
        "Fix 2 minor problems": ("stale", "typo"),
    }
    assert state.work[-1].parts == ("Fix: stale", "Spell it")


def test_a_condition_is_work_only_under_the_choice_that_it_was_set_on():
    state = dive({"tests": [said("a", "condition")], "notice": [said("b", "condition")]}, ("Merge it", "Hold it"))
    assert work(state) == {"Decide: Merge it?": ("decision", "notice", "tests")}
    edit(state, Rule(rows=("decision",), side="o1", why="So."))
    assert work(state) == {"a.tests says": ("tests",)}
    assert [(each.row, each.standing) for each in plan(state).avoided] == [("notice", "a condition of o2")]


def test_a_disputed_problem_is_settled_first_and_then_fixed_in_the_words_of_the_claim_that_reports_it():
    state = dive({"safe": [said("a", "benefit"), said("b", side="against", title="It races")]})
    assert work(state) == {"Settle whether this is so: It races": ("safe",)}
    edit(state, Rule(rows=("safe",), side="against", why="So."))
    assert work(state) == {"Fix: It races": ("safe",)}
    edit(state, Rule(rows=("safe",), side="for", why="So."))
    assert work(state) == {}


def test_rows_of_unknown_kind_wait_in_one_item_and_so_do_bound_problems_under_a_ruling_in_own_words():
    state = dive({"r1": [said("a", None)], "r2": [said("b", None)], "r3": [said("a", options=["Merge it"])]})
    assert work(state) == {"Sort 2 findings that may call for work": ("r1", "r2")}
    edit(state, Sort(rows=("r1",), reports="problem"))
    assert work(state) == {"Sort 1 finding that may call for work": ("r2",), "Fix: r1": ("r1",)}

    state = dive({"r3": [said("a", options=["Merge it"])]}, ("Merge it", "Hold it"))
    edit(state, Rule(rows=("decision",), why="Merge half."))
    assert work(state)["Sort 1 finding that may call for work"] == ("r3",)


def test_a_design_has_still_to_be_built_once_its_problems_are_mended():
    state = dive({"r1": [said("a", options=["Rewrite it"])]}, ("Rewrite it", "Rewrite it"), diff=None)
    assert list(work(state)) == ["Fix: r1", "Rewrite it"]


def test_parking_or_dropping_accepts_the_risk_and_never_that_of_a_later_problem():
    minor = {"severity": "minor"}
    state = dive(
        {"r1": [said("a")], "r2": [said("a", **minor)], "r3": [said("a", **minor)], "r4": [said("a", "fact", **minor)]}
    )
    drop(state, plan(state).work[-1])
    edit(state, Move(rows=("r1",), bucket="out", why="Not ours."))
    edit(state, Sort(rows=("r4",), reports="problem"))
    assert {each.row: each.standing for each in plan(state).accepted} == {
        "r1": "parked by Ada: Not ours.",
        "r2": "dropped by Ada: Rare.",
        "r3": "dropped by Ada: Rare.",
    }
    assert work(state)["Fix: r4"] == ("r4",)


def random_dive(seed, options):
    draw = random.Random(seed)
    keys = [f"r{number}" for number in range(draw.randint(1, 12))]

    def claim(seat):
        reports = draw.choice(["problem"] * 4 + ["benefit", "fact", "condition", None])
        return said(
            seat,
            reports,
            draw.choice(["for", "for", "for", "against"]),
            severity=draw.choice(["blocker", "major", "minor"]),
            fix=draw.choice(["", "Lock it", "Drop it", f"Mend {draw.random()}"]),
            options=draw.sample(OPTIONS, 0 if reports == "condition" else draw.choice([0, 0, 1, 2])),
        )

    rows = {key: [claim(seat) for seat in draw.choice(["a", "b", "ab"])] for key in keys}
    causes = {key: draw.choice(keys) for key in keys if draw.random() < 0.3}
    state = dive(rows, draw.choices(OPTIONS, k=2), options, causes, draw.choice(["a..b", None]))
    for _ in range(draw.randint(0, 5)):
        key, option = draw.choice(keys), f"o{options.index(draw.choice(OPTIONS)) + 1}"
        change = draw.choice(
            [
                Rule(rows=(key,), side=draw.choice(["for", "against"]), why="So."),
                Rule(rows=("decision",), side=option, why="So."),
                Rule(rows=("decision",), why="Neither."),
                Move(rows=(key,), bucket="out", why="Later."),
                None,
            ]
        )
        if change:
            edit(state, change)
        elif items := plan(state).work:
            drop(state, draw.choice(items))
    return state


@pytest.mark.parametrize("seeds", [range(start, start + 100) for start in (0, 100, 200)])
def test_every_standing_problem_has_exactly_one_place_whatever_the_order_of_the_options(seeds):
    for seed in seeds:
        state, shuffled = random_dive(seed, OPTIONS), random_dive(seed, (*OPTIONS[1:], OPTIONS[0]))
        view, other = plan(state), plan(shuffled)
        assert [(each.id, each.title, each.rows) for each in view.work] == [
            (each.id, each.title, each.rows) for each in other.work
        ], seed
        assert [each.row for each in view.avoided] == [each.row for each in other.avoided], seed

        places = Counter(key for item in view.work for key in item.rows)
        places.update(each.row for each in (*view.accepted, *view.avoided))
        for row in to_place(state):
            assert (places[row.id] or places[row.context.cause]) == 1, (seed, row.id)
        may_be_work = {"decision", *(row.id for row in (*to_place(state), *unsorted(state)))}
        assert set(places) <= may_be_work, seed
        assert len({item.id for item in view.work}) == len(view.work), seed
