"""Map edits that people make at once, or against each other."""

import random
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from itertools import count

import pytest

from macprobe.errors import BadInput, CheckFailed
from macprobe.method.gate.editor import MapEditor
from macprobe.records import journal
from macprobe.records.base import digest
from macprobe.records.brief import Brief
from macprobe.records.dive import DiveState
from macprobe.records.fail_on import gate_result
from macprobe.records.freeze import Freeze
from macprobe.records.map.appendix import Remark
from macprobe.records.map.edits import Correct, Fold, Move, Reword, Rule, Sort
from macprobe.records.map.row import Position, Row
from macprobe.records.sealed import Statement
from macprobe.records.settings import Budget

NOW = datetime(2026, 1, 1, tzinfo=UTC)
SAID = {f"r{n}": (f"a.{n}", f"b.{n}", f"c.{n}") for n in range(1, 5)}
ALL = sorted(key for keys in SAID.values() for key in keys)


def drafted():
    def position(key):
        link = "own" if key[0] == "a" else "clerk"
        return Position(statement=key, seat=key[0], side="for", link=link, reports="problem", severity="blocker")

    rows = [Row(id=key, kind="claim", text=f"Claim {key}", positions=map(position, SAID[key])) for key in SAID]
    decision = Row(id="decision", kind="decision", text="Ship?", ruling={"by": "Ada", "why": "Ship."})
    return journal.Drafted(seats=(), rows=(decision, *rows))


class Clone:
    """What the editor needs of a dive's folder, in memory. `luck` orders entries that were made at once."""

    def __init__(self, operator, luck):
        self.operator, self.luck, self.edit = operator, luck, MapEditor(self)
        self.whole = self
        self.entries = {"0": (0, journal.Entry(at=NOW, by="Ada", what=drafted(), id="0"))}
        self.pull()

    def locked(self):
        return nullcontext()

    def record(self, what):
        heads = self.entries.keys() - {key for _, entry in self.entries.values() for key in entry.after}
        key = digest([self.luck, self.operator, len(self.entries), sorted(heads)])
        entry = journal.Entry(at=NOW, by=self.operator, what=what, id=key, after=sorted(heads))
        self.entries[key] = (max(self.entries[head][0] for head in heads) + 1, entry)
        self.state.apply(entry)

    def pull(self, *others):
        for other in others:
            self.entries |= other.entries
        self.state = DiveState("ship", Brief(title="", question="Ship?", anti_brief=()), "Ada", NOW, Budget())
        self.state.freeze = Freeze()
        self.state.statements = {key: Statement(id=key, seat=key[0], kind="claim", text=key) for key in ALL}
        for _, entry in sorted(self.entries.values(), key=lambda each: (each[0], each[1].id)):
            self.state.apply(entry)
        return self.state

    def row(self, key):
        return self.state.map.row(key)


@pytest.fixture(params=["Ada first", "Ben first"])
def pair(request):
    """Their first edits are replayed in either order."""

    def first(luck):
        return min(("Ada", "Ben"), key=lambda name: digest([luck, name, 1, ["0"]]))

    luck = next(luck for luck in count() if first(luck) in request.param)
    return Clone("Ada", luck), Clone("Ben", luck)


def rule(side, row="r1"):
    return lambda edit: edit.apply(Rule(rows=(row,), side=side, why=f"It is {side}."))


def does(kind, row="r1", **fields):
    return lambda edit: edit.apply(kind(rows=(row,), why="So.", **fields))


def merge(*rows, opposed=False):
    return lambda edit: edit.merge(rows, opposed=opposed)


def split(*statements):
    return lambda edit: edit.split("r1", statements)


def shape(state):
    """Without the random tails of ids."""
    return sorted(
        (
            row.text,
            row.held,
            row.bucket,
            row.reports,
            str(row.part_of),
            sorted((p.statement, p.side) for p in row.positions),
        )
        for row in state.map.rows.values()
    )


CONFLICTS = {
    "rulings": (rule("for"), rule("against")),
    "moves": (does(Move, bucket="out"), does(Move, bucket="disagree")),
    "rewordings": (does(Reword, text="One"), does(Reword, text="Two")),
    "sortings": (does(Sort, reports="fact"), does(Sort, reports="benefit")),
    "corrections": (does(Correct, who="b", side="against"), does(Correct, who="b.1", side="unsure")),
    "ruling and rewording": (rule("against"), does(Reword, text="Two")),
    "ruling and merge": (rule("against"), merge("r1", "r2")),
    "ruling and merge away": (rule("against"), merge("r2", "r1", opposed=True)),
    "ruling and split": (rule("against"), split("b.1")),
    "rewording and merge away": (does(Reword, text="One"), merge("r2", "r1")),
    "crossed merges": (merge("r1", "r2"), merge("r2", "r1")),
    "merges apart": (merge("r2", "r1"), merge("r3", "r1")),
    "merges opposed": (merge("r1", "r2"), merge("r1", "r2", opposed=True)),
    "overlapping splits": (split("b.1"), split("b.1", "c.1")),
    "fold cycle": (does(Fold, cause="r2"), does(Fold, "r2", cause="r1")),
}


@pytest.mark.parametrize("keep", ["Ada", "Ben"])
@pytest.mark.parametrize("name", CONFLICTS)
def test_a_conflict_waits_for_the_integrator_and_the_kept_side_is_as_if_alone(pair, name, keep):
    ada, ben = pair
    for clone, edit in zip(pair, CONFLICTS[name], strict=True):
        edit(clone.edit)
    alone = {clone.operator: shape(clone.state) for clone in pair}
    (conflict,) = ada.pull(ben).conflicts
    assert sorted(side.by for side in conflict.sides) == ["Ada", "Ben"]
    row = ada.row(conflict.rows[0])
    assert (row.holds_gate, row.held, row.status) == (True, None, "conflict")
    assert row.id in [problem.row for problem in gate_result(ada.state, "blocker").problems]
    with pytest.raises(CheckFailed, match="conflict"):
        ada.edit.sign()
    ben.pull(ada)
    with pytest.raises(BadInput, match="Only the Integrator, Ada"):
        ben.edit.settle(row.id, "Ben")

    ada.edit.settle(row.id, keep)
    assert (ada.state.conflicts, ada.state.not_applied, shape(ada.state)) == ([], [], alone[keep])
    history = " ".join(note for row in ben.pull(ada).map.rows.values() for note in row.history)
    assert all(side.words in history for side in conflict.sides)
    ada.edit.undo()
    assert ada.state.conflicts == [conflict]


@pytest.mark.parametrize(
    "edit", [rule("for"), does(Reword, text="One"), merge("r1", "r2"), split("b.1"), does(Fold, cause="r2")]
)
def test_the_same_edit_twice_is_one(pair, edit):
    ada, ben = pair
    edit(ada.edit), edit(ben.edit)
    alone = shape(ada.state)
    assert (shape(ada.pull(ben)), ada.state.conflicts, ada.state.not_applied) == (alone, [], [])


def test_edits_follow_a_row_that_is_merged_away_and_turn_with_it(pair):
    ada, ben = pair
    merge("r2", "r1", opposed=True)(ada.edit)
    does(Correct, who="b", side="against")(ben.edit)
    does(Move, bucket="out")(ben.edit)
    does(Fold, "r3", cause="r1")(ben.edit)
    assert not ada.pull(ben).conflicts
    sides = {each.statement: each.side for each in ada.row("r2").positions}
    assert (sides["a.1"], sides["b.1"], sides["b.2"]) == ("against", "for", "for")
    assert (ada.row("r2").bucket, ada.row("r3").context.cause) == ("out", "r2")


def test_a_second_ruling_waits_unless_it_is_the_integrators(pair):
    ada, ben = pair
    rule("for")(ada.edit)
    ben.pull(ada)
    assert "waits for Ada" in rule("against")(ben.edit)
    rule("against")(ben.edit)
    assert [side.by for side in ben.row("r1").conflicts[0].sides] == ["Ada", "Ben"]
    rule("for", "r2")(ben.edit)
    ada.pull(ben)
    assert "ruling by Ben on r2 is now history" in rule("against", "r2")(ada.edit)
    rule("against")(ada.edit)
    assert (ada.state.conflicts, ada.row("r1").held) == ([], "against")
    assert "Ben" in " ".join(ada.row("r1").history) and "Ben" in " ".join(ada.row("r2").history)


def test_added_rows_keep_their_ids_and_undo_spares_other_peoples_work(pair):
    ada, ben = pair
    mine, theirs = (clone.edit.add(clone.operator).split()[1] for clone in pair)
    ben.pull(ada)
    with pytest.raises(BadInput, match="could be"):
        ben.row("r5")
    rule("for", mine)(ben.edit)
    assert ada.edit.undo() == f"undo: add {mine}"
    assert ada.pull(ben).map.row(mine).held == "for"
    ada.edit.redo()
    with pytest.raises(BadInput, match="by Ben rests on it"):
        ada.edit.undo()
    ben.edit.undo(), ben.edit.undo()
    with pytest.raises(BadInput, match="other people's"):
        ben.edit.undo()
    assert theirs not in ada.pull(ben).map.rows and ada.row("r5").text == "Ada"


def test_a_signature_is_stale_exactly_while_the_map_is_not_as_signed(pair):
    ada, ben = pair
    rule("for")(ada.edit), rule("for")(ben.edit)
    ada.edit.sign()
    assert ada.pull(ben).gate == "signed"
    does(Reword, "r2", text="Two")(ben.edit)
    assert ada.pull(ben).gate == "stale"
    ben.edit.undo()
    assert ada.pull(ben).gate == "signed"


def test_an_objection_reopens_a_ruling_that_had_not_seen_it(pair):
    ada, ben = pair
    rule("for")(ada.edit)
    objection = Remark(stage="ballot", seat="b", move="objects", side="against", words="No.")
    ben.record(journal.Remarked(stage="ballot", seat="b", remarks={"r1": objection}))
    assert ada.pull(ben).map.row("r1").holds_gate
    rule("for")(ada.edit)
    assert ada.row("r1").held == "for"


def test_an_undo_spares_a_row_that_another_has_had_balloted(pair):
    ada, ben = pair
    added = ada.edit.add("Mine").split()[1]
    ben.pull(ada)
    support = Remark(stage="ballot", seat="b", move="supports", side="for", words="Yes.")
    ben.record(journal.Remarked(stage="ballot", seat="b", remarks={added: support}))
    ada.edit.undo()
    assert ada.pull(ben).map.row(added).remarks == (support,)


def test_only_the_merge_that_was_crossed_is_a_side(pair):
    ada, ben = pair
    merge("r1", "r2")(ada.edit), merge("r1", "r3")(ada.edit), merge("r2", "r1")(ben.edit)
    (conflict,) = ada.pull(ben).conflicts
    ada.edit.settle(conflict.rows[0], "Ben")
    assert (sorted(ada.state.map.rows), ada.state.conflicts) == (["decision", "r2", "r4"], [])


def some_edit(clone, luck):
    one, other = (luck.choice(sorted(clone.state.map.rows.values(), key=lambda row: row.text)) for _ in range(2))
    who, side = luck.choice([p.statement for p in one.positions] or ["a"]), luck.choice(["for", "against"])
    edits = [
        rule(side, one.id),
        does(Move, one.id, bucket=luck.choice(["out", "agree"])),
        does(Reword, one.id, text=str(luck.random())),
        does(Correct, one.id, who=who, side=side),
        does(Fold, one.id, cause=other.id),
        merge(one.id, other.id, opposed=side == "for"),
        lambda edit: edit.split(one.id, [who]),
        lambda edit: edit.add(str(luck.random())),
        lambda edit: edit.settle(one.id, luck.choice("12")),
        MapEditor.undo,
        MapEditor.redo,
    ]
    with suppress(BadInput):
        luck.choice(edits)(clone.edit)


@pytest.mark.parametrize("seed", range(6))
def test_no_statement_leaves_the_map_and_every_conflict_can_be_settled(seed):
    luck = random.Random(seed)
    ada, *others = clones = [Clone(name, seed) for name in ("Ada", "Ben", "Cy")]
    for _ in range(50):
        some_edit(clone := luck.choice(clones), luck)
        if luck.random() < 0.2:
            assert clone.state.map.rows == clone.pull().map.rows
            rows = clone.pull(luck.choice(clones)).map.rows.values()
            assert sorted(each.statement for row in rows for each in row.positions) == ALL
    ada.pull(*others)
    for _ in range(30):
        if ada.state.conflicts:
            ada.edit.settle(ada.state.conflicts[0].rows[0], luck.choice("12"))
    assert not ada.state.conflicts
