from rich.console import Console

from macprobe.evidence.citations import check
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.raw import RawFolder
from macprobe.evidence.reader import Reader
from macprobe.evidence.survey import survey
from macprobe.records.freeze import Freeze, FrozenPage
from macprobe.records.packet import Citation
from macprobe.views.html import html_report
from macprobe.views.terminal.palette import DARK
from macprobe.views.terminal.rows import row_citations, row_detail
from tests.support.frozen import brief, frozen, image, pdf
from tests.support.shop import claim, files, packet

CITED = [
    ("app/orders/repo.py", "def  save(self,order):\n\tself.db", None, "found"),
    ("repo.py", "def save", [1, 1], "moved"),
    ("app/orders/repo.py", "def delete", None, "not_found"),
    ("README.md", "# Edited shop", None, "found"),
    ("diff:README.md", "-# Shop +# Edited", None, "found"),
    ("diff:README.md", "# Edited\nshop", None, "found"),
    ("diff:README.md", "# Shop # Edited", None, "not_found"),
    ("jobs/settle.py", "def settle(cur): # Runs nightly.", None, "found"),
    ("spec.pdf, page 2", "Refunds are ﬁnal", None, "found"),
    ("spec.pdf#page=2", "Refunds are free", None, "not_found"),
    ("note.md", "one two", [1, 2], "found"),
    ("cafe\u0301.md", "Menu", None, "found"),
    ("HEAD:app/orders/repo.py", "4:    def save(self, order):", None, "found"),
    ("app/orders/repo.py::OrderRepo", "     4\t    def save(self, order):", None, "found"),
    ("app/orders/repo.py(4,5)", "def save(self, order):", None, "found"),
    ("cat note.md", "one two", None, "found"),
    ("mock.png", "a red button", None, "found"),
    ("app/orders/repo.py", "self", None, "not_found"),
    ("b/README.md:1:3", "# Edited", None, "found"),
    ("README.md#L2", "# Edited", None, "moved"),
    ("../shop/README.md", "# Edited", None, "not_found"),
]


def test_citations_resolve_against_every_kind_of_file(shop):
    shop.write({"README.md": "# Edited\r\nshop\r\n", "note.md": "one\n  two\n", "mock.png": image()})
    shop.write({"spec.pdf": pdf("Terms", "Refunds are\nfinal"), "caf\u00e9.md": "Menu\n"})
    shop.git("add", "caf\u00e9.md")
    (shop.root / "jobs/settle.py").unlink()
    claims = [
        claim(f"Point {number}.", {"source": source, "quote": quote, "lines": lines})
        for number, (source, quote, lines, _) in enumerate(CITED)
    ]
    shop.seat("a")
    shop.provider.script("a", files(packet("o1", *claims, cruxes={"x1": "for"})))
    result = shop.dive(brief=brief("diff: HEAD", "file: spec.pdf", "file: note.md", "file: mock.png"))
    statuses = {item["text"]: item["citations"][0]["status"] for item in result.json["claims"]}
    assert statuses == {f"Point {number}.": cited[-1] for number, cited in enumerate(CITED)}


def test_a_page_is_cited_by_its_text_or_its_screenshot(tmp_path):
    raw, url = RawFolder(tmp_path), "http://localhost/phone"
    shots = {"desktop": raw.keep(image(), ".png"), "phone": raw.keep(image(size=(9, 20)), ".png")}
    page = FrozenPage(url=url, title="", status=200, seconds=0, screenshots=shots)
    freeze = Freeze(stored=(raw.keep_text(url, "page", "Shop\nPay\u00a0now"),), pages=(page,))
    evidence = FrozenEvidence(freeze, tmp_path, tmp_path)
    assert check(Citation(source=f"{url}/#top", quote="Pay now"), evidence).at == (2, 2)
    assert check(Citation(source=url, quote="a red button"), evidence).status == "not_found"
    for name, widths in {
        f"{url} (phone)": ["phone"],
        f"Mobile screenshot of {url}": ["phone"],
        f"Screenshot of {url}, desktop": ["desktop"],
        f"{url} screenshot": ["desktop", "phone"],
    }.items():
        checked = check(Citation(source=name, quote="Pay now", lines=(1, 1)), evidence)
        assert [picture.sha256 for picture in checked.pictures] == [shots[width] for width in widths]
        assert (checked.status, checked.at, checked.excerpt) == ("found", None, None)
        assert checked.place.startswith(f"{url} ({widths[0]} screenshot") and "not checked" in checked.problem


def changed_pay(shop):
    lines = [f"step_{number}()" for number in range(1, 701)]
    shop.commit({"pay.py": "\n".join([*lines[:648], "verify(card)", "-- audit", *lines[648:]]) + "\n"})
    shop.commit({"pay.py": "\n".join(["import os", *lines[:647], "charge(card)", *lines[647:]]) + "\n"})


def test_a_line_of_a_diff_has_the_files_path_and_line_everywhere(shop):
    changed_pay(shop)
    cited = [
        {"source": "diff:pay.py", "quote": "+charge(card)", "lines": [649, 649]},
        {"source": "a/pay.py:649", "quote": "verify(card)"},
        {"source": "/x/evidence/macprobe-evidence/diffs/pay.py.diff", "quote": "charge(card)", "lines": [13, 13]},
        {"source": "diff:pay.py", "quote": "step_300()"},
        {"source": "diff:pay.py:649"},
    ]
    shop.seat("a")
    shop.provider.script("a", files(packet("o1", claim("It skips a check.", *cited), cruxes={"x1": "for"})))
    result = shop.dive(brief=brief("diff: HEAD~1..HEAD"))
    places = ["pay.py:649", "pay.py:649 (removed)", "pay.py:649", "pay.py:301", "pay.py:649"]
    assert [(c["place"], c["status"]) for c in result.json["claims"][0]["citations"]] == [(p, "found") for p in places]
    (row,) = (row for row in shop.state.map.rows.values() if row.text == "It skips a check.")
    sealed = (shop.folder / "packets/a.md").read_text()
    assert "649| +charge(card)" in sealed and "old 649| -verify(card)" in sealed and "old 650| --- audit" in sealed
    for shown in (sealed, html_report(shop.state), printed(*row_citations(shop.state, row, shop.folder / "raw"))):
        assert "pay.py:649 (removed)" in shown and "old 649" in shown and "diff:pay.py" not in shown
    (sent,) = (request.text for request in shop.provider.requests if "<source" in request.text)
    assert "649| +charge(card)" in sent and "diff:pay.py:" not in sent and 'name="diff:' not in sent


def test_a_secret_in_a_diff_is_listed_by_the_files_line(shop):
    shop.commit({"conf.sh": "#\n" * 50 + "DB_PASSWORD=hunter2abc9\n"})
    shop.write({"conf.sh": "#\n" * 50})
    assert [each.line for each in survey(frozen(shop, "diff: HEAD")).found["conf.sh (diff)"]] == [-51]


def test_a_renamed_file_is_cited_by_either_name(shop):
    changed_pay(shop)
    shop.git("mv", "pay.py", "billing.py")
    shop.commit({"note.txt": "Renamed."})
    evidence = frozen(shop, "diff: HEAD~2..HEAD")
    assert check(Citation(source="a/pay.py", quote="verify(card)"), evidence).place == "billing.py:649 (removed)"
    assert check(Citation(source="b/billing.py", quote="charge(card)"), evidence).place == "billing.py:649"


def test_a_seat_reads_and_searches_a_diff_by_the_files_lines(shop):
    shop.commit({"big.txt": "".join(f"row {number} {'x' * 90}\n" for number in range(1, 401))})
    shop.git("rm", "big.txt")
    changed_pay(shop)
    reader = Reader(frozen(shop, "diff: HEAD~2..HEAD"), has_tools=True)
    first = reader.use("read_evidence", {"source": "big.txt"})
    going_on = int(first.rpartition("first_line ")[2].rstrip(".]"))
    rest = reader.use("read_evidence", {"source": "big.txt", "first_line": going_on})
    assert f"old {-going_on - 1}| -row" in first and rest.splitlines()[1].startswith(f"old {-going_on}| -row")
    one = reader.use("read_evidence", {"source": "diff:pay.py", "first_line": 649, "last_line": 649})
    assert one == "pay.py, diff of lines 649-649\n649| +charge(card)"
    assert reader.use("search_evidence", {"text": "charge("}) == "pay.py:649| charge(card)"
    assert reader.use("search_evidence", {"text": "row 7 "}).startswith("big.txt:old 7| -row 7")


def test_a_row_shows_the_frozen_paths_that_its_claims_name(shop):
    words = "jobs/settle.py does not exist, and nor does jobs/audit.py."
    shop.seat("ab")
    for seat in "ab":
        shop.provider.script(seat, files(packet("o1", claim(words), cruxes={"x1": "for"})))
    result = shop.dive(brief=brief("path: app/"))
    assert [each["frozen_paths"] for each in result.json["claims"]] == [["jobs/settle.py"]] * 2
    row = next(row for row in shop.state.map.rows.values() if row.text == words)
    for shown in ((shop.folder / "map.md").read_text(), html_report(shop.state), printed(row_detail(shop.state, row))):
        assert "in the freeze: jobs/settle.py" in shown


def printed(*parts):
    console = Console(width=200, theme=DARK.styles())
    with console.capture() as capture:
        console.print(*parts)
    return capture.get()


def test_a_survey_that_is_no_longer_wanted_stops_and_counts_what_it_left(shop):
    evidence, answers = frozen(shop, "path: README.md"), iter([True, False])
    assert survey(evidence).unsearched == 0
    assert survey(evidence, lambda: next(answers)).unsearched == len(evidence.sizes) - 1 > 0
