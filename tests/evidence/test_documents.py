import io
import random
import shutil

import pytest
from PIL import Image

from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.images import sendable_png
from macprobe.evidence.raw import RawFolder
from macprobe.records.freeze import Freeze, FrozenPage
from tests.support.frozen import frozen, image, omitted, pdf, refused


def test_documents_need_no_repository(shop):
    shutil.rmtree(shop.root / ".git")
    shop.write(
        {"d/a.rst": "Title\n", "d/b.pdf": pdf("One", "DB_PASSWORD=hunter2x"), "d/bad.pdf": "?", "c.gif": image("GIF")}
    )
    evidence = frozen(shop, "path: d/", "file: c.gif")
    assert evidence.named == ["d/a.rst", "d/b.pdf", "c.gif"]
    assert evidence.lines("d/b.pdf") == ("[Page 1]", "One", "", "[Page 2]", "DB_PASSWORD=[redacted-8b0b-1]")
    assert omitted(evidence) == {"d/bad.pdf": "a broken PDF"}


def test_a_tracked_pdf_or_image_is_read_from_the_commit_when_named(shop):
    shop.commit({"d/a.pdf": pdf("Then"), "d/b.png": image(), "other.png": image()})
    shop.commit({"d/a.pdf": pdf("Now")})
    evidence = frozen(shop, "rev: HEAD~1", "path: d/")
    assert "Then" in evidence.lines("d/a.pdf")
    assert [picture.source for picture in evidence.pictures()] == ["d/b.png"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", pdf("Hidden", password="x"), "encrypted"),
        ("a.pdf", pdf(""), "no text"),
        ("a.pdf", pdf(*["x"] * 501), "500 pages"),
        ("a.png", image()[:60], "broken image"),
        ("a.png", image("BMP"), "not PNG"),
        ("a.txt", b"\0\1", "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_document_is_refused_with_the_reason(shop, name, content, reason):
    shop.write({name: content})
    assert reason in refused(shop, f"file: {name}")
    assert not shop.workspace.dive_folders()


def test_time_and_pixels_are_bounded(shop, monkeypatch):
    monkeypatch.setattr("macprobe.evidence.conversion.MAX_SECONDS", 0)
    shop.write({"a.pdf": pdf("One")})
    Image.new("1", (8000, 8000)).save(shop.root / "a.png")
    assert "seconds to read" in refused(shop, "file: a.pdf")
    assert "50 megapixels" in refused(shop, "file: a.png")


@pytest.mark.parametrize("form", ["PNG", "JPEG", "WEBP"])
def test_an_image_is_turned_upright_and_loses_its_metadata(shop, form):
    exif = Image.Exif()
    exif.update({0x010E: "zebra", 0x0112: 6})
    shop.write({f"a.{form}": image(form, exif=exif)})
    evidence = frozen(shop, f"file: a.{form}")
    (picture,) = evidence.pictures()
    kept = Image.open(evidence.path(picture))
    assert (kept.format, kept.size, kept.info) == ("PNG", (30, 40), {})
    assert b"zebra" not in evidence.png(picture)


def test_a_picture_is_sent_within_the_limits():
    assert Image.open(io.BytesIO(sendable_png(image(size=(390, 9000))))).size == (390, 2000)
    assert Image.open(io.BytesIO(sendable_png(image(size=(4000, 1000))))).size == (2000, 500)
    noise = io.BytesIO()
    Image.frombytes("RGB", (1100, 1100), random.Random(0).randbytes(3 * 1100 * 1100)).save(noise, "PNG")
    assert len(sendable_png(noise.getvalue())) <= 3_000_000 < len(noise.getvalue())


def test_a_page_that_held_a_secret_gives_no_picture(tmp_path):
    raw, texts = RawFolder(tmp_path), {"a": "Hi", "b": "DB_PASSWORD=hunter2x", "c": "Hi", "d": "Hi"}
    shots = {
        url: {"phone": raw.keep(image(size=(40, tall)), ".png"), "desktop": raw.keep(image(size=(80, tall)), ".png")}
        for tall, url in enumerate(texts, 30)
    }
    freeze = Freeze(
        stored=tuple(raw.keep_text(url, "page", text) for url, text in texts.items()),
        pages=tuple(FrozenPage(url=url, title="", status=200, seconds=0, screenshots=shots[url]) for url in texts),
    )
    order = [f"{picture.source} {picture.label}" for picture in FrozenEvidence(freeze, tmp_path, tmp_path).pictures()]
    assert order == ["a desktop", "a phone", "c desktop", "d desktop", "c phone", "d phone"]
