import os
import shutil

import pytest

from macprobe.evidence.drift import Drift, drift
from macprobe.evidence.export import export_tree
from macprobe.records.freeze import EXPORT_MARK
from tests.support.frozen import brief, everything, frozen, image, omitted, opened, pdf, refused
from tests.support.shop import FILES

TOKEN = "ghp_" + "a1B2c3D4e5" * 4
PLAN = "".join(f"Step {number} of the zebra plan.\n" for number in range(20))


def snapshot(shop):
    files = (path for path in shop.root.rglob("*") if path.is_file())
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in files if not {"dives", "briefs"} & set(p.parts)}


def no_links(*_):
    raise OSError("Invalid cross-device link")


@pytest.mark.parametrize("links", [True, False])
def test_the_freeze_outlives_a_rebase_and_gc(shop, monkeypatch, links):
    if not links:
        monkeypatch.setattr(os, "link", no_links)
    shop.commit({"a.txt": "a\n"})
    shop.commit({"doomed.txt": "only here\n"})
    sha = frozen(shop, "diff: HEAD~2..HEAD").freeze.commit.sha
    shop.commit({"later.txt": "later\n"})
    shop.git("rebase", "-q", "--onto", "HEAD~2", "HEAD~1")
    shop.git("update-ref", "-d", "ORIG_HEAD")
    shop.git("reflog", "expire", "--expire=now", "--all")
    shop.git("gc", "-q", "--prune=now")
    assert sha not in shop.git("cat-file", "--batch-all-objects", "--batch-check")
    evidence = opened(shop)
    assert evidence.lines("doomed.txt") == ("only here",)
    assert "later.txt" not in evidence.sizes
    assert drift(evidence.freeze, shop.root, shop.folder / "raw") is None


def test_freezing_and_drift_write_nothing_to_the_repository(shop):
    shop.write({"README.md": "# Edited\n", "staged.txt": "staged\n", "stray.txt": "stray\n"})
    shop.git("add", "staged.txt")
    (shop.root / "jobs/settle.py").unlink()
    os.utime(shop.root / "app/orders/repo.py", (1, 1))  # tempts git to refresh the index
    before = snapshot(shop)
    evidence = frozen(shop, "diff: HEAD")
    assert drift(evidence.freeze, shop.root, shop.folder / "raw") == Drift(0, ())
    assert snapshot(shop) == before
    assert sorted(evidence.freeze.uncommitted) == ["README.md", "jobs/settle.py", "staged.txt"]
    assert evidence.diffs == ["diff:README.md", "diff:jobs/settle.py", "diff:staged.txt"]
    assert omitted(evidence)["stray.txt"] == "not tracked by git"


def test_a_teammate_sees_cited_passages_with_only_the_dive_folder(shop):
    shop.write({"jobs/settle.py": FILES["jobs/settle.py"].replace("nightly", "hourly")})
    row = shop.dive().row("Every write")["id"]
    shutil.rmtree(shop.folder / "raw")
    for name in (".git", "app", "jobs"):
        shutil.rmtree(shop.root / name)
    shown = shop.run("show", shop.folder.name, row)
    assert shown.status == 0
    assert "Runs hourly" in shown.stdout
    assert "def save" in shown.stdout


def test_what_is_not_text_is_listed_with_its_reason(shop):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n"
    odd = ["--output=x", "sp ace/é:*.txt", 'quo"te', "back\\slash"]
    shop.write({"a.bin": b"\0\1", "big.png": pointer, "huge.txt": "x" * 2_000_001, ".env": "A=1", "logo.png": image()})
    shop.write(dict.fromkeys([*odd, "new\nline", os.fsdecode(b"caf\xe9")], "odd\n") | {"empty": ""})
    (shop.root / "link").symlink_to("README.md")
    shop.git("add", "-A")
    shop.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    shop.git("commit", "-qm", "Odd")
    evidence = frozen(shop, "diff: HEAD~1")
    words = {"a.bin": "binary", "big.png": "LFS", "huge.txt": "2 MB", ".env": "secret", "logo.png": "not name"}
    words |= {"link": "symbolic", "vendor": "submodule", "new\\nline": "printable", "caf\\udce9": "printable"}
    assert {path: word for path, word in words.items() if word in omitted(evidence)[path]} == words
    assert set(evidence.sizes) - set(evidence.diffs) == {*FILES, *odd, "empty"}
    assert set(evidence.diffs) == {f"diff:{name}" for name in (*odd, "empty")}
    assert evidence.freeze.commit.files == len(FILES) + len(odd) + 1
    assert [evidence.lines(evidence.resolve(name)) for name in odd] == [("odd",)] * len(odd)


def test_sha256_worktrees_and_subfolders(shop):
    shutil.rmtree(shop.root / ".git")
    shop.git("init", "-q", "--object-format=sha256")
    shop.git("config", "user.name", "Integrator")
    shop.git("config", "user.email", "integrator@example.com")
    shop.commit({"README.md": "# Shop\n"})
    shop.commit({"app/a.txt": "a\n", "app/plan.md": PLAN, "app/copy.md": PLAN})
    shop.git("worktree", "add", "-q", "side")
    evidence = frozen(shop, "repo: side/app", "diff: HEAD~1", "withhold: plan.md")
    assert list(evidence.sizes) == ["a.txt", "diff:a.txt"]
    shop.write({"side/app/a.txt": "b\n"})
    assert drift(evidence.freeze, shop.root, shop.folder / "raw") == Drift(0, ("a.txt",))


def test_two_dots_compare_the_ends_and_three_the_branch(shop):
    shop.git("switch", "-qc", "topic")
    shop.commit({"topic.txt": "topic\n"})
    shop.git("switch", "-q", "main")
    shop.commit({"main.txt": "main\n"})
    assert frozen(shop, "diff: main..topic").diffs == ["diff:main.txt", "diff:topic.txt"]
    evidence = frozen(shop, "diff: main...topic", "path: app/")
    assert evidence.named == ["diff:topic.txt", "app/orders/repo.py"]
    assert "main.txt" not in evidence.sizes
    assert "nothing that seats may see differs" in refused(shop, "diff: main..main")
    assert 'no commit "nope"' in refused(shop, "diff: nope")


def test_a_diff_shows_nothing_that_is_kept_back(shop):
    hosts = "".join(f"host{number} is a zebra\n" for number in range(20))
    body = ["MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" + letter * 32 for letter in "abcdefghijkl"]
    key = "\n".join(["-----BEGIN PRIVATE KEY-----", *body, "-----END PRIVATE KEY-----\n"])
    shop.commit({"draft.md": PLAN, "hosts.txt": hosts, "gone.pem": "zebra", "briefs/old.md": "zebra", "k.txt": key})
    shop.commit({"conf.sh": f"DB_PASSWORD=hunter2zebra\nx={TOKEN}\n", "out.md": f"<!-- {EXPORT_MARK} -->\nzebra"})
    shop.git("mv", "draft.md", "plan.md")
    shop.git("mv", "hosts.txt", ".env")
    shop.git("rm", "-q", "gone.pem", "briefs/old.md", "out.md")
    shop.commit({"plan.md": PLAN + "More.\n", ".env": hosts + "x\n", "conf.sh": "echo\n"})
    shop.write({"k.txt": key.replace(body[6] + "\n", "")})
    assert shop.dive("--until", "tier1", brief=brief("diff: HEAD~1", "withhold: plan.md")).status == 0
    assert "-DB_PASSWORD=[redacted-" in shop.sent
    assert opened(shop).diffs == ["diff:conf.sh", "diff:k.txt"]
    for secret in ("zebra", TOKEN, "MIIEvQ"):
        assert secret not in shop.sent + everything(opened(shop))


def test_no_configured_diff_program_runs(shop, tmp_path, monkeypatch):
    program = f"touch {tmp_path}/ran; echo"
    shop.commit({".gitattributes": "* diff=mine\n"})
    shop.commit({"README.md": "# Store\n"})
    for name in ("diff.external", "diff.mine.textconv", "diff.mine.command"):
        shop.git("config", name, program)
    monkeypatch.setenv("GIT_EXTERNAL_DIFF", program)
    assert frozen(shop, "diff: HEAD~1").lines("diff:README.md")[-2:] == ("-# Shop", "+# Store")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("key", ["withhold", "doctrine", "login"])
def test_a_withheld_file_and_its_copies_are_gone_even_when_named(shop, key):
    shop.commit({"docs/plan.md": PLAN, "docs/old.md": PLAN, "docs/edited.md": "x\n", "docs/fine.md": "fine\n"})
    shop.write(dict.fromkeys(["docs/plan.md", "docs/edited.md", "loose.md"], PLAN + "New.\n"))
    (shop.root / "link.md").symlink_to("docs/plan.md")
    named = ["path: docs/", "path: docs/plan.md", "file: docs", "file: loose.md", "file: link.md", "diff: HEAD~1"]
    shop.write({"docs/old.md": PLAN})
    evidence = frozen(shop, *named, f"{key}: docs/plan.md")
    assert "zebra" not in everything(evidence)
    assert "docs/fine.md" in evidence.sizes
    assert f'{key} "nope.md"' in refused(shop, f"{key}: nope.md")


def test_exports_dives_and_briefs_need_naming_and_never_enter_an_audit(shop):
    frozen(shop)
    dive = f"dives/{shop.folder.name}"
    shop.write({"out.md": f"<!-- {EXPORT_MARK} -->\nzebra\n", f"{dive}/plan.md": PLAN, "briefs/old.md": "zebra"})
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Keep")
    assert set(frozen(shop, "path: .").sizes) == set(FILES)
    own = ["out.md", f"{dive}/plan.md", "briefs/old.md"]
    shop.write({"rules.md": "- Never log cards\n"})
    for key in ("path", "file"):
        named = [f"{key}: {name}" for name in own]
        assert frozen(shop, *named).named == own
        assert "zebra" not in everything(frozen(shop, *named, "doctrine: rules.md"))
    shop.commit({"copied.md": PLAN})
    assert "zebra" not in everything(frozen(shop, "doctrine: rules.md"))


def test_a_login_or_outside_doctrine_needs_trust(shop, tmp_path):
    (tmp_path / "rules.md").write_text("# Not read before it is trusted")
    assert "not trusted" in refused(shop, "doctrine: ../rules.md")
    shop.commit({"me.json": "{}", "briefs/orders.md": brief("login: me.json")})
    shop.git("remote", "add", "origin", str(tmp_path / "origin"))
    assert "Use the login" in refused(shop, "login: me.json")
    shop.run("trust", "briefs/orders.md")
    assert omitted(frozen(shop, "login: me.json"))["me.json"] == "the saved login"


def test_drift_names_the_frozen_sources_that_differ(shop):
    shop.write({"README.md": f"{TOKEN}\r\n", "note.md": "one", "spec.pdf": pdf("One")})
    freeze = frozen(shop, "repo: .", "file: note.md", "file: spec.pdf").freeze
    shop.commit({"README.md": f"{TOKEN}\r\n", "new.txt": "new"})
    assert drift(freeze, shop.root, shop.folder / "raw") == Drift(1, ())
    shop.commit({"jobs/settle.py": "pass\n", "app/orders/repo.py": "pass\n"})
    shop.write({"app/orders/repo.py": FILES["app/orders/repo.py"], "note.md": "two", "spec.pdf": pdf("Two")})
    assert drift(freeze, shop.root, shop.folder / "raw") == Drift(2, ("jobs/settle.py", "note.md", "spec.pdf"))


def test_drift_sees_a_change_to_a_secret_alone(shop):
    shop.write({"note.md": 'password = "Otter' + '4471!"\n'})
    freeze = frozen(shop, "file: note.md").freeze
    assert drift(freeze, shop.root, shop.folder / "raw") == Drift(0, ())
    shop.write({"note.md": 'password = "Walnut' + '9902!"\n'})
    assert drift(freeze, shop.root, shop.folder / "raw") == Drift(0, ("note.md",))


def test_an_export_is_what_seats_see_byte_for_byte(shop, tmp_path):
    exact = {"crlf.txt": b"\xef\xbb\xbfa\r\n\x0c\x1b[1mb", "latin.txt": b"caf\xe9\n", "run.sh": b"true\n", "none": b""}
    shop.commit(exact | {"conf.py": f"caf\xe9\r\nx = '{TOKEN}'\r\nend".encode("latin-1"), ".env": "A=1", "new.sh": ""})
    shop.git("update-index", "--chmod=+x", "run.sh")
    shop.git("commit", "-qm", "Executable")
    shop.write({"new.sh": b"a\r\n\xff"})
    for name in ("run.sh", "new.sh"):
        (shop.root / name).chmod(0o755)
    evidence, out = frozen(shop, "diff: HEAD"), tmp_path / "out"
    export_tree(evidence, tmp_path / "earlier")
    assert export_tree(evidence, out, skip=lambda source: source in FILES) == []
    written = {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*") if path.is_file()}
    assert written.pop("macprobe-evidence/diffs/new.sh.diff").startswith(b"diff --git")
    assert written == exact | {"conf.py": b"caf\xe9\r\nx = '[redacted-6e03-1]'\r\nend", "new.sh": b"a\r\n\xff"}
    assert {name for name in written if os.access(out / name, os.X_OK)} == {"run.sh", "new.sh"}


def test_an_export_stays_in_its_folder_whatever_the_manifest_says(shop, tmp_path):
    evidence = frozen(shop, "file: README.md")
    names = ("../left", str(tmp_path / "left"), ".git/config")
    stored = tuple(evidence.freeze.stored[0].model_copy(update={"source": name}) for name in names)
    altered = type(evidence)(evidence.freeze.model_copy(update={"stored": stored}), shop.folder / "raw", shop.root)
    assert len(export_tree(altered, tmp_path / "out")) == 3
    assert not (tmp_path / "left").exists()
    assert not any((tmp_path / "out").iterdir())


def test_an_edit_does_not_unlock_a_file_that_git_encrypts(shop):
    shop.git("config", "filter.crypt.clean", "gzip -n")
    shop.commit({".gitattributes": "app/vault/* filter=crypt\n", "app/vault/prod.txt": PLAN})
    shop.write({"app/vault/prod.txt": PLAN + "And more.\n", "app/orders/repo.py": "# Edited\n"})
    evidence = frozen(shop, "repo: app", "diff: HEAD")
    assert "git filter" in omitted(evidence)["vault/prod.txt"]
    assert evidence.diffs == ["diff:orders/repo.py"]
    assert "zebra" not in everything(evidence)


def test_a_named_file_that_cannot_be_read_stops_the_dive(shop):
    shop.commit({"docs/spec.bin": b"PK\0\0"})
    assert 'path "docs/spec.bin" cannot be evidence: binary' in refused(shop, "path: docs/spec.bin")


def test_a_freeze_that_holds_nothing_is_on_the_headline(shop):
    assert "no evidence but the brief" not in shop.dive().json["caveats"]
    bare = shop.dive(brief=brief("repo: jobs", "withhold: jobs/settle.py"))
    assert "no evidence but the brief" in bare.json["caveats"]


def test_a_folder_of_documents_leaves_out_what_git_ignores_unless_that_is_all_of_it(shop):
    shop.write({".gitignore": "private/\n*.csv\nscratch/\n", "scratch/idea.md": "Idea\n"})
    shop.write({"docs/rfc.md": "RFC\n", "docs/private/plan.md": PLAN, "docs/a/people.csv": PLAN, "docs/a/b.md": "B"})
    evidence = frozen(shop, "file: docs/", "file: scratch/")
    assert list(evidence.sizes) == ["docs/a/b.md", "docs/rfc.md", "scratch/idea.md"]
    assert omitted(evidence) == dict.fromkeys(["docs/private", "docs/a/people.csv"], "ignored by git")
