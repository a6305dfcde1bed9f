import pytest

from macprobe.evidence.citations import check
from macprobe.evidence.export import export_tree
from macprobe.evidence.pdf import read_pdf
from macprobe.evidence.word import read_word
from macprobe.records import headline
from macprobe.records.packet import Citation
from tests.support.documents import LOGO, SCAN, WORD_IMAGE, docx, drawn, paragraph, table, words
from tests.support.frozen import brief, frozen, opened, refused
from tests.support.shop import claim, files, packet

BOXES = "".join(f"{x} 300 30 30 re S " for x in range(50, 500, 50))


@pytest.mark.parametrize(
    ("page", "is_picture"),
    [
        (SCAN, True),
        (SCAN + " " + words(50, 700, "Figure 1"), True),
        (BOXES, True),
        (f"{LOGO} {words(9, 9, 'x')}", False),
    ],
)
def test_a_page_that_is_mostly_a_picture_is_known(page, is_picture):
    assert list(read_pdf(drawn(page)).pictures) == ["page 1"] * is_picture


def test_a_pictured_page_goes_to_seats_with_vision_and_is_declared_to_the_rest(shop, tmp_path):
    shop.write(
        {"spec.pdf": drawn(words(50, 700, "Terms"), SCAN, f"{SCAN} {words(50, 700, 'DB_PASSWORD=hunter2abc9')}")}
    )
    cited = claim("The scan forbids it.", {"source": "spec.pdf (page 2)", "quote": "No refunds"})
    shop.seat("ab", each="vision = true")
    shop.write({"macprobe.toml": (shop.root / "macprobe.toml").read_text().replace("vision = true", "", 1)})
    shop.run("trust")
    for seat in "ab":
        shop.provider.script(seat, files(packet("o1", cited, cruxes={"x1": "for"})))
    result = shop.dive(brief=brief("file: spec.pdf"))
    assert result.json["claims"][0]["citations"][0]["place"] == "spec.pdf (page 2)"
    assert {seat: sealed.reading.pictures for seat, sealed in shop.state.packets.items()} == {
        "b": ("spec.pdf (page 2)",),
        "a": (),
    }
    losses = {
        "1 picture in documents that only seats with vision can see",
        "1 picture in documents that no seat can see",
    }
    assert {*losses, "saw no pictures: a"} <= set(headline.caveats(shop.state))
    assert losses <= set(shop.state.freeze.contents())
    evidence = opened(shop)
    assert "A picture, which this text lacks: page 2" in evidence.lines("spec.pdf")[4]
    assert check(Citation(source="spec.pdf", lines=(4, 5), quote="No refunds"), evidence).place == "spec.pdf (page 2)"
    export_tree(evidence, tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["spec.pdf.page-2.png", "spec.pdf.txt"]
    assert check(Citation(source="/x/spec.pdf.page-2.png"), evidence).place == "spec.pdf (page 2)"


def test_an_empty_cell_of_a_pdf_keeps_its_column():
    rows = [("Plan", "Seats", "Price"), ("Free", "", "0"), ("", "5", "20"), ("Trial", "", ""), ("Team plus", "9", "")]
    cells = (words(50 + 150 * x, 700 - 20 * y, text) for y, row in enumerate(rows) for x, text in enumerate(row))
    prose = "Prices are per month and per seat, and they may change at any time."
    lines = read_pdf(drawn("".join(cells) + words(50, 500, prose))).text.splitlines()
    assert lines[1:] == [*(f"| {' | '.join(row)} |" for row in rows), prose]


def test_a_ruled_table_goes_by_its_rules_however_its_cells_are_aligned():
    rules = "".join(f"{x} 650 m {x} 720 l S " for x in (45, 145, 245, 345))
    heading = words(50, 700, "Region") + words(150, 700, "Q1") + words(250, 700, "Q2")
    rows = words(50, 680, "North") + words(228, 680, "12") + words(235, 660, "7") + words(247, 660, "none")
    lines = read_pdf(drawn(rules + heading + rows)).text.splitlines()
    assert lines[1:] == ["| Region | Q1 | Q2 |", "| North | 12 |  |", "|  | 7 | none |"]


def test_a_word_file_is_read_with_its_tables_changes_and_images(shop):
    changes = (
        "<w:p><w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins><w:r><w:t>14 days</w:t></w:r></w:ins></w:p>"
    )
    grid = table(("Plan", "Seats", "Price"), ("Free", "", "0"), (("Any", 2), "9"))
    shop.write({"rfc.docx": docx(paragraph("DB_PASSWORD=hunter2abc9"), changes, grid, WORD_IMAGE)})
    evidence = frozen(shop, "file: rfc.docx")
    _, secret, *lines, picture = evidence.lines("rfc.docx")
    assert lines == ["14 days", "| Plan | Seats | Price |", "| Free |  | 0 |", "| Any |  | 9 |"]
    assert secret.startswith("DB_PASSWORD=[redacted") and "image1.png" in picture
    assert [each.label for each in evidence.pictures()] == ["image1.png"]


@pytest.mark.parametrize(
    "inner",
    [
        table(("a", "b")) + paragraph(""),
        f"<w:sdt><w:sdtContent>{paragraph('a b')}</w:sdtContent></w:sdt>",
        f"<w:p><w:r><w:t>a</w:t><w:pict><w:txbxContent>{paragraph('b')}</w:txbxContent></w:pict></w:r></w:p>",
    ],
    ids=["table", "control", "text box"],
)
def test_a_word_tables_cells_stay_in_place_whatever_they_hold(inner):
    outer = table(("Limits", "Price"), ("Free", "INNER", "0")).replace(paragraph("INNER"), inner)
    indented = outer.replace("<w:tr>", '<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>', 1)
    assert read_word(docx(indented)).text.splitlines()[1:] == ["|  | Limits | Price |", "| Free | a b | 0 |"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"PK\x03\x04", "a broken Word file"), (b"\xd0\xcf\x11\xe0", "encrypted"), (docx(), "no text")],
)
def test_an_unreadable_word_file_is_refused_with_the_reason(shop, content, reason):
    shop.write({"a.docx": content})
    assert reason in refused(shop, "file: a.docx")
