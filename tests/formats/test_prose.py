import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from macprobe.errors import BadInput
from macprobe.formats.prose import MAX_CHARS, read_prose
from macprobe.formats.prose.citations import citations_in
from macprobe.records.brief import Brief
from macprobe.records.packet import MAX_CLAIMS

BRIEF = Brief(
    title="Orders",
    question="How should orders move?",
    anti_brief=("Not an ORM rewrite",),
    options=("Dual-write", "Change data capture", "Approve"),
    cruxes=("Every write goes through OrderRepo.", "The load is low."),
)

REVIEW = """\
Hi team,

## Summary
Only the binlog sees **every** write.

Choice: o2
x1: against

## Blockers
1. **Raw SQL.** The nightly job at jobs/settle.py:3 bypasses the repository and so it
   would never reach the new database.
   - It runs at 02:00.
2. Nobody has rehearsed a rollback.

## Nits
- `__init__.py` takes *args and **kwargs.

### The ids will run out
They are 32 bits wide.

| Risk | Effect |
|---|---|
| Lag | Stale reads |
| `a | b` | | surplus |

## Open questions
- What is the peak write rate?

## What would change my mind
A second writer.

Thanks!
"""


def read(text):
    return read_prose(text, BRIEF).packet


def claims(text):
    return [claim.text for claim in read(text).claims]


def test_each_part_of_a_review_finds_its_place():
    packet = read(REVIEW)
    assert [(claim.severity, claim.text) for claim in packet.claims] == [
        (
            "blocker",
            "Raw SQL. The nightly job at jobs/settle.py:3 bypasses the repository and so it would never reach the "
            "new database.\n- It runs at 02:00.",
        ),
        ("blocker", "Nobody has rehearsed a rollback."),
        ("minor", "`__init__.py` takes *args and **kwargs."),
        ("minor", "The ids will run out: They are 32 bits wide."),
        ("minor", "Risk: Lag; Effect: Stale reads"),
        ("minor", "Risk: `a | b`; surplus"),
    ]
    assert (packet.choice, packet.cruxes) == ("o2", {"x1": "against"})
    assert packet.summary.startswith("Only the binlog sees every write.")
    assert packet.unknowns == ("What is the peak write rate?",)
    assert packet.would_change_mind == "A second writer."


@pytest.mark.parametrize(
    "saved",
    [
        REVIEW.replace("\n", "\r\n"),
        REVIEW.replace("\n", "\r"),
        REVIEW.replace("\n", "  \n"),
        REVIEW.replace("- ", "• "),
        REVIEW.replace(" ", "\u00a0"),
        "\ufeff" + REVIEW,
        f"```markdown\n{REVIEW}```\n",
    ],
    ids=["crlf", "cr", "trailing spaces", "bullets", "no-break spaces", "bom", "fenced"],
)
def test_how_it_was_saved_changes_nothing(saved):
    assert read(saved) == read(REVIEW)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The job is slow.\nThe ids are short.", ["The job is slow.", "The ids are short."]),
        (
            "The nightly job opens its own connection and writes to\nthe table that is made at the top of the file, "
            "line\n12. It is never told of the move to another database.\nNobody owns it.",
            [
                "The nightly job opens its own connection and writes to the table that is made at the top of the file, "
                "line 12. It is never told of the move to another database. Nobody owns it."
            ],
        ),
        ("Two things write:\n- the app\n- the job", ["Two things write:\n- the app\n- the job"]),
        ("Issues:\n- slow job\n- short ids", ["slow job", "short ids"]),
        ("It is slow. Second, it is wrong.", ["It is slow.", "Second, it is wrong."]),
        ("> Writes are rare.\n\nThey are not.", ["“Writes are rare.” They are not."]),
        ("This leaks:\n```py\n# x\n- y\n```", ["This leaks:\n```\n# x\n- y\n```"]),
        ("Is it safe? No, it races.", ["Is it safe? No, it races."]),
        ("## SQL injection\n### Details\nSearch is open.", ["SQL injection: Search is open."]),
        ("See [the docs](https://example.com/a).", ["See the docs (https://example.com/a)."]),
        ("Thanks, but it loses orders.", ["Thanks, but it loses orders."]),
        ("Code works well", ["Code works well"]),
    ],
)
def test_points(text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Choice:** o2", "o2"),
        ("It is close. I recommend option 2, because dual-write is not safe.", "o2"),
        ("Verdict: Change data capture.", "o2"),
        ("## Verdict\nDual-write. It is simple.", "o1"),
        ("Verdict: APPROVE (previously FAILED, did not build)", "o3"),
        ("Round 1 previously FAILED.\n\nVerdict: Approve", "o3"),
        ("LGTM, previously FAILED.", "LGTM, previously FAILED"),
        ("Verdict: do not approve", "do not approve"),
        ("Verdict: Approve, if the lag is fixed", "Approve, if the lag is fixed"),
        ("Choice: o1 or o2", "o1 or o2"),
        ("Verdict: Dual-write, no", "Dual-write, no"),
        ("I do not recommend option 2.", "unsure"),
        ("I recommend against option 2.", "unsure"),
        ("I recommend option 2?", "unsure"),
        ("I recommend option 2 only if the lag is low.", "unsure"),
        ("Option 2 is popular.", "unsure"),
        ("Recommendation: add an index.", "unsure"),
        ("Choice: o1\n\nActually, I recommend option 2.", "unsure"),
        ("> Choice: o1", "unsure"),
        ("```\nChoice: o1\n```\nThat is the template.", "unsure"),
        ("~~Choice: o1~~ It races.", "unsure"),
        ('She wrote "Fine. I recommend option 2."', "unsure"),
        ("## Previous review\nVerdict: Approve", "unsure"),
    ],
)
def test_a_choice_is_never_guessed(text, expected):
    assert read(text).choice == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x1: for, x2: against", {"x1": "for", "x2": "against"}),
        ("- **X1**: false. The job writes too.", {"x1": "against"}),
        ("| Crux | Side |\n|-|-|\n| x2 | for |", {"x2": "for"}),
        ("x1: for the most part untested", {}),
        ("x1: not against", {}),
        ("I doubt x1: for.", {}),
        ("x9: for", {}),
        ("x1: for, unless the job counts", {"x1": "unsure"}),
        ("x1: for\nx1: against", {"x1": "unsure"}),
    ],
)
def test_sides(text, expected):
    assert read(text).cruxes == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[BLOCKER] It races.", "blocker"),
        ("**Critical:** it races.", "blocker"),
        ("It races. This is a blocker.", "blocker"),
        ("It races. Severity: critical", "blocker"),
        ("Critical issues:\n- It races.", "blocker"),
        ("nit: long name", "minor"),
        ("Non-blocking: long name", "minor"),
        ("## Blockers\n- Long name (minor)", "minor"),
        ("It races, but this is not a blocker.", "major"),
        ("## Blockers\n- It races. Not a blocker.", "major"),
        ("## Critical issues (all resolved)\n- It raced.", "major"),
        ("**Minor gaps (cosmetic):**\n- Long name", "minor"),
        ("## No blockers\n- It races.", "major"),
        ("## Critical evaluation\n- It races.", "major"),
        ("Critical section: it is long.", "major"),
        ("It needs a minor version.", "major"),
    ],
)
def test_severity_needs_a_mark(text, expected):
    assert [claim.severity for claim in read(text).claims] == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See `app/repo.py:12-20` and Makefile:3.", [("app/repo.py", (12, 20), ""), ("Makefile", (3, 3), "")]),
        ("In repo.py line 12 it leaks.", [("repo.py", (12, 12), "")]),
        ("See lines 3 to 5 of repo.py.", [("repo.py", (3, 5), "")]),
        ("repo.py:4: `def save(self)`. It leaks.", [("repo.py", (4, 4), "def save(self)")]),
        ('It says "the one writer" (repo.py:2).', [("repo.py", (2, 2), "the one writer")]),
        ("At repo.py:4:\n```\ndef save():\n```", [("repo.py", (4, 4), "def save():")]),
        ("repo.py:4: `retry()` is missing.", [("repo.py", (4, 4), "")]),
        ("At 10:30 http://a.example/x.py:80, db.example.com:5432, 127.0.0.1:80 and arXiv:2307.03172.", []),
    ],
)
def test_citations(text, expected):
    (claim,) = read(text).claims
    assert [(cited.source, cited.lines, cited.quote) for cited in claim.citations] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "no review"),
        ("Hi all,\n\n## Findings\n", "no review"),
        ("Choice: o7", 'no option "o7"'),
        ("- It races.\n" * (MAX_CLAIMS + 1), "201 points"),
        ("word " * 5_000, "Break it up"),
        ("a" * (MAX_CHARS + 1), "characters"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


STARTS = ["", "- ", "  - ", "      * ", "2. ", "# ", "### ", "> ", "| ", "**", "    ", "Nit: ", "Summary: "]
ENDS = ["", ".", ":", "?", "**", " |", "\n", "\n---", "\n|-|-|", "\n```", "\n\nQuestions"]


@given(st.lists(st.tuples(st.sampled_from(STARTS), st.sampled_from("wW"), st.sampled_from(ENDS)), min_size=1))
def test_no_word_is_lost_in_any_layout(lines):
    text = "\n".join(f"{start}{letter}{number}z{end}" for number, (start, letter, end) in enumerate(lines))
    assert set(re.findall(r"\d+z", read(text).model_dump_json())) == set(re.findall(r"\d+z", text))


@given(st.text('ab1 \n\t*_`#|>-:.[]()"\x1b'))
def test_any_text_is_read_or_refused(text):
    with suppress(BadInput):
        read(text)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("See app/blog/[slug]/page.tsx:3.", "app/blog/[slug]/page.tsx"),
        ("It is in `app/(admin)/cart/page.tsx:3`", "app/(admin)/cart/page.tsx"),
        ("(pages/[[...rest]].tsx:3)", "pages/[[...rest]].tsx"),
        ("line 3 of routes/$id.tsx", "routes/$id.tsx"),
        ("So it says (`my docs/café (v2).md:3`)", "my docs/café (v2).md"),
        ("`save`s are in repo.py:3", "repo.py"),
        ("[app/repo.py:3](link)", "app/repo.py"),
    ],
)
def test_a_cited_path_is_read_whole(text, source):
    assert [(citation.source, citation.lines) for citation in citations_in(text)] == [(source, (3, 3))]


def test_a_claim_is_titled_by_its_first_sentence_and_has_no_kind():
    text = "- The nightly job is broken. It writes raw SQL.\n- Small thing. The ids are integers."
    claims = read_prose(text, BRIEF).packet.claims
    assert [(each.title, each.kind) for each in claims] == [
        ("The nightly job is broken.", None),
        ("Small thing. The ids are integers.", None),
    ]
