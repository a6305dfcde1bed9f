"""The fuzzer, and the faults that it has found."""

import argparse
import copy
import shutil

import pytest

from benchmarks.fuzz import readers as reading
from benchmarks.fuzz.__main__ import fuzz
from benchmarks.fuzz.journals import FIXTURES, entries_of, well_hashed
from benchmarks.fuzz.views import show_every_way
from macprobe.errors import BadInput, CheckFailed
from macprobe.formats import prose
from macprobe.formats.prose.blocks import read_blocks
from macprobe.formats.prose.points import read_points
from macprobe.mcp import results
from macprobe.records.passage import Passage
from macprobe.store.dive import DiveFolder
from macprobe.views.documents import summary_text

FEW = argparse.Namespace(seconds=60, seed=0, first=0, inputs=5)


def test_each_reader_runs_and_a_crash_is_a_fault(tmp_path, monkeypatch, capsys):
    readers = reading.Readers(tmp_path)
    monkeypatch.setattr(reading, "BASE_SECONDS", 60)
    assert not any(fuzz(getattr(readers, name), FEW) for name in reading.READERS if name != "prose")
    monkeypatch.setattr(reading, "read_lookups", lambda *_: 1 / 0)
    assert fuzz(readers.reply, FEW) == 5
    assert capsys.readouterr().out.count("ZeroDivisionError") == 1


def first(entries, kind):
    return next(entry["what"] for entry in entries if entry["what"]["kind"] == kind)


def row(entries, place=1):
    return first(entries, "drafted")["rows"][place]


def adding(kind, at=999, **fields):
    return lambda entries: entries.insert(at, entries[0] | {"id": "", "what": {"kind": kind, **fields}})


def opened(tmp_path, name, change):
    folder = shutil.copytree(FIXTURES / "format-2" / name, tmp_path / name)
    change(entries := copy.deepcopy(entries_of(FIXTURES / "format-2" / name)))
    (folder / "journal.jsonl").write_bytes(well_hashed(entries))
    return DiveFolder(folder, "Ada")


def unfrozen(entries):
    entries[:] = [entry for entry in entries if entry["what"]["kind"] != "frozen"]


MATCH = {"earlier": "r9", "anchor": "r1", "how": "words"}
FINDING = {"dive": "earlier", "row": "r1", "title": "Slow.", "severity": "dire"}
CHANGE = {"start": 0, "end": 0, "new": "So.", "answers": [0]}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda entries: first(entries, "drafted")["rows"].pop(0), "no decision row"),
        (lambda entries: row(entries).update(id="r9"), 'no crux row "x1"'),
        (lambda entries: row(entries, 2).update(id="r2"), 'two rows "r2"'),
        (lambda entries: row(entries)["positions"][0].update(statement="z.c1"), '"z.c1", which is in no packet'),
        (lambda entries: row(entries)["positions"][0].update(seat="b"), '"b", which did not say it'),
        (lambda entries: row(entries).update(excluded_by="z"), "no line of the anti-brief"),
        (lambda entries: first(entries, "opened")["brief"].update(cruxes=[]), "no crux of the brief"),
        (unfrozen, "before the evidence is frozen"),
        (adding("signed", at=1, covers="0"), "no map yet"),
        (adding("cosigned", at=1, covers="0"), "no map yet"),
        (adding("overlaid", at=1, tenets=[]), "no map yet"),
        (adding("edited", edit={"kind": "staff", "rows": ["r1"], "staffings": []}), "one staffing for each row"),
        (adding("compared", rows=[], options={}, matches=[MATCH]), "none of the earlier rows"),
        (adding("compared", rows=[], options={}, matches=[], findings=[FINDING]), "severity"),
        (adding("revised", round=1, changes=[CHANGE], answers=[]), "a finding that the revision does not have"),
        (adding("voted"), r"it is a .voted. entry, .*If a newer macprobe wrote it, upgrade"),
        (lambda entries: first(entries, "called")["call"].update(cost=float("inf")), "finite number"),
        (lambda entries: first(entries, "called")["call"].update(input_tokens=10**400), "less than"),
        (lambda entries: entries[0].update(at="2026-01-01T00:00:00"), "timezone"),
        (lambda entries: entries[0].update(at="0001-01-01T00:00:00+23:00"), "greater than"),
    ],
)
def test_a_well_hashed_entry_that_makes_no_sense_is_refused_by_its_line(tmp_path, damage, cause):
    with pytest.raises(CheckFailed, match=rf"journal.jsonl, line \d+: .*{cause}"):
        opened(tmp_path, "merged", damage)


def test_a_second_charter_does_not_wipe_out_the_revisions(tmp_path):
    def again(entries):
        entries.append(entries[0] | {"what": first(entries, "chartered")})

    last = len(entries_of(FIXTURES / "format-2/hardening")) + 1
    with pytest.raises(CheckFailed, match=f"line {last}: .*already under way"):
        opened(tmp_path, "hardening", again)


def test_a_split_never_replaces_a_row(tmp_path):
    part = {"row": "r1", "text": "Slow.", "statements": ["a.c1"]}
    state = opened(tmp_path, "merged", adding("edited", edit={"kind": "split", "rows": ["x1"], "parts": [part]})).state
    assert [each.statement for each in state.map.row("r1").positions] == ["a.c2"]
    assert "the id r1 is taken" in state.not_applied[0]


def test_a_row_that_came_back_can_take_in_the_one_that_took_it(tmp_path):
    def circle(entries):
        adding("edited", edit={"kind": "merge", "rows": ["r1", "r2"]})(entries)
        adding("joined", seat="z", arrivals=[{"row": {"id": "r2", "kind": "claim", "text": "Slow."}}])(entries)
        adding("edited", edit={"kind": "merge", "rows": ["r2", "r1"]})(entries)

    with reading.in_time(bytes(100_000)):
        assert opened(tmp_path, "merged", circle).state.map.home_of("r1") == "r2"


def test_a_retro_with_no_map_is_shown(tmp_path):
    def early(entries):
        adding("reflected", at=4, retro={"notes": ["Ask sooner."]})(entries)
        del entries[5:]

    dive = opened(tmp_path, "merged", early)
    assert dive.state.panel and dive.state.retro and not dive.state.draft
    show_every_way(dive.state, dive.raw)


def test_a_hardening_is_summed_up_without_a_round_and_an_agent_can_read_one(tmp_path):
    def declined(entries):
        answer = {"round": 3, "statements": [], "text": "Slow.", "signal": "lone", "applied": False, "reason": "No."}
        adding("revised", round=3, changes=[], answers=[answer])(entries)

    folder = opened(tmp_path, "hardening", declined).folder
    shutil.rmtree(folder / "rounds/3")
    state = DiveFolder(folder, "Ada").state
    assert "Slow." in summary_text(state)
    assert "decision" in results.read(state.rounds[0], None).content[0].text


def test_a_passage_of_a_diff_has_a_number_for_each_line():
    with pytest.raises(ValueError, match="one number for each line"):
        Passage(source="a.py", first=1, lines=("a", "b"), numbers=(1,))


def test_a_long_heading_is_kept_once_and_not_under_every_point():
    points = read_points(read_blocks("# " + "word " * 2000 + "end\n\n- It is slow.\n- It is wrong.\n"))
    assert "word end" in points[0].text
    assert [len(point.under[0]) for point in points] == [1000, 1000]


def test_thousands_of_points_are_refused_before_they_are_sorted(monkeypatch):
    monkeypatch.setattr(prose, "_place", None)
    with pytest.raises(BadInput, match="2,500 points"):
        prose.read_prose("- Slow.\n" * 2500, brief=None)
