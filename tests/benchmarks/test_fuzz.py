"""The fuzzer, and the faults that it has found."""

import argparse
import copy
import shutil

import pytest

from benchmarks import fuzz
from macprobe.errors import CheckFailed
from macprobe.formats.prose.blocks import read_blocks
from macprobe.formats.prose.points import read_points
from macprobe.store.dive import DiveFolder

FEW = argparse.Namespace(seconds=60, seed=0, first=0, inputs=5)


def test_each_reader_runs_and_a_crash_is_a_fault(tmp_path, monkeypatch, capsys):
    readers = fuzz.Readers(tmp_path)
    monkeypatch.setattr(fuzz, "BASE_SECONDS", 60)
    assert not any(fuzz.fuzz(getattr(readers, name), FEW) for name in fuzz.READERS if name != "prose")
    monkeypatch.setattr(fuzz, "read_lookups", lambda *_: 1 / 0)
    assert fuzz.fuzz(readers.reply, FEW) == 5
    assert capsys.readouterr().out.count("ZeroDivisionError") == 1


def drafted(entries):
    return next(entry["what"] for entry in entries if entry["what"]["kind"] == "drafted")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda entries: drafted(entries)["rows"].pop(0), "no decision row"),
        (
            lambda entries: drafted(entries)["rows"][1]["positions"][0].update(statement="z.c1"),
            '"z.c1", which is in no',
        ),
        (lambda entries: entries.insert(1, entries[0] | {"what": {"kind": "signed"}}), "no map yet"),
    ],
)
def test_a_well_hashed_entry_that_makes_no_sense_is_damage(tmp_path, damage, cause):
    folder = shutil.copytree(fuzz.EXAMPLE, tmp_path / "example")
    damage(entries := copy.deepcopy(fuzz.entries_of(fuzz.EXAMPLE)))
    (folder / "journal.jsonl").write_bytes(fuzz.well_hashed(entries))
    with pytest.raises(CheckFailed, match=rf"journal.jsonl: entry \w+, .*{cause}"):
        DiveFolder(folder, "Ada")


def test_a_long_heading_is_kept_once_and_not_under_every_point():
    points = read_points(read_blocks("# " + "word " * 2000 + "end\n\n- It is slow.\n- It is wrong.\n"))
    assert "word end" in points[0].text
    assert [len(point.under[0]) for point in points] == [1000, 1000]
