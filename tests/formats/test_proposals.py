import pytest

from macprobe.formats.proposal import NO_CHANGE, OPEN_QUESTION, read_proposal
from tests.support.proposals import DESIGN_DOC, MADR, NYGARD, PEP, RUST
from tests.support.shop import BRIEF

READINGS = {
    MADR: (
        "MySQL is out of room.",
        ("Copy overnight", "Dual-write from the application", "Stream the binlog"),
        ("An ORM rewrite", "Hosting costs"),
    ),
    NYGARD: ("Sessions are lost", ("Keep sessions in Redis", NO_CHANGE), ()),
    RUST: ("Nested matches", ("Allow several `let` patterns in one `if`", "Do nothing", "Use a macro"), ()),
    PEP: ("So caches use tuples.", ("Add a frozen dict", "Freeze in place", "Use `MappingProxyType`"), ()),
    DESIGN_DOC: (
        "The orders table is full.",
        ("Archive old orders", "Buy a larger machine", "Shard by customer"),
        ("Reporting", "Moving the users table"),
    ),
}


@pytest.mark.parametrize("text", READINGS, ids=["madr", "nygard", "rust", "pep", "design doc"])
@pytest.mark.parametrize("ends", ["\n", "\r\n"])
def test_the_problem_is_kept_and_the_conclusion_is_not(text, ends):
    read, (problem, options, non_goals) = read_proposal(text.replace("\n", ends), "doc"), READINGS[text]
    assert read.is_recognised
    assert problem in read.context
    assert (read.options, read.non_goals) == (options, non_goals)
    assert read.question == ("How should orders move off it?" if text == MADR else OPEN_QUESTION)
    assert "zebra" not in read.context.lower()


@pytest.mark.parametrize(
    ("entries", "options"),
    [
        (["**A — Queue it** (chosen)", "**B — Drop it**"], ("Drop it", "Queue it")),
        (["**Option 1 (Chosen): Queue it.**", "Rejected: Option 2: Drop it"], ("Drop it", "Queue it")),
        (["A. Queue it, which is best", "B. Drop it; rejected"], ("Drop it", "Queue it")),
        (["Redis: one node", "Redis: a cluster. Too dear."], ("Redis: a cluster", "Redis: one node")),
    ],
)
def test_an_option_keeps_its_name_and_loses_its_verdict(entries, options):
    listed = "".join(f"* {entry}\n" for entry in entries)
    assert read_proposal(f"## Considered Options\n{listed}## Decision\nSo.", "doc").options == options


def test_the_order_of_options_says_nothing():
    first, second = "* **Stream the binlog** (chosen)\n", "* Dual-write from the application - rejected, too zebra\n"
    swapped = MADR.replace(first + second, second + first)
    assert swapped != MADR
    assert read_proposal(swapped, "doc").options == read_proposal(MADR, "doc").options


@pytest.mark.parametrize("text", [BRIEF, BRIEF + "## Decision\nSoon.\n", "# Shop\n## Install\nRun it.\n", ""])
def test_other_documents_are_not_taken_for_one(text):
    assert not read_proposal(text, "doc").is_recognised
