"""Evidence is whole, or says what is missing."""

import hashlib
import shlex
import shutil
import subprocess

import pytest

from macprobe.errors import CheckFailed
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.reader import Reader
from macprobe.evidence.relevance import joined
from tests.support.frozen import brief, everything, frozen, image, omitted, opened, refused

PLAN = "".join(f"Step {number} of the zebra plan, née café.\n" for number in range(20))
CODE = "".join(f"total_{number} = price * {number}\n" for number in range(60))


def unshown(evidence):
    return {item.path: item.reason for item in evidence.freeze.unshown}


def clone_in_place(shop, tmp_path, *options):
    """The shop's repository becomes a clone of what it was."""
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "-q", *options, f"file://{shop.root}", str(tmp_path / "clone"))
    (shop.root / ".git").rename(tmp_path / "origin.git")
    (tmp_path / "clone/.git").rename(shop.root / ".git")
    shop.git("remote", "set-url", "origin", f"file://{tmp_path}/origin.git")


@pytest.mark.parametrize("committed", [True, False])
def test_a_withheld_file_stays_withheld_however_it_was_saved(shop, committed):
    copies = {
        "crlf": PLAN.replace("\n", "\r\n"),
        "cr": PLAN.replace("\n", "\r"),
        "bom": PLAN.encode("utf-8-sig"),
        "wide": PLAN.encode("utf-16"),
        "latin": PLAN.encode("latin-1"),
        "spaces": PLAN.replace("\n", "  \n\n").strip(),
        "wrapped": PLAN.replace("\n", " ").replace("of the ", "of\nthe "),
        "edited": "# My notes\n" + PLAN.replace("Step 3 ", "Stage 3 "),
    }
    shop.commit({"plan.md": PLAN, "fine.md": "Step 1 of the zebra plan, née café.\n".replace("zebra", "other")})
    (shop.commit if committed else shop.write)({f"docs/{name}.md": text for name, text in copies.items()})
    evidence = frozen(shop, "repo: .", "file: docs", "withhold: plan.md")
    assert "zebra" not in everything(evidence)
    assert {omitted(evidence)[f"docs/{name}.md"] for name in copies} == {"a copy of a withheld file"}
    assert "fine.md" in evidence.sizes


def test_what_a_withheld_file_was_or_became_is_withheld_and_only_counted(shop):
    notes = PLAN.replace("Step", "Note").replace("plan", "memo")
    shop.commit({"zebra/plan.md": PLAN, "zebra/notes.md": notes, "zebra-copy.md": PLAN.replace("\n", "\r\n")})
    shop.git("rm", "-q", "zebra/notes.md", "zebra-copy.md")
    shop.commit({"zebra/plan.md": "Gone.\n", "moved-zebra.md": notes[:-250], "a.py": CODE})
    shop.write({"zebra/new.md": "New.\n"})
    result = shop.dive("--until", "tier1", brief=brief("diff: HEAD~1", "withhold: zebra"))
    assert "zebra" not in shop.sent + everything(opened(shop))
    assert "names and all: 4." in shop.sent
    assert "4 changed files not shown" in result.json["caveats"]


def test_every_changed_file_is_shown_or_named(shop):
    shop.commit(
        {"gone.bin": b"\0\2", "run.sh": "true\n", "dos.txt": "a\r\nb\r\n", "was.txt": b"\0", "rtl.py": "a = 1\n"}
    )
    shop.git("rm", "-q", "gone.bin")
    shop.write({"up.sql": "DROP TABLE orders;\r\n".encode("utf-16"), "dos.txt": "a\nb\n", "was.txt": "text\n"})
    shop.write(
        {"a.bin": b"\0\1", "huge.txt": "x" * 2_000_001, ".env": "A=1", "logo.png": image(), "pkg/__init__.py": ""}
    )
    shop.write({"rtl.py": "a = 1\u202e\n"})
    (shop.root / "run.sh").chmod(0o755)
    (shop.root / "link").symlink_to("README.md")
    shop.git("add", "-A", ":!briefs", ":!macprobe.toml")
    shop.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    shop.git("commit", "-qm", "Odd")
    result = shop.dive("--until", "tier1", brief=brief("diff: HEAD~1..HEAD"))
    evidence, hidden = opened(shop), ["a.bin", "gone.bin", "was.txt", "huge.txt", ".env", "logo.png", "link", "vendor"]
    assert sorted(unshown(evidence)) == sorted(hidden)
    assert evidence.diffs == [f"diff:{name}" for name in ("dos.txt", "pkg/__init__.py", "rtl.py", "run.sh", "up.sql")]
    assert "8 changed files not shown" in result.json["caveats"]
    for words in ("gone.bin (deleted): binary", "+DROP TABLE orders;", "new mode 100755", "from CRLF to LF"):
        assert words in shop.sent
    assert "control characters changed from 0 to 1" in shop.sent
    assert all(f"{name} (" in shop.sent for name in hidden)
    assert "up.sql:1| DROP" in Reader(evidence, has_tools=True).use(
        "search_evidence", {"text": "drop", "folder": "up.sql"}
    )


def test_untracked_files_and_unseen_edits_of_a_dirty_tree_are_named(shop):
    shop.git("clone", "-q", ".", "lib")
    shop.git("add", "lib")
    shop.commit({"icon.bin": b"\0\1"})
    shop.git("-C", "lib", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-qm", "On")
    shop.write({"app/rates/table.py": "RATE = 2\n", "icon.bin": b"\0\2", "rfc.md": "RFC\n"})
    assert "app/rates/table.py (not tracked by git)" in refused(shop, "diff: HEAD")
    shop.write({"README.md": "import rates\n"})
    for line in ("repo: .", "diff: HEAD"):
        result = shop.dive("--until", "tier1", brief=brief(line, "file: rfc.md"))
        assert set(unshown(opened(shop))) == {"app/rates/table.py", "icon.bin", "lib"}
        assert {"2 changed files not shown", "1 untracked file not shown"} <= set(result.json["caveats"])
    assert "app/rates/table.py (untracked)" in shop.sent
    assert "changed in icon.bin, lib. Seats get only the name of untracked app/rates/table.py." in result.stderr
    assert "RATE" not in shop.sent


def test_other_encodings_and_line_ends_are_read_rightly(shop):
    shop.commit({"menu.py": "name = 'café'\n".encode("latin-1"), "mac.txt": "one\rtwo\rthree\r"})
    shop.commit({"menu.py": "name = 'cafè'\n".encode("latin-1"), "mac.txt": "one\r2\rthree\r"})
    shop.write({"note.txt": "DB_PASSWORD=hunter2zebra\r\nПривет\r\n".encode("utf-16")})
    evidence = frozen(shop, "diff: HEAD~1", "file: note.txt")
    assert evidence.lines("diff:menu.py")[-2:] == ("-name = 'café'", "+name = 'cafè'")
    assert evidence.lines("diff:mac.txt")[-4:] == (" one", "-two", "+2", " three")
    assert evidence.lines("mac.txt") == ("one", "2", "three")
    assert evidence.freeze.encodings == {"menu.py": "cp1252", "note.txt": "utf_16"}
    kept = dict(evidence.contents(["note.txt"]))["note.txt"].decode("utf-16")
    assert "zebra" not in kept
    assert kept.endswith("\r\nПривет\r\n")


@pytest.mark.parametrize("churn", ["package-lock.json", "vendor/lib.js", "api/client.go", "data/orders.csv"])
def test_a_hand_written_change_comes_first_and_whole(shop, churn):
    head = "// Code generated by a tool. DO NOT EDIT.\n" * churn.endswith(".go")
    shop.commit({churn: head + "".join(f'"move orders writer": "1.{n}"\n' for n in range(3_000)), "pay.py": CODE})
    passages = Reader(frozen(shop, "diff: HEAD~1"), has_tools=True).opening("How should orders move?", 6_000)
    assert joined(passages)[0].source == "diff:pay.py"
    assert sum(line.startswith("+total_") for passage in joined(passages) for line in passage.lines) == 60


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_gives_the_whole_diff_after_the_remedy_that_it_names(shop, tmp_path, monkeypatch, kind):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    shop.commit({"app/pay.py": "old\n", "app/gone.py": CODE})
    shop.git("rm", "-q", "app/gone.py")
    shop.commit({"app/pay.py": "new\n", "b.py": "b\n"})
    clone_in_place(shop, tmp_path, f"--filter={kind}")
    said = " ".join(refused(shop, "diff: HEAD~1..HEAD").split())
    assert "partial clone" in said
    subprocess.run(shlex.split(said.partition("try again: ")[2]), check=True, capture_output=True)
    assert frozen(shop, "diff: HEAD~1..HEAD").diffs == ["diff:app/gone.py", "diff:app/pay.py", "diff:b.py"]


def test_a_shallow_clone_says_how_to_deepen_it(shop, tmp_path):
    shop.git("switch", "-qc", "topic")
    shop.commit({"topic.txt": "topic\n"})
    shop.git("switch", "-q", "main")
    shop.commit({"main.txt": "main\n"})
    clone_in_place(shop, tmp_path, "--depth=1", "--no-single-branch")
    for diff in ("main...origin/topic", "HEAD~1"):
        assert "git fetch --unshallow" in refused(shop, f"diff: {diff}")
    shop.git("fetch", "-q", "--unshallow")
    assert frozen(shop, "diff: main...origin/topic").diffs == ["diff:topic.txt"]


def test_a_teammate_makes_the_diff_again_whatever_their_git_settings(shop, tmp_path, monkeypatch):
    python = "class Order:\n    def total(self):\n" + "        step()\n" * 9
    shop.commit({"a.py": python, "old.py": CODE, "conf.sh": "DB_PASSWORD=hunter2x\nA=1\r\n", "plan.md": PLAN})
    shop.git("mv", "old.py", "new.py")
    shop.commit({"a.py": python + "        end()\n", "conf.sh": "DB_PASSWORD=hunter3y\nA=2\n", "plan.md": "x\n"})
    lines = ("diff: HEAD~1..HEAD", "withhold: plan.md", "file: README.md")
    before = everything(frozen(shop, *lines))
    shutil.rmtree(shop.folder / "raw")
    (tmp_path / "config/git").mkdir(parents=True)
    (tmp_path / "config/git/attributes").write_text("*.py diff=python\n")
    shop.git("config", "diff.context", "1")
    settings = {"XDG_CONFIG_HOME": str(tmp_path / "config"), "GIT_DIFF_OPTS": "-u0", "GIT_CONFIG_COUNT": "1"}
    for name, value in (settings | {"GIT_CONFIG_KEY_0": "diff.context", "GIT_CONFIG_VALUE_0": "7"}).items():
        monkeypatch.setenv(name, value)
    assert everything(opened(shop)) == before
    assert not any(b"zebra" in path.read_bytes() for path in (shop.folder / "raw/evidence").iterdir())
    assert shop.run("verify", shop.folder.name).status == 0
    shutil.rmtree(shop.folder / "raw")
    clone_in_place(shop, tmp_path, "--depth=1")
    with pytest.raises(CheckFailed, match="unshallow"):
        opened(shop)


def test_a_piece_that_comes_out_differently_is_not_taken(shop):
    shop.write({"README.md": "# One\n"})
    frozen(shop, "diff: HEAD")
    shutil.rmtree(shop.folder / "raw")
    shop.write({"README.md": "# Two\n"})
    with pytest.raises(CheckFailed, match="cannot be made again"):
        opened(shop).lines("diff:README.md")


def test_a_file_taken_out_of_git_is_deleted_though_it_stays_on_disk(shop):
    shop.commit({"local.ini": "debug = 0\n"})
    shop.git("rm", "-q", "--cached", "local.ini")
    shop.write({"local.ini": "debug = zebra\n"})
    evidence = frozen(shop, "diff: HEAD")
    assert evidence.lines("diff:local.ini")[-1] == "-debug = 0"
    assert "zebra" not in everything(evidence)


def test_a_large_copy_of_a_withheld_file_is_not_taken_for_merely_large(shop):
    shop.commit({"people.csv": PLAN * 2_500, "dos.csv": PLAN.replace("\n", "\r\n") * 2_500})
    assert omitted(frozen(shop, "withhold: people.csv"))["dos.csv"] == "a copy of a withheld file"


def test_a_diff_of_format_1_is_made_again(shop, tmp_path):
    shop.commit({"conf.sh": "DB_PASSWORD=hunter2x\nA=1\n"})
    shop.commit({"conf.sh": "DB_PASSWORD=hunter3y\nA=2\n"})
    patch = "diff --git a/conf.sh b/conf.sh\n--- a/conf.sh\n+++ b/conf.sh\n@@ -1,2 +1,2 @@\n"
    patch += " DB_PASSWORD=[redacted]\n-A=1\n+A=2"
    freeze = frozen(shop, "diff: HEAD~1").freeze
    old = freeze.stored[0].model_copy(update={"sha256": hashlib.sha256(patch.encode()).hexdigest()})
    evidence = FrozenEvidence(freeze.model_copy(update={"stored": (old,)}), tmp_path / "raw", shop.root)
    assert evidence.lines("diff:conf.sh") == tuple(patch.splitlines())


def test_line_ends_that_git_converts_are_no_change(shop):
    shop.git("config", "core.autocrlf", "true")
    shop.write({"README.md": "# Store\r\n"})
    assert "line ends" not in everything(frozen(shop, "diff: HEAD"))
