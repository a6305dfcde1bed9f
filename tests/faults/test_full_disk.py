import errno
import json
import os
import shutil
from itertools import count
from pathlib import Path

import pytest

from macprobe.errors import MacprobeError
from macprobe.method.gate.editor import MapEditor
from macprobe.store import journal as journal_module


class Disk:
    """Takes `room` more writes. Each one after those is torn in half."""

    def __init__(self, root, monkeypatch):
        self.room, self.refused = float("inf"), False

        def opened(path, mode="r", *arguments, **options):
            file = open(path, mode, *arguments, **options)  # noqa: PTH123, SIM115
            if path.is_relative_to(root) and not mode.startswith("r"):
                file.write = self._limited(file.write)
            return file

        monkeypatch.setattr(Path, "open", opened)
        monkeypatch.setattr(journal_module, "open", opened, raising=False)

    def _limited(self, write):
        def limited(content):
            self.room -= 1
            if self.room >= 0:
                return write(content)
            self.refused = True
            write(content[: len(content) // 2])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        return limited

    def make_room(self, room=float("inf")):
        self.room, self.refused = room, False


@pytest.fixture
def disk(shop, monkeypatch):
    return Disk(shop.root, monkeypatch)


def test_a_dive_survives_a_disk_that_fills_at_any_write(shop, provider, disk):
    shop.seat("ab")
    whole = shop.dive().json
    for room in count():
        shutil.rmtree(shop.root / "dives")
        disk.make_room(room)
        stopped = shop.dive()
        if not disk.refused:
            break
        assert (stopped.status, "No space left on device" in stopped.stderr) == (1, True), room
        assert f"{shop.root}/dives/" in stopped.json["error"] and "Make room" in stopped.json["error"]
        assert not list(shop.root.rglob("*.partial"))
        disk.make_room()
        if shop.workspace.dive_folders():
            require_a_clean_resume(shop, provider, whole)
    assert room > 15


def require_a_clean_resume(shop, provider, whole):
    journal = (shop.folder / "journal.jsonl").read_bytes().rpartition(b"\n")[0]
    calls = [json.loads(path.read_bytes())["call"] for path in shop.folder.glob("raw/calls/*.json")]
    provider.requests.clear(), provider.preflights.clear()
    assert shop.then("verify").status == 0

    resumed = shop.then("resume")
    assert (resumed.status, resumed.json["rows"]) == (0, whole["rows"])
    assert (shop.folder / "journal.jsonl").read_bytes().startswith(journal)
    asked = {("tier1", each.model) for each in provider.requests} | {
        ("preflight", e.model) for e in provider.preflights
    }
    assert not asked & {(call["stage"], call["seat"]) for call in calls}


def test_an_edit_that_did_not_fit_is_not_believed_by_the_open_dive(shop, disk):

    shop.dive()
    dive = shop.workspace.open_any(shop.folder.name)
    disk.make_room(0)
    with pytest.raises(MacprobeError, match="No space"):
        MapEditor(dive).add("Too much", "")
    disk.make_room()
    MapEditor(dive).add("Just enough", "")

    assert dive.state.map.rows == shop.state.map.rows
    assert [row.text for row in shop.state.map.rows.values() if row.text in ("Too much", "Just enough")] == [
        "Just enough"
    ]
