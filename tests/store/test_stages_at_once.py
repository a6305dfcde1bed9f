"""Two clones take the same stage of one dive, and then each pulls the other."""

import json
from io import StringIO

import pytest
from rich.console import Console

from macprobe.engine.verify import Verification, _Inspection
from macprobe.errors import BadInput
from macprobe.formats.brief import parse_draft
from macprobe.method.plan.editor import PlanEditor
from macprobe.method.plan.writing import write_plan
from macprobe.records import journal
from macprobe.records.call import Call, total_cost
from macprobe.records.doctrine import Tenet
from macprobe.records.freeze import Freeze
from macprobe.records.hardening import Change, Charter, Closed, Decided, Revision
from macprobe.records.map.appendix import Staffing, Verdict
from macprobe.records.map.arrivals import Arrival
from macprobe.records.map.edits import Rule
from macprobe.records.map.row import Position, Row
from macprobe.records.outcomes import view_lines
from macprobe.records.packet import Packet
from macprobe.records.plan import StepDraft, WorkItem
from macprobe.records.retro import Retro
from macprobe.records.sealed import SealedPacket
from macprobe.records.seat import Panelist
from macprobe.records.settings import Budget
from macprobe.store.dive import DiveFolder
from macprobe.store.upkeep import upkeep
from macprobe.store.workspace import Workspace
from macprobe.views.terminal.hardening import hardening_page
from macprobe.views.terminal.palette import DARK
from tests.support.forks import fork, pull

BRIEF = "# Refunds\n\n## Question\n\nShould refunds be retried?\n"
TWICE, SLOW, LOST = "Refunds are retried twice.", "The gateway is slow.", "A refund can be lost."


@pytest.fixture
def ann(tmp_path, monkeypatch):
    monkeypatch.setattr(upkeep, "writer", lambda _: [])
    opened = journal.Opened(brief=parse_draft(BRIEF, "brief.md"), budget=Budget())
    DiveFolder.lay_out(tmp_path / "ann/refunds", opened, BRIEF, "Ann")
    return DiveFolder(tmp_path / "ann/refunds", "Ann")


def other(ann):
    return fork(ann, ann.folder.parent.parent / "ben", "Ben")


def problems(dive):
    found = Verification(dive.folder)
    _Inspection(dive.folder, found).run()
    return found.problems


def merged(ann, ben):
    """Both reach one state, though their files hold the lines in opposite orders."""
    pull(ann, ben), pull(ben, ann)
    for name in ("freeze", "packets", "items", "conflicts", "merge_notes", "retros", "plan_stale", "budget", "tenets"):
        assert getattr(ann.state, name) == getattr(ben.state, name)
    assert not ann.state.draft or ann.state.map.rows == ben.state.map.rows
    assert problems(ann) == problems(ben) == []
    return ann.state


def file(dive, seat, *claims):
    packet = Packet(choice="Yes", summary="Because.", claims=[{"text": text, "severity": "major"} for text in claims])
    author = Panelist(name=seat, family=seat)
    dive.seal_packet(SealedPacket(author=author, blind=True, packet=packet, checked=((),) * len(claims)))


def row(dive, key, *statements):
    said = [dive.state.statements[each] for each in statements]
    positions = [Position.of(each, "for", "clerk" if place else "own") for place, each in enumerate(said)]
    return Row(id=key, kind="claim", text=said[0].text, positions=positions)


def draft(dive, *rows):
    dive.seal_freeze(Freeze())
    decision = Row(id="decision", kind="decision", text="Should refunds be retried?")
    dive.record(journal.Drafted(seats=tuple(dive.state.packets), rows=(decision, *rows)))


def rule(dive, key, side):
    dive.record(journal.Edited(edit=Rule(rows=(key,), side=side, why="I looked.")))


def worded(state, text):
    (found,) = [each for each in state.map.rows.values() if each.text == text]
    return found


@pytest.fixture
def mapped(ann):
    file(ann, "a", TWICE)
    draft(ann, row(ann, "r1", "a.c1"))
    return ann


@pytest.fixture
def planned(mapped):
    write_plan(mapped)
    editor(mapped).add("Retry once", [], ["pay.py"], "", "")
    return mapped


def editor(dive):
    return PlanEditor(Workspace(dive.folder.parent), dive)


def test_two_packets_under_one_name_are_both_on_the_map_and_make_no_agree(mapped):
    ann, ben = mapped, other(mapped)
    for dive, key, own in ((ann, "r2-aaa", SLOW), (ben, "r2-bbb", LOST)):
        file(dive, "sam", own, "Nothing is logged.")
        logged = row(dive, "r3-same", "sam.c2")
        dive.record(journal.Joined(seat="sam", arrivals=(Arrival(row=row(dive, key, "sam.c1")), Arrival(row=logged))))
    state = merged(ann, ben)
    assert [each.second_of for each in state.packets.values()] == ["", "", "sam"]
    assert state.mapped_seats == set(state.packets)
    for text in (SLOW, LOST):
        assert [state.statements[each.statement].text for each in worded(state, text).positions] == [text]
    both = worded(state, "Nothing is logged.")
    assert (len({each.statement for each in both.positions}), both.bucket) == (2, "unknown")


def test_a_line_slipped_into_a_packet_fails_verify(mapped):
    path = mapped.folder / "packets/a.json"
    path.write_text(path.read_text() + path.read_text().replace("twice", "once"))
    assert "changed after it was sealed" in problems(mapped)[0]


def test_the_same_packet_filed_and_joined_in_both_clones_is_there_once(mapped):
    ann, ben = mapped, other(mapped)
    for dive, key in ((ann, "r2-aaa"), (ben, "r2-bbb")):
        file(dive, "sam", SLOW)
        dive.record(journal.Joined(seat="sam", arrivals=(Arrival(row=row(dive, key, "sam.c1")),)))
    rule(ben, "r2-bbb", "against")
    state = merged(ann, ben)
    assert list(state.packets) == ["a", "sam"] and len(json.loads((ann.folder / "packets/sam.json").read_text()))
    assert (len(worded(state, SLOW).positions), worded(state, SLOW).held) == (1, "against")


def test_rulings_follow_their_words_when_both_draft_the_first_map(ann):
    file(ann, "a", TWICE, SLOW)
    ben = other(ann)
    file(ann, "b", "Nothing is logged.")
    draft(ann, row(ann, "r1", "a.c1"), row(ann, "r2", "a.c2"), row(ann, "r3", "b.c1"))
    rule(ann, "r1", "for")
    rule(ann, "r3", "for")
    file(ben, "c", LOST, TWICE)
    draft(ben, row(ben, "r1", "a.c2"), row(ben, "r2", "a.c1", "c.c2"), row(ben, "r3", "c.c1"))
    rule(ben, "r1", "against")
    rule(ben, "r3", "against")
    state = merged(ann, ben)
    held = {each.text: each.held for each in state.map.rows.values() if each.kind == "claim"}
    assert held == {TWICE: "for", SLOW: "against", "Nothing is logged.": "for", LOST: "against"}
    assert worded(state, TWICE).blind_seats == ["a", "c"] and state.mapped_seats == {"a", "b", "c"}
    rule(ann, worded(state, SLOW).id, "for")
    assert worded(merged(ann, ben), SLOW).held == "for"


def test_of_two_freezes_one_stands_and_the_dive_says_so(ann):
    ben = other(ann)
    ann.seal_freeze(Freeze(named=("a.py",)))
    ben.seal_freeze(Freeze(named=("b.py",)))
    assert "froze other evidence" in merged(ann, ben).merge_notes[0]


def test_a_ruling_follows_its_words_when_both_draft_again(ann):
    file(ann, "a", TWICE, SLOW)
    draft(ann, row(ann, "r1", "a.c1", "a.c2"))
    ben = other(ann)
    for dive, key in ((ann, "r2-aaa"), (ben, "r2-bbb")):
        arrivals = (Arrival(row=row(dive, "r1", "a.c1")), Arrival(row=row(dive, key, "a.c2")))
        dive.record(journal.Redrafted(lifted=("a.c1", "a.c2"), arrivals=arrivals))
        rule(dive, key, "against")
    state = merged(ann, ben)
    assert (len(state.map.rows), worded(state, SLOW).held, state.conflicts) == (3, "against", [])


def test_three_packets_under_one_name_keep_their_rows_when_two_were_merged_first(mapped):
    ann, ben, cy = mapped, other(mapped), fork(mapped, mapped.folder.parent.parent / "cy", "Cy")
    for dive in (ann, ben, cy):
        file(dive, "sam", f"{dive.operator} found it.")
        dive.record(journal.Joined(seat="sam", arrivals=(Arrival(row=row(dive, f"r2-{dive.operator}", "sam.c1")),)))
    pull(ben, cy)
    state = merged(ann, ben)
    for each in (row for row in state.map.rows.values() if row.kind == "claim"):
        assert [state.statements[position.statement].text for position in each.positions] == [each.text]
    assert (len(state.packets), len(state.map.rows)) == (4, 5)


def test_costs_add_up(mapped):
    ann, ben = mapped, other(mapped)
    used = {"input_tokens": 1, "output_tokens": 1, "cost": 0.25, "seconds": 1}
    for dive in (ann, ben):
        dive.record(journal.Called(call=Call(id="same", stage="ballot", seat="a", asked="a", answered="a", **used)))
    assert total_cost(merged(ann, ben).calls) == 0.5


def examine(dive, outcome):
    staffing = Staffing(skill="tester", seat=dive.operator.lower())
    verdict = Verdict(staffing=staffing, statement=TWICE, outcome=outcome, reasoning=f"It is {outcome}.")
    dive.record(journal.Examined(row="r1", verdict=verdict))


def test_opposite_verdicts_wait_for_a_ruling(mapped):
    ann, ben = mapped, other(mapped)
    examine(ann, "proved")
    examine(ben, "killed")
    state = merged(ann, ben)
    assert {side.by for side in state.conflicts[0].sides} == {"Ann", "Ben"}
    assert state.map.row("r1").held is None and state.map.row("r1").holds_gate
    rule(ann, "r1", "for")
    assert merged(ann, ben).conflicts == [] and state.map.row("r1").held == "for"


def test_a_verdict_outranks_an_inconclusive_one_which_is_still_shown(mapped):
    ann, ben = mapped, other(mapped)
    examine(ann, "proved")
    examine(ben, "inconclusive")
    state = merged(ann, ben)
    assert (state.map.row("r1").held, state.conflicts) == ("for", [])
    assert "It is inconclusive." in state.merge_notes[0]


def test_a_plan_is_stale_if_the_map_changed_out_of_its_sight(mapped):
    ann, ben = mapped, other(mapped)
    rule(ben, "r1", "for")
    ann.record(journal.Searching(allowed=False))  # so that the plan is replayed last
    write_plan(ann)
    assert merged(ann, ben).plan_stale
    write_plan(ann)
    assert not merged(ann, ben).plan_stale


def test_items_keep_their_ids_and_edits_of_different_parts_combine(planned):
    ann, ben = planned, other(planned)
    editor(ann).add("Log it", [], [], "", "")
    editor(ben).add("Alert on it", [], [], "", "")
    editor(ann).edit("w-1", title="Retry at most once")
    editor(ben).edit("w-1", check="make test")
    editor(ben).drop("w-1", "Later.")
    first, *added = merged(ann, ben).items.values()
    assert (first.title, first.check, first.status) == ("Retry at most once", "make test", "dropped")
    assert {each.title for each in added} == {"Log it", "Alert on it"} and not ann.state.conflicts
    with pytest.raises(BadInput, match="Give the whole id"):
        editor(ann).item("w-2")


def test_an_item_in_conflict_waits_until_the_part_is_given_again(planned):
    ann, ben = planned, other(planned)
    editor(ann).edit("w-1", check="make test")
    editor(ben).edit("w-1", check="true")
    editor(ann).start("w-1")
    editor(ben).drop("w-1")
    assert [each.about for each in merged(ann, ben).conflicts] == ["check", "status"]
    editor(ann).restore("w-1")
    with pytest.raises(BadInput, match="set the check"):
        editor(ann).start("w-1")
    editor(ann).edit("w-1", check=editor(ann).item("w-1").check)
    assert merged(ann, ben).conflicts == []


def test_steps_are_approved_only_by_someone_who_saw_them(planned):
    ann, ben = planned, other(planned)
    for dive in (ann, ben):
        step = WorkItem(id="s-1", title=f"The step of {dive.operator}", done_when="Done.")
        dive.record(journal.StepsDrafted(draft=StepDraft(seat=dive.operator, fingerprint="", steps=(step,))))
        dive.record(journal.StepsJudged(approved=True))
        dive.record(journal.Itemised(item=step))
    state = merged(ann, ben)
    assert state.step_draft.approved_by == state.step_draft.seat
    assert {"The step of Ann", "The step of Ben"} < {each.title for each in state.work}


def test_amendments_of_different_parts_combine(planned):
    ann, ben = planned, other(planned)
    editor(ann).amend(consequences="Slower refunds.")
    editor(ben).amend(thin=True)
    assert merged(ann, ben).amendment == journal.Amended(thin=True, consequences="Slower refunds.")


def test_each_retro_is_shown_and_the_weights_get_one(mapped):
    ann, ben = mapped, other(mapped)
    ann.record(journal.Reflected(retro=Retro(outcomes={"r1": "for"}, ratings={"a": 5}, notes=("Ask sooner",))))
    ben.record(journal.Reflected(retro=Retro(outcomes={"r1": "against"}, ratings={"a": 1}, notes=("Add logs",))))
    state = merged(ann, ben)
    assert (state.retro.outcomes, state.retro.ratings, len(state.retro.notes)) == ({"r1": "open"}, {"a": 3}, 2)
    assert {"In Ann's retro: Row r1 turned out: for", "In Ben's retro: Row r1 turned out: against"} < {
        *view_lines(state)
    }


def test_the_stricter_limit_a_persons_mark_and_one_debate_round_stand(mapped):
    ann, ben = mapped, other(mapped)
    tenet = {"id": "t1", "text": "Refund once.", "source": "README.md"}
    for dive, dollars, mark in ((ann, 30, {"standing": "kept", "marked": "Ann: tested"}), (ben, 50, {})):
        dive.record(journal.Budgeted(budget=Budget(dollars=dollars)))
        dive.record(journal.Searching(allowed=dive is ben))
        dive.record(journal.Overlaid(tenets=(Tenet(**tenet, **mark),)))
        dive.record(journal.Debated(round=1, open=("r1",) * (dive is ben)))
    state = merged(ann, ben)
    assert (state.budget.dollars, state.search, state.tenets[0].standing) == (30, False, "kept")
    assert state.debate == [journal.Debated(round=1, open=("r1",))]


def test_a_revision_is_never_applied_to_a_text_that_it_was_not_made_for(ann):
    seat = Panelist(name="a", family="a")
    ann.record(Charter(text="Retry twice.", file=None, author=seat, reviewers=(seat,), judge=None, rounds=3))
    ben = other(ann)
    figures = {"filed": 1, "findings": 1, "new": 1, "ready": 0, "converged": False, "reasoning": "", "caveats": ()}
    for dive, change in ((ann, (0, 5, "Attempt it")), (ben, (6, 11, "once"))):
        opened = journal.Opened(brief=dive.state.brief, budget=Budget(), round=1)
        DiveFolder.lay_out(dive.round_folder(1), opened, BRIEF, dive.operator)
        file(dive.rounds()[0], "a", dive.operator)
        start, end, new = change
        dive.record(Revision(round=1, changes=(Change(start=start, end=end, new=new, answers=()),), answers=()))
        dive.record(Closed(round=1, **figures))
        dive.record(Decided(round=1, change=0, accepted=True))
    state = merged(ann, ben)
    assert state.hardening.text == ben.state.hardening.text in ("Attempt it twice.", "Retry once.")
    assert (len(state.hardening.closed), len(state.rounds[0].packets)) == (1, 2)
    shown = Console(width=200, theme=DARK.styles(), file=StringIO())
    shown.print(hardening_page(state))
    assert "had the author answer round 1" in shown.file.getvalue()
