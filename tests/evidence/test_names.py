import pytest

from macprobe.evidence.names import Names

SOURCES = (
    *("pay.py", "diff:pay.py", "diff:gone.py", "app/repo.py", "app/util.py", "jobs/util.py", "b/own.py", "own.py"),
    *("tests/test_pay.py", "docs/my notes.md", "app/(shop)/[id].tsx", "Makefile", "http://localhost:8000/", "v (2).md"),
)
NAMES = Names(SOURCES, {"charge.py": "diff:pay.py"}, {"macprobe-evidence/diffs/pay.py.diff": "diff:pay.py"}, "shop")


@pytest.mark.parametrize(
    "name",
    [
        *("a/pay.py", "b/pay.py", "./pay.py", ".\\pay.py", "/pay.py", "/tree/pay.py", "shop/pay.py", "@pay.py"),
        *("/tmp/macprobe-seat-x1/evidence/pay.py", "C:\\Users\\me\\shop\\pay.py", "file:///home/me/work/pay.py"),
        *("`pay.py`", '"pay.py"', "**pay.py**", "<pay.py>", "pay.py::charge", "pay.py (new version)", "Pay.py"),
        *("File: pay.py", "app/../pay.py", "pay.py#charge", "~/code/pay.py", "pay.py."),
    ],
)
def test_a_file_is_known_however_its_path_is_written(name):
    assert NAMES.resolve(name)[:2] == ("pay.py", None)


@pytest.mark.parametrize(
    ("name", "source", "lines"),
    [
        ("pay.py:3:9", "pay.py", (3, 3)),
        ("pay.py#L3-L9", "pay.py", (3, 9)),
        ("`b/pay.py`:3–9", "pay.py", (3, 9)),
        ("pay.py (lines 3-9)", "pay.py", (3, 9)),
        ("pay.py, line 3", "pay.py", (3, 3)),
        ("[pay.py](/tree/pay.py#L3C2-L9C4)", "pay.py", (3, 9)),
        ("diff:b/pay.py:3", "diff:pay.py", (3, 3)),
        ("a/gone.py", "diff:gone.py", None),
        ("a/charge.py", "diff:pay.py", None),
        ("/x/evidence/macprobe-evidence/diffs/pay.py.diff", "diff:pay.py", None),
        ("b/own.py", "b/own.py", None),
        ("repo.py", "app/repo.py", None),
        ("/app/app/util.py", "app/util.py", None),
        ("file:///tree/docs/my%20notes.md", "docs/my notes.md", None),
        ("./app/(shop)/[id].tsx:4", "app/(shop)/[id].tsx", (4, 4)),
        ("./v (2).md", "v (2).md", None),
        ("http://localhost:8000", "http://localhost:8000/", None),
    ],
)
def test_a_name_gives_its_source_and_lines(name, source, lines):
    assert NAMES.resolve(name)[:2] == (source, lines)


@pytest.mark.parametrize(
    "name",
    [
        *("util.py", "b/util.py", "/tree/util.py", "tests/pay.py", "/tree/lib/pay.py", "/home/me/tests/pay.py"),
        *("../pay.py", "", "/", "http://elsewhere/pay.py", "pay.pyc", "ay.py"),
    ],
)
def test_a_name_that_fits_two_sources_or_none_is_not_guessed(name):
    assert NAMES.resolve(name) is None


@pytest.mark.parametrize(
    ("prose", "paths"),
    [
        ("There is no tests/test_pay.py.", ("tests/test_pay.py",)),
        ("Die Datei `docs/my notes.md` fehlt (auch repo.py:3)", ("docs/my notes.md", "app/repo.py")),
        ("No Makefile, and jobs/ is absent", ("Makefile", "jobs/")),
        ("没有tests/test_pay.py文件", ("tests/test_pay.py",)),
        ("gone.py, util.py, tests/pay.py and the app are missing", ()),
    ],
)
def test_the_frozen_paths_that_prose_names(prose, paths):
    assert NAMES.named_in(prose) == paths
