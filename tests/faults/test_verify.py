import shutil
import zlib

import pytest

from tests.support.shop import BRIEF


@pytest.fixture
def dived(shop):
    shop.write({"notes.md": "A note.\n"})
    shop.dive(brief=f"{BRIEF}- file: notes.md\n")
    return shop


def change(path, old, new):
    content = path.read_bytes()
    assert old in content
    path.write_bytes(content.replace(old, new, 1))


def problems(shop):
    result = shop.then("verify")
    assert result.status == (5 if result.json["problems"] else 0)
    return result.json["problems"]


def private_object(shop, name):
    key = shop.git("rev-parse", f"HEAD:{name}")
    path = shop.folder / "raw/objects" / key[:2] / key[2:]
    path.unlink()  # it is a hard link into the repository
    return path


def cut_journal(shop, before):
    path = shop.folder / "journal.jsonl"
    text = path.read_text()
    path.write_text(text[: text.rindex("\n", 0, text.rindex(before)) + 1])


def test_every_problem_is_listed(dived):
    assert problems(dived) == []
    folder = dived.folder
    change(folder / "brief.md", b"Not an ORM", b"Also an ORM")
    change(folder / "packets/a.json", b"single writer", b"lone writer")
    (folder / "packets/b.json").unlink()
    change(folder / "journal.jsonl", b'"kind": "launched"', b'"kind": "lunched"')
    change(folder / "journal.jsonl", b'"kind": "drafted"', b'"kind": drafted')
    change(next(folder.glob("raw/evidence/*.txt")), b"note", b"vote")
    private_object(dived, "jobs/settle.py").write_bytes(zlib.compress(b"blob 5\0pass\n"))
    private_object(dived, "README.md").write_bytes(b"not zlib")
    private_object(dived, "app/orders")

    found = problems(dived)
    places = ["brief.md", "a.json", "b.json", "line 4", "not a journal", ".txt", "settle.py", "README", "app/orders/"]
    assert [sum(place in problem for problem in found) for place in places] == [1] * len(found)
    assert dived.run("verify", folder.name).stdout.count("Problem: ") == len(places)


def test_a_packet_that_the_journal_does_not_know(dived):
    shutil.copy(dived.folder / "packets/a.json", dived.folder / "packets/extra.json")
    (problem,) = problems(dived)
    assert "extra.json: the journal knows no such packet" in problem


def test_lines_cut_off_the_end_are_missed_by_the_views_or_by_git(dived):
    dived.then("map add", "A new row")
    dived.git("add", "dives")
    dived.git("commit", "-qm", "Dive")
    cut_journal(dived, "A new row")
    (problem,) = problems(dived)
    assert "lacks 1 line by" in problem

    dived.git("commit", "-qam", "Hide it")
    cut_journal(dived, '"kind": "drafted"')
    dived.git("commit", "-qam", "Hide more")
    lost, stray = problems(dived)
    assert "lacks 2 lines by" in lost
    assert "map.md: the journal knows nothing of it" in stray
