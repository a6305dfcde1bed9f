import gzip
import io
import os

import pytest
from pypdf import PdfWriter

from macprobe.evidence import clean, raw
from macprobe.evidence.export import export_tree
from macprobe.evidence.runnable import export_runnable
from macprobe.evidence.secrets import unnumbered
from tests.support.frozen import frozen, image, opened, pdf

TOKEN = "ghp_" + "a1B2c3D4e5" * 4
LARGE = "a line of no interest\n" * 100_000


@pytest.fixture
def copy(tmp_path_factory):
    def of(evidence, export=export_runnable):
        export(evidence, folder := tmp_path_factory.mktemp("copy"))
        return folder

    return of


def test_a_check_gets_the_files_that_no_seat_can_read(shop, copy):
    unread = {
        "de.mo": b"\xde\x12\x04\x95\0Hallo",
        "logo.png": image(),
        "spec.pdf": pdf("Hi"),
        "shot.jpg": image("JPEG"),
    }
    shop.commit(unread | {"large.txt": LARGE + TOKEN})
    evidence = frozen(shop, "path: shot.jpg")
    tree, agents = copy(evidence), copy(evidence, export_tree)
    assert {name: (tree / name).read_bytes() for name in unread} == unread
    assert unnumbered((tree / "large.txt").read_text()).endswith("interest\n[redacted]")
    assert not any((agents / name).exists() for name in (*unread, "large.txt"))


def test_some_files_alone_are_as_they_are_among_all(shop, copy):
    shop.commit({"de.mo": b"\xde\x12\x04\x95\0Hallo", "large.txt": "x", "token.txt": TOKEN})
    evidence, wanted = frozen(shop), {"de.mo", "token.txt"}
    whole, part = copy(evidence), copy(evidence, lambda evidence, folder: export_runnable(evidence, folder, wanted))
    assert {path.name: path.read_bytes() for path in part.iterdir()} == {n: (whole / n).read_bytes() for n in wanted}


def test_a_check_gets_nothing_that_is_private_or_may_be(shop, copy, tmp_path):
    private = {
        "store.p12": b"\0key",
        "users.db": b"\0rows",
        "renamed.bin": b"SQLite format 3\0",
        "packed.bin": gzip.compress(b"rows"),
        "token.bin": b"\0\1" + TOKEN.encode(),
        "wide.txt": b"\0\0\0" + "DB_PASSWORD=hunter2x\n".encode("utf-16-le"),
        "plans/a.bin": b"\0plan",
        "copy.bin": b"\0plan",
        "copy.txt": LARGE,
    }
    shop.commit(private)
    shop.write({"stray.bin": b"\0stray", "untracked.txt": LARGE})
    tree = copy(frozen(shop, "withhold: plans", "withhold: untracked.txt"))
    assert [name for name in (*private, "stray.bin") if (tree / name).exists()] == []


def test_a_check_gets_no_pdf_with_a_compressed_secret(shop, copy):
    writer, packed = PdfWriter(clone_from=io.BytesIO(pdf(TOKEN))), io.BytesIO()
    writer.pages[0].compress_content_streams()
    writer.write(packed)
    assert TOKEN.encode() not in packed.getvalue()
    shop.commit({"setup.pdf": packed.getvalue()})
    assert not (copy(frozen(shop)) / "setup.pdf").exists()


def test_only_links_that_stay_inside_are_made(shop, copy):
    links = {"in": "README.md", "jobs/top": "..", "out": "../beside", "root": "/etc", "chain": "jobs/top/.."}
    for name, target in links.items():
        (shop.root / name).symlink_to(target)
    shop.git("add", *links)
    shop.git("commit", "-qm", "Links")
    tree = copy(frozen(shop))
    assert {name for name in links if os.path.lexists(tree / name)} == {"in", "jobs/top"}
    assert (tree / "in").read_bytes() == (shop.root / "README.md").read_bytes()


def test_a_clean_file_is_searched_once_until_the_redactor_or_the_keys_change(shop, copy, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    shop.commit({"note.txt": "Zebra-Crossing-42\n", "conf.py": f"x = '{TOKEN}'\n"})
    (copy(frozen(shop)) / "note.txt").write_text("changed by a check")
    searched, redact = [], raw.redact
    monkeypatch.setattr(raw, "redact", lambda text, source: searched.append(text) or redact(text, source))
    tree = copy(opened(shop))
    assert (tree / "note.txt").read_text() == "Zebra-Crossing-42\n"
    assert TOKEN not in (tree / "conf.py").read_text()
    assert "Zebra-Crossing-42\n" not in searched
    monkeypatch.setattr(clean, "_redactor_version", lambda: "newer")
    copy(opened(shop))
    assert "Zebra-Crossing-42\n" in searched
    monkeypatch.setenv("SHOP_TOKEN", "Zebra-Crossing-42")
    assert unnumbered((copy(opened(shop)) / "note.txt").read_text()) == "[redacted]\n"


def test_a_url_still_parses_without_its_password(shop, copy):
    shop.commit({"url.txt": "http://ann:hunter2x@shop/", "literal.txt": "http://ann:[redacted]@shop/"})
    tree = copy(frozen(shop))
    assert (tree / "url.txt").read_text() == "http://ann:redacted-b25c-1@shop/"
    assert (tree / "literal.txt").read_text() == "http://ann:[redacted]@shop/"
