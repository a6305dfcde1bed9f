"""The journal as a set of lines, each of which names those that it follows."""

import json
import random
import shutil
from pathlib import Path

import pytest

from macprobe.errors import CheckFailed
from macprobe.method.gate.editor import MapEditor
from macprobe.records.ancestry import Ancestry
from macprobe.records.journal import Searching
from macprobe.store import journal, journal_lines
from macprobe.store.dive import DiveFolder
from tests.support.agent import connected
from tests.support.console import console
from tests.support.forks import fork, lines, note, notes, pull

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1" / "dive"


@pytest.fixture
def ada(tmp_path):
    return DiveFolder(shutil.copytree(FIXTURE, tmp_path / "dive"), "Ada")


@pytest.fixture
def ben(ada, tmp_path):
    return fork(ada, tmp_path / "ben", "Ben")


def write(dive, content):
    (dive.folder / "journal.jsonl").write_bytes(b"".join(content))


def reopened(dive):
    return DiveFolder(dive.folder, dive.operator)


@pytest.mark.parametrize("seed", range(6))
def test_saw_is_ancestry(seed):
    chance, ancestry, before = random.Random(seed), Ancestry(), {}
    for key in map(str, range(40)):
        after = chance.sample(list(before)[-6:], min(len(before), chance.choice([1, 1, 2, 3])))
        before[key] = {key}.union(*(before[parent] for parent in after))
        ancestry.add(key, after)
    assert {key: {each for each in before if ancestry.saw(key, each)} for key in before} == before


def test_clones_that_keep_merging_add_no_strands():
    ancestry, heads = Ancestry(), []
    for turn in range(500):
        after, heads = heads, [f"{name}{turn}" for name in "abc"]
        for key in heads:
            ancestry.add(key, after)
    assert len(ancestry._ends) == 3


def test_order_repeats_line_ends_and_markers_change_nothing(ada, ben):
    for turn in range(3):
        note(ada, f"Ada {turn}"), note(ben, f"Ben {turn}"), note(ben, f"Ben {turn} again")
        pull(ada, ben)
    expected, whole = notes(pull(ben, ada)), lines(ada)
    assert notes(ada) == expected
    assert len(expected) == 9
    noise = [b"<<<<<<< HEAD\n", b"||||||| base\n", b"=======\n", b">>>>>>> theirs\n", b"\n", whole[-1][:70] + b"\n"]
    for seed in range(2):
        chance = random.Random(seed)
        mixed = [*whole, *chance.sample(whole, 5), *noise]
        write(ada, [line.replace(b"\n", chance.choice([b"\n", b"\r\n"])) for line in chance.sample(mixed, len(mixed))])
        assert (notes(reopened(ada)), reopened(ada).heads) == (expected, ben.heads)


def test_an_entry_after_a_pull_saw_both_sides_whatever_the_clocks_say(ada, ben, monkeypatch):
    ours, theirs = note(ada, "Ours"), note(ben, "Theirs")
    pull(ada, ben)
    past = journal.datetime(1999, 1, 1, tzinfo=journal.UTC)
    monkeypatch.setattr(journal, "datetime", type("Slow", (), {"now": lambda _: past}))
    both, state = note(ada, "Both"), reopened(ada).state

    assert (state.saw(ours, theirs), state.saw(theirs, ours), state.saw(ours, both)) == (False, False, False)
    assert (state.saw(both, ours), state.saw(both, theirs), notes(reopened(ada))[-1]) == (True, True, "Both")


def test_an_open_dive_follows_a_checkout(ada, ben):
    state = ada.state
    note(ada, "On main"), note(ben, "On the branch")
    write(ada, lines(ben))
    note(ada, "After it")
    assert notes(ada) == notes(reopened(ada)) == ["On the branch", "After it"]
    assert ada.state is state


def test_an_open_hardening_follows_a_checkout_with_fewer_rounds(tmp_path):
    whole = DiveFolder(shutil.copytree(FIXTURE.with_name("hardening"), tmp_path / "hardening"), "Ada")
    shutil.rmtree(whole.round_folder(3))
    whole.refresh()
    assert [each.round for each in whole.state.rounds] == [1, 2]


def test_an_open_dive_waits_for_git_to_finish(ada, ben, monkeypatch):
    note(ben, "Theirs")
    steps = [[], lines(ben)]
    (ada.folder / "journal.jsonl").unlink()
    monkeypatch.setattr(journal.time, "sleep", lambda _: steps and write(ada, steps.pop(0)))
    ada.refresh()
    assert notes(ada) == ["Theirs"]


@pytest.mark.parametrize("brings_ours", [True, False])
def test_a_pull_between_reading_and_writing_loses_nothing(ada, ben, brings_ours):
    note(ada, "Ours"), note(ben, "Theirs")
    file = journal.Journal(ada.folder / "journal.jsonl")
    file.read()
    entry = file.next_entry("Ada", Searching(allowed=True))
    write(ada, pulled := [*lines(ada) * brings_ours, *lines(ben)])
    if brings_ours:
        file.append(entry)
        pulled.append(journal_lines.line_of(entry) + b"\n")
    else:
        with pytest.raises(CheckFailed, match="replaced just now"):
            file.append(entry)
    assert lines(ada) == pulled


def changed(line, **fields):
    return json.dumps(json.loads(line) | fields).encode() + b"\n"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda old, a, b: [*old, changed(a, by="Eve"), b], "it was changed"),
        (lambda old, a, b: [*old, a, b, changed(b, after=json.loads(a)["after"])], "it was changed"),
        (lambda old, a, b: [*old, a, b, changed(b, hash="0" * 16)], "it was changed"),
        (lambda old, a, b: [*old, b], "Ada made this entry after another .* cherry-pick"),
        (lambda old, a, b: [*old, a[:50] + b"\n", b], "which is not here"),
        (lambda old, a, b: [*old[:3], *old[4:], a, b], "line 4: it was changed, or the entry before it is not here"),
        (lambda old, a, b: [*old, a, b, (FIXTURE / "../audit/journal.jsonl").read_bytes()], "a second dive"),
        (lambda old, a, b: [*old, a, b.strip() + b" and more"], "not a journal entry"),
        (lambda old, a, b: [*old, a, b"Notes of mine\n", b], "not a journal entry"),
    ],
)
def test_damage_is_named_once(ada, damage, cause):
    note(ada, "First"), note(ada, "Second")
    *old, first, second = lines(ada)
    write(ada, damage(old, first, second))
    assert len(journal_lines.read(b"".join(lines(ada)), {}).problems) == 1
    with pytest.raises(CheckFailed, match=cause):
        reopened(ada)


async def test_the_console_shows_a_checkout_of_the_same_length(shop, tmp_path):

    ada = DiveFolder(shutil.copytree(FIXTURE, shop.root / "dives" / "dive"), "Ada")
    ben = fork(ada, tmp_path / "ben", "Ben")
    MapEditor(ada).add("Only on main", ""), MapEditor(ben).add("Only on the branch", "")
    async with console(shop, (160, 70), dive=ada) as user:
        await user.sees("Only on main")
        write(ada, lines(ben))
        await user.sees("Only on the branch")
        assert "Only on main" not in user.text


async def test_an_agent_reads_what_a_pull_brought(shop, tmp_path):
    ada = DiveFolder(shutil.copytree(FIXTURE, shop.root / "dives" / "dive"), "Ada")
    ben = fork(ada, tmp_path / "ben", "Ben")
    note(ada, "Ours"), MapEditor(ben).add("From Ben", "")
    async with connected(shop) as agent:
        assert "From Ben" not in json.dumps(await agent.call("read", dive="dive", row="all"))
        pull(ada, ben)
        assert "From Ben" in json.dumps(await agent.call("read", dive="dive", row="all"))
