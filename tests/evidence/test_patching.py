"""A patch that was made against a redacted copy, applied to the real files."""

import random
from pathlib import Path

import pytest

from macprobe.errors import CheckFailed
from macprobe.evidence.patching.showing import diff_text
from macprobe.evidence.patching.stored import keep_patch, read_patch
from macprobe.evidence.patching.tree import WorkingTree
from macprobe.evidence.raw import redacted_bytes
from macprobe.records.patch import FileChange, Version

TEN = b"".join(b"line %d\n" % number for number in range(1, 11))
SECRET = b"Zq7xK2mPv9Lw4Rt8"
SETTINGS = b'import os\n\nretries = 1\npassword = "' + SECRET + b'"\ndebug = False\n'


def change(path, before, after):
    return FileChange(path, *(Version(side) if isinstance(side, bytes) else side for side in (before, after)))


def lay(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def files_in(root):
    return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def apply(root, *changes):
    with WorkingTree(root, root / "dives").applying(changes):
        pass


def refusal(root, *changes):
    before = files_in(root)
    with pytest.raises(CheckFailed) as raised:
        apply(root, change("a-first.txt", None, b"fine\n"), *changes)
    assert files_in(root) == before
    return str(raised.value)


def test_every_kind_of_file_comes_out_right(tmp_path):
    edits = {
        "crlf.txt": (b"a\r\nb\r\n", b"a\r\nc\r\nd\r\n"),
        "latin.txt": (b"caf\xe9\nold\n", b"caf\xe9\nna\xefve\n"),
        "open.txt": (b"a\nb", b"a\nb\nc"),
        "wide.txt": tuple(b"\xfe\xff" + text.encode("utf_16_be") for text in ("one\ntwo\n", "one\n三\n")),
        "logo.bin": (b"\0\1\2", b"\0\3"),
        "new/deep/empty": (None, b""),
        "gone/old.txt": (b"bye\n", None),
        "was-a-file": (b"file\n", None),
        "was-a-file/now.txt": (None, b"folder\n"),
        "was-a-folder/x": (b"x\n", None),
        "was-a-folder": (None, b"y\n"),
    }
    lay(tmp_path, {name: old for name, (old, _) in edits.items() if old} | {"run.sh": b"true\n"})
    (tmp_path / "crlf.txt").chmod(0o600)
    script = change("run.sh", b"true\n", Version(b"true\n", executable=True))
    apply(tmp_path, script, *(change(name, *sides) for name, sides in edits.items()))
    assert files_in(tmp_path) == {name: new for name, (_, new) in edits.items() if new is not None} | {
        "run.sh": b"true\n"
    }
    assert (tmp_path / "run.sh").stat().st_mode & 0o100
    assert (tmp_path / "crlf.txt").stat().st_mode & 0o777 == 0o600
    assert not (tmp_path / "gone").exists()


def test_a_rename_carries_secrets_and_later_edits_and_takes_the_checkouts_line_ends(tmp_path):
    seen = redacted_bytes(SETTINGS, "old.py")
    lay(tmp_path, {"old.py": (SETTINGS + b"mine = 1\n").replace(b"\n", b"\r\n")})
    changes = change("old.py", seen, None), change("new.py", None, seen.replace(b"import os", b"import re"))
    apply(tmp_path, *changes)
    assert files_in(tmp_path) == {"new.py": (SETTINGS.replace(b"os", b"re") + b"mine = 1\n").replace(b"\n", b"\r\n")}
    assert "new.py (renamed from old.py)" in diff_text(changes)


@pytest.mark.parametrize(
    ("now", "before", "after", "cause"),
    [
        (TEN.replace(b"line 5", b"mine"), TEN, TEN.replace(b"line 5", b"five"), "near line 5"),
        (TEN.replace(b"line 5\n", b"line 5\nmine\n"), TEN, TEN.replace(b"line 5", b"five"), "near line 5"),
        (b"a\n\nnote\nb\n", b"a\n\nb\n", b"a\nnote\n\nb\n", "near line 2"),
        (TEN + b"mine\n", TEN, None, "deletes it, and it has changed"),
        (None, TEN, b"new\n", "has been deleted or moved"),
        (b"mine\n", None, b"new\n", "there is one already"),
        (b"\0mine", b"\0old", b"\0new", "has changed"),
        (None, None, Version(b"elsewhere", link=True), "symbolic link"),
    ],
)
def test_a_conflict_is_refused_with_its_cause(tmp_path, now, before, after, cause):
    lay(tmp_path, {"f.txt": now} if now else {})
    assert cause in refusal(tmp_path, change("f.txt", before, after))


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../out.txt", "outside the repository"),
        ("{tmp}/out.txt", "outside the repository"),
        (".GIT/config", "inside .git"),
        ("dives/d/journal.jsonl", "inside dives/"),
        ("linked/out.txt", "symbolic link"),
        ("linked", "symbolic link"),
        ("vendor/x.py", "another repository"),
        (".env", "secret file"),
    ],
)
def test_some_places_are_never_written(tmp_path, path, cause):
    lay(root := tmp_path / "repo", {"vendor/.git": b"gitdir: x"})
    (outside := tmp_path / "outside").mkdir()
    (root / "linked").symlink_to(outside)
    assert cause in refusal(root, change(path.format(tmp=tmp_path), None, b"x\n"))
    assert list(files_in(tmp_path)) == ["repo/vendor/.git"]


def test_a_write_that_fails_takes_back_those_before_it(tmp_path, monkeypatch):
    lay(tmp_path, before := {"a.txt": TEN, "gone/b.txt": b"b\n"})
    replace = Path.replace

    def failing(staged, file):
        if file.name == "z.txt":
            raise PermissionError
        return replace(staged, file)

    monkeypatch.setattr(Path, "replace", failing)
    changes = [("a.txt", TEN, b"a\n"), ("gone/b.txt", b"b\n", None), ("n/c.txt", None, b"c\n"), ("z.txt", None, b"z\n")]
    with pytest.raises(PermissionError):
        apply(tmp_path, *(change(*each) for each in changes))
    assert files_in(tmp_path) == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "gone"]


def test_a_secret_is_not_left_where_the_next_review_would_send_it(tmp_path):
    lay(tmp_path, {"s.py": (real := SETTINGS.replace(SECRET, b"hunter22"))})
    seen = redacted_bytes(real, "s.py")
    assert "no longer recognised" in refusal(tmp_path, change("s.py", seen, seen.replace(b"password", b"greeting")))


def test_a_placeholder_that_the_file_really_holds_is_only_text(tmp_path):
    lay(tmp_path, {"log.py": (real := b'MASK = "[redacted]"\n')})
    apply(tmp_path, change("log.py", real, after := real + b'print("[redacted]")\n'))
    assert files_in(tmp_path) == {"log.py": after}


def test_a_key_from_the_environment_is_neither_written_nor_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", SECRET.decode())
    leak = change("notes.txt", None, b"see " + SECRET + b"\n")
    assert SECRET.decode() not in refusal(tmp_path, leak) + diff_text([leak])


def test_a_kept_patch_that_was_changed_is_refused(tmp_path):
    sha256 = keep_patch(tmp_path, changes := [change("a", b"\xff", None)])
    assert read_patch(tmp_path, sha256) == changes
    next((tmp_path / "builds").iterdir()).write_text("[]")
    with pytest.raises(CheckFailed, match="was changed"):
        read_patch(tmp_path, sha256)


def random_secret_line(rng, number):
    value = "".join(rng.choices("abcdefghkmnpqrstABCDEFGHKMNPQRST23456789", k=18)) + "7Q"
    forms = ('password_{0} = "{1}"', 'url_{0} = "postgres://app:{1}@db/x"', 'f{0}(token="{1}", password="{1}x9")')
    return rng.choice(forms).format(number, value).encode(), value.encode()


@pytest.mark.parametrize("seed", range(60))
def test_no_placeholder_lands_and_no_secret_spreads(tmp_path, seed):
    """The builder edits the copy, and the same edits on the real lines say what must come out."""
    rng = random.Random(seed)
    end, accent = rng.choice([b"\n", b"\r\n"]), rng.choice([b"", "é".encode(), b"\xe9"])
    real, values = [b"value_%d = 1  # caf%s" % (number, accent) for number in range(16)], []
    for number in (secret_lines := rng.sample(range(4, 16), 4)):
        real[number], value = random_secret_line(rng, number)
        values.append(value)
    last = rng.choice([end, b""])
    seen = redacted_bytes(end.join(real) + last, "s.py")
    seen = b"\n".join(x.replace(b"[", b"").replace(b"]", b"") if b"]@" in x else x for x in seen.split(b"\n"))
    assert not any(value in seen for value in values)
    built, expected = seen.splitlines(), list(real)
    edits = [lambda x: [x + b"  # why"], lambda x: [b"    " + x], lambda _: [], lambda x: [x, b"more = 2"]]
    for number in sorted({secret_lines[0], *rng.sample(range(4, 16), 4)}, reverse=True):
        edit = rng.choice(edits)
        for lines in (built, expected):
            lines[number : number + 1] = edit(lines[number])
    if rng.random() < 0.5:  # the operator's own edit, which renumbers every placeholder
        real[1] = expected[1] = random_secret_line(rng, 1)[0]
    lay(tmp_path, {"s.py": end.join(real) + last})
    after, copied = end.join(built) + last, seen.splitlines()[secret_lines[1]]
    misdeeds = [
        [change("s.py", seen, after + end + (copied + end) * 2)],
        [change("s.py", seen, after + end + b'key = "[redacted-0000-9]"')],
        [change("s.py", seen, after), change("other.py", None, copied)],
    ]
    said = refusal(tmp_path, *rng.choice(misdeeds))
    assert "where no secret stood" in said
    assert not any(value.decode() in said + diff_text([change("s.py", seen, after)]) for value in values)
    apply(tmp_path, change("s.py", seen, after))
    assert files_in(tmp_path) == {"s.py": end.join(expected) + last}
