"""A check starts from pristine files, whatever the one before it did."""

import asyncio
import mmap
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from macprobe.evidence.lending import Copies

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there is a copy used again")
FILES = {"top": "1", "a/one": "2", "a/deep/two": "3", "b/one": "4"}
MISCHIEF = [
    "true",
    "mkdir a/deep/cache; touch a/deep/cache/x new",
    "cp -p a/one ../was; echo -n 9 > a/one; touch -r ../was a/one",
    "chmod 777 top a/deep; chmod 500 .",
    "mv a c; mv b a; mv c b",
    "rm -r a; ln -s $OUTSIDE a",
    "rm top link; mkdir top; mkfifo link; rm -r b; touch b",
    "ln -f top b/one",
    "chmod 0 a",
    "rm -r ./*",
]


def export(folder, only):
    for name in FILES.keys() & (only or FILES):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(FILES[name])
    folder.mkdir(exist_ok=True)
    (folder / "link").symlink_to("top")


def described(tree):
    return {
        path.relative_to(tree): (path.lstat().st_mode, path.lstat().st_nlink, path.is_file() and path.read_text())
        for path in (tree, *tree.rglob("*"))
    }


async def test_whatever_a_check_did_is_undone_and_nothing_outside_is_touched(tmp_path):
    export(outside := tmp_path / "outside", None)
    pristine, copies, trees = described(outside), Copies(), []
    for command in (*MISCHIEF, "true"):
        async with copies.lend(export, again=True) as tree:
            assert described(tree) == pristine == described(outside)
            subprocess.run(["sh", "-ec", command], cwd=tree, env=os.environ | {"OUTSIDE": str(outside)}, check=True)
            trees.append(tree)
    assert len(set(trees[:3])) == 1
    copies.close()
    assert not any(tree.parent.exists() for tree in trees)


@pytest.mark.parametrize("place", [None, "/dev/shm"])
async def test_a_write_through_a_map_is_undone(place, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", place)
    copies = Copies()
    for _ in range(2):
        async with copies.lend(export, again=True) as tree:
            assert (tree / "top").read_text() == "1"
            with (tree / "top").open("r+b") as file, mmap.mmap(file.fileno(), 1) as mapped:
                mapped[0] += 1
    copies.close()


async def test_a_copy_is_not_shared_nor_used_again_after_an_interruption():
    copies = Copies()
    with pytest.raises(asyncio.CancelledError):
        async with copies.lend(export, again=True) as first, copies.lend(export, again=True) as second:
            raise asyncio.CancelledError
    assert first != second
    assert not any(map(Path.exists, (first, second)))
