"""Promises 4 and 5, for any packets, any clerk and any edits."""

import asyncio
import random
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from macprobe.asking.run import Run
from macprobe.errors import BadInput, SeatFailed
from macprobe.method.gate.draft import draft
from macprobe.method.gate.editor import MapEditor
from macprobe.records import journal
from macprobe.records.brief import Brief
from macprobe.records.freeze import Freeze
from macprobe.records.map.edits import Confirm, Correct, Move, Reword, Rule
from macprobe.records.packet import Claim, Packet
from macprobe.records.sealed import SealedPacket
from macprobe.records.seat import Panelist, Seat
from macprobe.records.settings import Budget
from macprobe.store.dive import DiveFolder
from macprobe.store.workspace import Workspace
from tests.support.clerk import lines_of

BRIEF = Brief(title="T", question="Which?", options=("Keep", "Move"), cruxes=("It is safe.",), anti_brief=("Not cost",))
WORDS = ["It is safe", "It is not safe", "Add more retries", "Remove the retries", "The retries cost too much"]

claims = st.builds(
    Claim,
    text=st.sampled_from(WORDS),
    severity=st.sampled_from(["blocker", "major", "minor"]),
    leans=st.sampled_from(["for", "against", "neutral"]),
    kind=st.sampled_from([None, "problem", "benefit", "fact"]),
    options=st.sampled_from([(), ("o2",)]),
    crux=st.sampled_from([None, None, "x1"]),
)
packets = st.builds(
    Packet,
    choice=st.sampled_from(["o1", "o2", "unsure", "Wait a year", "Wait for a year"]),
    conditions=st.sampled_from([(), (), ("Add more retries",)]),
    summary=st.just("Because."),
    claims=st.lists(claims, max_size=4).map(tuple),
    cruxes=st.dictionaries(st.just("x1"), st.sampled_from(["for", "against", "unsure"])),
    unknowns=st.lists(st.sampled_from(["Is it safe?", "Is it really safe?"]), max_size=2).map(tuple),
)
panels = st.lists(st.tuples(packets, st.sampled_from([True, True, False])), min_size=1, max_size=5)
clerks = st.none() | st.integers(0, 1000)


def sealed(panel):
    return [
        SealedPacket(
            author=Panelist(name=name, family=name), blind=blind, packet=packet, checked=((),) * len(packet.claims)
        )
        for name, (packet, blind) in zip("abcde", panel, strict=False)
    ]


def careless_clerk(seed):
    """Omits, invents, repeats and contradicts, but says the same to the same prompt."""

    async def answer(question, _line):
        text = question.opening(True)
        luck = random.Random(f"{seed}{text}")
        if luck.random() < 0.1:
            raise SeatFailed("HTTP 500")
        labels = [*lines_of(text, "sx"), "s99"]

        def some(among, most):
            return luck.choices(among, k=luck.randint(0, most))

        listed = [label for label in labels for _ in range(luck.choice([0, 1, 1, 1, 1, 1, 2]))]
        members = [[] for _ in range(luck.randint(1, len(labels)))]
        for label in listed:
            luck.choice(members).append(label)
        groups = [
            {
                "members": each,
                "title": "A point",
                "kind": luck.choice([None, "problem", "benefit", "fact"]),
                "options": some(["o1", "o2", "o9"], 1),
                "opposes": some(labels, luck.choice([0, 2])),
                "part_of": luck.choice(["", luck.choice(labels)]),
                "out_of_scope": luck.choice(["", "n1", "n7"]),
                "skill": luck.choice(["security", "juggling"]),
            }
            for each in members
        ]
        choices = [some([*lines_of(text, "oc"), "c9"], 3) for _ in range(3)]
        return question.kind(groups=groups, notes=some(labels, 4), choices=choices)

    return answer


class Offline:
    def encode(self, *_):
        raise SeatFailed("No network.")


@contextmanager
def drafting(clerk):
    async def no_line(*_):
        return None

    with (
        tempfile.TemporaryDirectory() as folder,
        patch("os.fsync"),
        patch("macprobe.store.upkeep.upkeep.fell_behind"),
        patch.object(Run, "clerk", lambda *_: clerk is not None and Seat(name="k", model="k")),
        patch("macprobe.method.gate.clerk.ask_plainly", careless_clerk(clerk)),
        patch.object(Run, "caller", no_line),
    ):
        workspace = Workspace(Path(folder))
        dive = workspace.new_dive(journal.Opened(brief=BRIEF, budget=Budget()), "")
        dive.seal_freeze(Freeze())
        dive.record(journal.Launched(panel=(Panelist(name="failed", family="z"),)))
        dive.record(journal.Failed(seat="failed", error="HTTP 500"))

        def file(filings):
            for filing in filings:
                dive.seal_packet(filing)
            asyncio.run(draft(Run(workspace, dive, SimpleNamespace(encoder=Offline()), lambda _: None)))
            return dive

        yield file


def check_promises(state):
    placed = [position.statement for row in state.map.rows.values() for position in row.positions]
    assert sorted([*placed, *state.asides]) == sorted(state.statements)
    assert all(state.statements[key].kind == "unknown" for key in state.asides)
    for row in state.map.rows.values():
        if row.bucket == "agree" and not row.overrule:
            blind = {p.seat for p in row.positions if state.packets[p.seat].blind}
            assert len(blind) > 1
            assert len({p.side for p in row.positions}) == 1
            assert all(p.side != "unsure" and p.link != "unconfirmed" for p in row.positions)
        if row.kind == "claim" and row.positions and not row.history:
            assert any(p.link == "own" and p.side == "for" for p in row.positions), "a row must be in someone's words"
        if row.bucket == "out" and not row.overrule:
            assert all(state.statements[p.statement].severity != "blocker" for p in row.positions)


def check_authors_have_the_last_word(state):
    for row in state.map.rows.values():
        for position in row.positions:
            said = state.statements[position.statement]
            if said.kind == "claim" and said.reports:
                assert (position.reports, position.options) == (said.reports, said.options)
            assert row.kind != "crux" or position.reports not in ("problem", "condition")
        for side in ("for", "against") if row.kind == "claim" else ():
            allies = [position for position in row.positions if position.side == side]
            assert not {"problem", "benefit"} <= {position.reports for position in allies}
            assert not {"for", "against"} <= {state.statements[position.statement].leans for position in allies}


@settings(max_examples=45)
@given(panels, clerks, st.randoms(use_true_random=False))
def test_the_first_draft_is_whole_and_does_not_depend_on_seat_order(panel, clerk, luck):
    filings = sealed(panel)
    with drafting(clerk) as file:
        state = file(filings).state
    with drafting(clerk) as file:
        assert file(luck.sample(filings, len(filings))).state.map.rows == state.map.rows
    check_promises(state)
    check_authors_have_the_last_word(state)
    if clerk is None:
        assert all(row.kind in ("decision", "crux") for row in state.map.rows.values() if row.bucket == "agree")


def some_edit(dive, luck):
    one, other = (luck.choice(list(dive.state.map.rows.values())) for _ in range(2))
    who = luck.choice([position.statement for position in one.positions] or ["nobody"])
    edits = [
        lambda: MapEditor(dive).apply(Move(rows=(one.id,), bucket=luck.choice(["agree", "out"]), why="So.")),
        lambda: MapEditor(dive).apply(Rule(rows=(one.id,), side="for" if one.needs_side else None, why="So.")),
        lambda: MapEditor(dive).apply(Reword(rows=(one.id,), text="Other words")),
        lambda: MapEditor(dive).apply(Confirm(rows=(one.id,))),
        lambda: MapEditor(dive).apply(Correct(rows=(one.id,), who=who, side="against", why="Misread.")),
        lambda: MapEditor(dive).merge([one.id, other.id], opposed=luck.random() < 0.5),
        lambda: MapEditor(dive).merge([one.id, other.id]),
        lambda: MapEditor(dive).split(one.id),
        lambda: MapEditor(dive).split(one.id, [who]),
        lambda: MapEditor(dive).add(luck.choice(WORDS)),
        *[lambda: MapEditor(dive).undo()] * 3,
        lambda: MapEditor(dive).redo(),
    ]
    with suppress(BadInput):
        luck.choice(edits)()


@settings(max_examples=45)
@given(panels, clerks, st.integers())
def test_no_sequence_of_edits_undos_and_late_packets_loses_a_claim(panel, clerk, seed):
    luck, filings = random.Random(seed), sealed(panel)
    with drafting(clerk) as file:
        dive, late = file(filings[:3]), filings[3:]
        for _ in range(20):
            if late and luck.random() < 0.2:
                file([late.pop()])
            some_edit(dive, luck)
            check_promises(dive.state)
        assert DiveFolder(dive.folder, "Someone else").state.map.rows == dive.state.map.rows
        while dive.state.map.edits.last_done():
            MapEditor(dive).undo()
            check_promises(dive.state)


def calls_on(rows):
    return {key: (row.text, row.ruling, row.overrule) for key, row in rows.items() if row.ruling or row.overrule}


@settings(max_examples=35)
@given(panels, st.integers(0, 1000), st.integers())
def test_drafting_again_keeps_every_call_and_every_claim(panel, clerk, seed):
    luck = random.Random(seed)
    with drafting(clerk) as file:
        with patch("macprobe.method.gate.clerk.ask_plainly", side_effect=SeatFailed("Down")):
            dive = file(sealed(panel))
        for _ in range(luck.randrange(8)):
            some_edit(dive, luck)
        before = calls_on(dive.state.map.rows)
        assert calls_on(file([]).state.map.rows) == before
        for _ in range(8):
            check_promises(dive.state)
            some_edit(dive, luck)
        assert DiveFolder(dive.folder, "Someone else").state.map.rows == dive.state.map.rows
        while dive.state.map.edits.last_done():
            MapEditor(dive).undo()
            check_promises(dive.state)
