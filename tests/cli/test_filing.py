"""`macprobe file`: the reading is shown, can be corrected, and is sealed whole or not at all."""

import pytest

from macprobe.store.dive import DiveFolder
from macprobe.store.journal import Journal
from tests.support.shop import packet

REVIEW = """\
<!-- Choice: o1 -->
Please wait for the binlog.

## Critical issues
- Nothing that I would lose sleep over.
- The nightly job bypasses the repository, jobs/settle.py:3.
"""
FILE = ("review.md", "--seat", "Dana", "--blind")


@pytest.fixture
def frozen(shop):
    shop.dive("--until", "freeze")
    shop.write({"review.md": REVIEW})
    return shop


def severities(shop):
    return [claim.severity for claim in shop.state.packets["Dana"].packet.claims]


def test_off_a_terminal_a_doubt_is_reported_and_sealed_as_the_lesser_reading(frozen):
    page = frozen.run("file", frozen.folder.name, *FILE, "--dry-run").stdout
    assert ("may not be one" in page, frozen.state.packets) == (True, {})
    reading = frozen.then("file", *FILE).json["reading"]
    assert (reading["choice"], reading["blockers"], list(reading["doubts"])) == ("unsure", ["c3"], ["choice", "c2"])
    assert severities(frozen) == ["major", "major", "blocker"]


def test_flags_correct_the_reading_and_the_packet_says_so(frozen):
    frozen.then("file", *FILE, "--choice", "o2", "--side", "x1=against", "--blocker", "c2", "--not-blocker", "3")
    sealed = frozen.state.packets["Dana"]
    assert (sealed.packet.choice, sealed.packet.cruxes, sealed.original) == ("o2", {"x1": "against"}, REVIEW)
    assert (severities(frozen), sealed.corrected) == (["major", "blocker", "major"], ("choice", "x1", "c2", "c3"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--choice", "o7"), "It has: o1, o2"),
        (("--side", "x2=for"), "It has: x1"),
        (("--side", "x1=yes"), "for, against or unsure"),
        (("--blocker", "c9"), "3 claims"),
    ],
)
def test_a_wrong_correction_files_nothing(frozen, flags, cause):
    result = frozen.then("file", *FILE, *flags)
    assert (result.status, cause in result.stderr, frozen.state.packets) == (2, True, {})


def test_on_a_terminal_the_filer_corrects_it_before_it_is_sealed(frozen):
    def typing(keys):
        return frozen.run("file", frozen.folder.name, *FILE, keys=keys)

    assert (typing("o2\nquit\n").status, frozen.state.packets) == (2, {})
    assert 'no option "o9"' in typing("choice o9\nchoice o2\nx1 against\nc3\n\n").stderr
    filed = frozen.state.packets["Dana"].packet
    assert (filed.choice, filed.cruxes, severities(frozen)) == ("o2", {"x1": "against"}, ["major"] * 3)


def test_a_draft_packet_in_a_comment_is_not_the_answer(frozen):
    frozen.write({"review.md": '<!-- {"choice": "o1", "summary": "", "claims": []} -->\nChoice: o2'})
    assert frozen.then("file", *FILE).json["reading"]["choice"] == "o2"


def test_your_own_seats_still_sit_after_an_early_packet(frozen):
    frozen.file("Dana", packet("o2"))
    frozen.file("c", packet("o2"))
    assert frozen.then("resume").json["tally"] == {"o1": ["a"], "o2": ["Dana", "b", "c"]}
    assert not frozen.tier1_requests("c")


def test_with_no_seats_of_your_own_the_filed_packets_are_the_panel(frozen):
    (frozen.root / "macprobe.toml").unlink()
    frozen.file("Dana", packet("o2"))
    assert frozen.then("resume").json["tally"] == {"o1": [], "o2": ["Dana"]}


@pytest.mark.parametrize(("owner", "step", "filed"), [(Journal, "append", []), (DiveFolder, "_name_packet", ["Dana"])])
def test_a_kill_leaves_the_packet_filed_or_absent(frozen, monkeypatch, owner, step, filed):
    def killed(*_):
        raise SystemExit(137)

    with monkeypatch.context() as patch:
        patch.setattr(owner, step, killed)
        assert frozen.then("file", *FILE).status == 137
    assert not (frozen.folder / "packets" / "Dana.json").exists()
    assert (frozen.then("verify").json["problems"], list(frozen.state.packets)) == ([], filed)
    assert frozen.then("file", *FILE).status == 0
    assert sorted(path.name for path in (frozen.folder / "packets").iterdir()) == ["Dana.json", "Dana.md"]
