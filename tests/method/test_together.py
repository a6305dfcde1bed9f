"""Colleagues comment, object, co-sign and pass the Integrator's role on."""

import pytest

from macprobe.engine import Project
from macprobe.engine.news import look
from macprobe.errors import BadInput
from macprobe.formats.brief import parse_draft
from macprobe.method.gate.editor import MapEditor
from macprobe.method.gate.team import TeamEditor
from macprobe.method.plan.writing import write_plan
from macprobe.records import journal
from macprobe.records.freeze import Freeze
from macprobe.records.map.edits import Rule
from macprobe.records.map.row import Position, Row
from macprobe.records.packet import Packet
from macprobe.records.sealed import SealedPacket
from macprobe.records.seat import Panelist
from macprobe.records.settings import Budget
from macprobe.records.team.news import activity
from macprobe.store.dive import DiveFolder
from macprobe.store.upkeep import upkeep
from macprobe.views import documents
from macprobe.views.json import report
from macprobe.views.model.summary import summary_of
from tests.support.forks import fork, pull

BRIEF = "# Refunds\n\n## Question\n\nShould refunds be retried?\n"
OPENED = journal.Opened(brief=parse_draft(BRIEF, "brief.md"), budget=Budget())


def project_of(root, name):
    project = Project.open(root)
    project.workspace.operator = name
    return project


def mapped(root, name):
    dive = project_of(root, name).workspace.new_dive(OPENED, BRIEF)
    dive.seal_freeze(Freeze())
    claims = [{"text": text, "severity": "major", "kind": "problem"} for text in ("Twice.", "Slow.", "Lost.")]
    packet = Packet(choice="Yes", summary="Because.", claims=claims)
    dive.seal_packet(SealedPacket(author=Panelist(name="a", family="a"), blind=True, packet=packet, checked=((),) * 3))
    said = [each for each in dive.state.statements.values() if each.kind == "claim"]
    own = {"seat": "a", "side": "for", "link": "own", "reports": "problem", "severity": "major"}
    rows = [
        Row(id=f"r{n}", kind="claim", text=each.text, positions=[Position(statement=each.id, **own)])
        for n, each in enumerate(said, 1)
    ]
    decision = Row(id="decision", kind="decision", text="Retry?", ruling={"by": name, "why": "Retry."})
    dive.record(journal.Drafted(seats=("a",), rows=(decision, *rows)))
    return dive


@pytest.fixture
def ann(tmp_path, monkeypatch):
    monkeypatch.setattr(upkeep, "writer", lambda _: [])
    (tmp_path / "ann").mkdir()
    return mapped(tmp_path / "ann", "Ann Núñez")


def as_(dive, name):
    return DiveFolder(dive.folder, name)


def rule(dive, row, side="true", why="Seen."):
    return MapEditor(dive).apply(Rule(rows=(row,), side=side, why=why))


def said_on(dive, row):
    dive.refresh()
    return [(each.said.text, each.standing) for each in dive.state.team.comments.get(row, ())]


def waits(dive):
    dive.refresh()
    return [(each.who, each.what) for each in activity(dive.state).waits]


def test_a_comment_follows_its_row_through_a_merge_made_at_once_and_a_split(ann, tmp_path):
    ben = fork(ann, tmp_path / "ben", "Ben")
    TeamEditor(ben).comment("r2", "Only at night.")
    MapEditor(ann).merge(["r1", "r2"])
    assert said_on(pull(ann, ben), "r1") == said_on(pull(ben, ann), "r1") == [("Only at night.", "comment")]
    MapEditor(ann).split("r1", [ann.state.map.row("r1").positions[1].statement])
    assert said_on(ann, ann.state.map.row("r4").id) == [("Only at night.", "comment")]
    assert said_on(ann, "r3") == []


def test_an_objection_is_dissent_until_withdrawn_and_no_work_order_has_it(ann):
    rule(ann, "r1")
    MapEditor(ann).sign()
    write_plan(ann)
    ben = TeamEditor(as_(ann, "Ben"))
    ben.object_to("r1", "Zebra <b>logs</b> differ.")
    ben.comment("r1", "Zebra again.")
    assert waits(ann) == [("Ann Núñez", "1 objection")]
    state = ann.state
    assert (state.gate, state.plan_stale) == ("signed", False)
    assert "Ben objects" in summary_of(state).parts["dissent"].entries[0].text
    assert report(state)["plan"]["dissent"][0]["voices"][-1]["words"] == "Zebra <b>logs</b> differ."
    record = documents.decision_record(state)
    assert "Zebra" in record
    assert "<b>" not in record.replace("\\<", "")
    assert "Zebra" not in documents.work_order(state, next(item for item in state.work if "r1" in item.rows))

    rule(ann, "r1", why="In other words.")
    assert waits(ann) == []
    assert len(state.team.objections) == 1
    with pytest.raises(BadInput, match="Only its author"):
        TeamEditor(ann).withdraw("r1")
    rule(ann, "r1", "false")
    assert said_on(ann, "r1")[0][1] == "lapsed"
    MapEditor(ann).undo()
    ben.withdraw("r1")
    assert said_on(ann, "r1")[0][1] == "withdrawn"
    assert "dissent" not in summary_of(state).parts


def test_a_colleague_only_cosigns_and_that_goes_stale(ann):
    assert "waits for the Integrator" in MapEditor(as_(ann, "Ben")).sign()
    assert waits(ann) == []
    assert ann.state.gate == "unsigned"
    rule(ann, "r1")
    assert waits(ann) == [("Ben", "a stale co-signature")]
    other_machine = as_(ann, "ann.nunez")
    MapEditor(other_machine).undo()
    assert MapEditor(other_machine).sign() == "gate signed by Ann Núñez"
    assert waits(ann) == []


def test_two_hand_overs_at_once_leave_the_role_where_it_was(ann, tmp_path):
    ben = fork(ann, tmp_path / "ben", "Ben")
    with pytest.raises(BadInput, match="Only the Integrator"):
        TeamEditor(ben).hand_over("Ben")
    with pytest.raises(BadInput, match="Say why"):
        TeamEditor(ben).take_over()
    TeamEditor(ben).take_over("Ann has left.")
    TeamEditor(ann).hand_over("Cy")
    assert waits(ann) == [("Cy", "the Integrator's role (from Ann Núñez)")]
    for each in pull(ann, ben), pull(ben, ann):
        assert (each.state.integrator, len(each.state.conflicts)) == ("Ann Núñez", 1)
    TeamEditor(ben).take_over("We spoke.")
    assert (pull(ann, ben).state.integrator, ann.state.conflicts) == ("Ben", [])


def test_the_first_person_to_act_on_what_ci_opened_is_its_integrator(tmp_path, monkeypatch):
    monkeypatch.setenv("CI", "true")
    dive = mapped(tmp_path, "runner")
    rule(dive, "r1")
    TeamEditor(as_(dive, "Cy")).comment("r1", "Passing by.")
    with pytest.raises(BadInput, match="only comment"):
        TeamEditor(as_(dive, "an agent"), for_agent=True).take_over("Mine.")
    assert MapEditor(as_(dive, "Ben")).sign() == "gate signed by Ben; Ben is the Integrator"
    assert MapEditor(as_(dive, "Cy")).sign() == "co-signed by Cy"


def test_news_is_by_entry_and_by_person_and_needs_no_replay(ann, tmp_path, monkeypatch):
    ben = fork(ann, tmp_path / "ben", "Ben")
    TeamEditor(ben).comment("r2", "Written first, and pulled last.")
    rule(ann, "r1")
    TeamEditor(as_(ann, "Cy")).comment("r3", "Read already.")
    project = project_of(tmp_path / "ann", "Ann Núñez")
    assert look(project.dive(ann.folder.name)) == {"r3"}
    pull(ann, ben)
    assert project.summaries()[0]["new"] == {"Ben": 1}
    with monkeypatch.context() as patch:
        patch.delattr(DiveFolder, "_load")
        assert project_of(tmp_path / "ann", "Cy").summaries()[0]["new"] == {"Ann Núñez": 2, "Ben": 1}
    assert look(project.dive(ann.folder.name)) == {"r2"}
    assert project.summaries()[0]["new"] == {}


def test_a_format_1_signature_passes_the_gate_whoever_made_it(ann):
    as_(ann, "Ben").record(journal.Signed())
    ann.refresh()
    assert (ann.state.gate, ann.state.signature.by, ann.state.integrator) == ("signed", "Ben", "Ann Núñez")


def test_a_conflict_is_a_question_in_the_plan_and_the_exports_give_both_sides(ann, tmp_path):
    ben = fork(ann, tmp_path / "ben", "Ben")
    rule(ann, "r1", "true", "Zebra logs.")
    rule(ben, "r1", "false", "Quagga logs.")
    write_plan(pull(ann, ben))
    assert [item.id for item in ann.state.work if "r1" in item.rows] == ["q-r1"]
    for export in (documents.summary_text, documents.markdown_report, documents.decision_record, documents.json_report):
        text = export(ann.state)
        assert "Zebra logs" in text and "Quagga logs" in text and "conflict" in text, export
