"""Which problems stand, what folds under what, and what a choice with a condition is."""

import json
from datetime import UTC, datetime

import pytest

from macprobe.formats.answers import read_packet
from macprobe.records.answer import answer_of
from macprobe.records.brief import Brief
from macprobe.records.dive import DiveState
from macprobe.records.map.change import EditMade
from macprobe.records.map.conflict_map import ConflictMap
from macprobe.records.map.edits import Move, Rule, Sort
from macprobe.records.map.row import Position, Row
from macprobe.records.problems import open_problems, placements, unsorted
from macprobe.records.sealed import Statement
from macprobe.records.settings import Budget

BRIEF = Brief(title="Pager", question="Merge it?", anti_brief=("Style",), options=("Merge it", "Hold it"))


def row(key, *said, **fields):
    """Each of `said` is a seat, its side, what it reports, and any further fields of its position."""
    positions = [
        Position(statement=f"{seat}.{key}", seat=seat, side=side, link="clerk", reports=reports, **dict(*more))
        for seat, side, reports, *more in said
    ]
    return Row(id=key, kind="decision" if key == "decision" else "claim", text=key, positions=positions, **fields)


def dive(*rows, choices=("o2", "o2")):
    state = DiveState("pager", BRIEF, "Ada", datetime.now(UTC), Budget())
    rows = row("decision", *((seat, side, None) for seat, side in zip("ab", choices, strict=True))), *rows
    state.draft = ConflictMap(rows)
    for each in rows:
        kind = "choice" if each.id == "decision" else "claim"
        state.statements |= {
            p.statement: Statement(id=p.statement, seat=p.seat, kind=kind, text="") for p in each.positions
        }
    return state


def edit(state, change):
    state.map.edit(EditMade(change, change.describe(), "Ada", state.opened))


def rule(state, key, side):
    edit(state, Rule(rows=(key,), side=side, why="So."))


def standing(state):
    return [each.id for each in open_problems(state)]


@pytest.mark.parametrize("choice", ["o1", "o2"])
def test_a_fault_in_the_evidence_stands_whatever_is_chosen_and_one_seat_is_enough(choice):
    state = dive(row("r1", ("a", "for", "problem")), row("r2", ("a", "for", "benefit")), choices=(choice, choice))
    assert standing(state) == ["r1"]
    rule(state, "r1", "against")
    assert standing(state) == []


def test_a_problem_may_be_on_the_side_that_denies_the_row():
    state = dive(row("r1", ("a", "for", "benefit"), ("b", "against", "problem")))
    rule(state, "r1", "against")
    assert standing(state) == ["r1"]
    rule(state, "r1", "for")
    assert standing(state) == []


def test_a_problem_of_another_option_is_avoided_only_if_every_seat_confines_it():
    of_o1 = {"options": ("o1",), "severity": "blocker"}
    state = dive(
        row("r1", ("a", "for", "problem", of_o1)), row("r2", ("a", "for", "problem", of_o1), ("b", "for", "problem"))
    )
    assert {each.row.id: each.place for each in placements(state, [])} == {"r1": "avoided", "r2": "unplaced"}
    assert not state.map.holding_gate
    rule(state, "decision", "o1")
    assert (sorted(standing(state)), [each.id for each in state.map.holding_gate]) == (["r1", "r2"], ["r1"])


def test_an_effect_lends_its_weight_to_its_cause_and_is_settled_with_it():
    effect = row("r2", ("b", "for", "problem", {"severity": "blocker"}), part_of="a.r1")
    state = dive(row("r1", ("a", "for", "problem")), effect)
    assert (standing(state), [each.id for each in state.map.holding_gate]) == (["r1"], ["r1"])
    rule(state, "r1", "against")
    assert (state.map.row("r2").held, placements(state, [])) == ("against", [])
    state.map.undo("undo", None)
    edit(state, Move(rows=("r1",), bucket="out", why="Accepted."))
    assert [each.place for each in placements(state, [])] == ["accepted", "accepted"]


@pytest.mark.parametrize(
    ("cause", "second"),
    [("problem", ("b", "against", "fact")), ("fact", ("b", "unsure", None))],
    ids=["disputed", "under a fact"],
)
def test_a_fold_hides_no_dispute_and_no_problem(cause, second):
    state = dive(row("r1", ("a", "for", cause)), row("r2", ("a", "for", "problem"), second, part_of="a.r1"))
    assert "r2" in standing(state)


def test_an_agreed_effect_outlives_a_refuted_cause():
    state = dive(
        row("r1", ("a", "for", "problem")), row("r2", ("a", "for", "problem"), ("b", "for", "problem"), part_of="r1")
    )
    rule(state, "r1", "against")
    assert standing(state) == ["r2"]


def test_a_claim_of_unknown_kind_is_neither_work_nor_forgotten():
    state = dive(row("r1", ("a", "for", None)))
    assert (standing(state), [each.id for each in unsorted(state)]) == ([], ["r1"])
    edit(state, Sort(rows=("r1",), reports="problem"))
    assert (standing(state), unsorted(state)) == (["r1"], [])


@pytest.mark.parametrize(
    ("said", "choice", "conditions"),
    [
        ("o1, if the leaks are fixed", "o1", ("if the leaks are fixed",)),
        ("**o1** (once it has tests)", "o1", ("once it has tests",)),
        ("Option 2: until the leaks are fixed", "o2", ("until the leaks are fixed",)),
        ("o2: Hold it", "o2: Hold it", ()),
        ("o1, or else o2", "o1, or else o2", ()),
        ("Neither, start again", "Neither, start again", ()),
    ],
)
def test_a_qualified_choice_is_an_option_and_a_condition(said, choice, conditions):
    packet = read_packet(json.dumps({"choice": said, "summary": "", "claims": []}), BRIEF, [])
    assert (packet.choice, packet.conditions) == (choice, conditions)


def test_an_option_that_the_brief_lacks_cannot_make_a_problem_look_avoided():
    claims = [{"title": "It leaks", "kind": "Bug", "options": ["o1", "o9"]}]
    (claim,) = read_packet(json.dumps({"choice": "o2", "summary": "", "claims": claims}), BRIEF, notes := []).claims
    assert (claim.text, claim.kind, claim.options, len(notes)) == ("It leaks", "problem", (), 1)


def test_unsure_is_not_tallied_as_an_option():
    assert answer_of(dive(choices=("o1", "unsure"))).verdict == "Undecided: 1 for “Merge it”, 1 unsure."


def test_the_answer_counts_what_stands():
    blocker = row("r1", ("a", "for", "problem", {"severity": "blocker"}))
    state = dive(blocker, row("r2", ("a", "for", "problem"), ("b", "against", "fact")), choices=("o1", "o2"))
    answer = answer_of(state)
    assert answer.verdict == "Undecided: 1 for “Merge it”, 1 for “Hold it”."
    assert answer.findings == "1 blocker. 1 other problem. 2 disagreements need you."
