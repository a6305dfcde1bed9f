"""The fuzzer, and the faults that it has found."""

import argparse
import copy
import shutil

import pytest

from benchmarks import fuzz
from macprobe.errors import BadInput, CheckFailed
from macprobe.formats import prose
from macprobe.formats.prose.blocks import read_blocks
from macprobe.formats.prose.points import read_points
from macprobe.records.passage import Passage
from macprobe.store.dive import DiveFolder

FEW = argparse.Namespace(seconds=60, seed=0, first=0, inputs=5)


def test_each_reader_runs_and_a_crash_is_a_fault(tmp_path, monkeypatch, capsys):
    readers = fuzz.Readers(tmp_path)
    monkeypatch.setattr(fuzz, "BASE_SECONDS", 60)
    assert not any(fuzz.fuzz(getattr(readers, name), FEW) for name in fuzz.READERS if name != "prose")
    monkeypatch.setattr(fuzz, "read_lookups", lambda *_: 1 / 0)
    assert fuzz.fuzz(readers.reply, FEW) == 5
    assert capsys.readouterr().out.count("ZeroDivisionError") == 1


def first(entries, kind):
    return next(entry["what"] for entry in entries if entry["what"]["kind"] == kind)


def row(entries):
    return first(entries, "drafted")["rows"][1]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda entries: first(entries, "drafted")["rows"].pop(0), r"entry \w+, .*no decision row"),
        (lambda entries: row(entries)["positions"][0].update(statement="z.c1"), '"z.c1", which is in no packet'),
        (lambda entries: row(entries)["positions"][0].update(seat="z"), '"z", which has not filed'),
        (lambda entries: row(entries).update(excluded_by="z"), "no line of the anti-brief"),
        (lambda entries: entries.insert(1, entries[0] | {"what": {"kind": "signed"}}), "no map yet"),
        (lambda entries: first(entries, "called")["call"].update(cost=float("inf")), "finite number"),
        (lambda entries: entries[0].update(at="2026-01-01T00:00:00"), "timezone"),
        (lambda entries: entries[0].update(at="0001-01-01T00:00:00+23:00"), "greater than"),
    ],
)
def test_a_well_hashed_entry_that_makes_no_sense_is_damage(tmp_path, damage, cause):
    folder = shutil.copytree(fuzz.EXAMPLE, tmp_path / "example")
    damage(entries := copy.deepcopy(fuzz.entries_of(fuzz.EXAMPLE)))
    (folder / "journal.jsonl").write_bytes(fuzz.well_hashed(entries))
    with pytest.raises(CheckFailed, match=f"journal.jsonl.*{cause}"):
        DiveFolder(folder, "Ada")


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
