"""Only what the author says, and says clearly, becomes a choice, a side or a blocker."""

import pytest

from macprobe.errors import BadInput
from macprobe.formats.prose import read_prose
from macprobe.records.brief import Brief

BRIEF = Brief(
    title="Release",
    question="Should it ship?",
    anti_brief=("Not the roadmap",),
    options=("Ship it", "Hold it"),
    cruxes=("The migration is safe.", "The load is low."),
)
NOT_THEIRS = [
    "<!-- {} -->",
    "[//]: # ({})",
    "<!--\n{}\n\n-->",
    "Notes <!-- for example\n\n{}\n\n--> follow.",
    "- A point.\n  <!-- {} -->",
    "```\n{}\n```",
    "~~~text\n{}\n~~~",
    "A sample.\n\n    {}",
    "<pre>\n{}\n</pre>",
    "The log has `ok. {}. done` in it.",
    "> {}",
    "> Bob:\n>\n> > {}",
    "- > {}",
    "<blockquote>\n{}\n</blockquote>",
    "Bob wrote:\n{}",
    "Bob wrote:\n\n{}",
    'Bob told me "fine. {}. Bye" today.',
    "~~{}~~",
    "~~It is fine.\n{}~~",
    "<del>{}</del>",
    "- [ ] {}",
    "Reply in this format:\n\n{}",
    "## Previous review\n### Details\n{}\n## Mine",
    "<details><summary>Thinking</summary>\n\n{}\n\n</details>",
    "Thinking...\n{}\n...done thinking.",
    "Sure. <think>Hm. {}. So.</think> Here it is.",
    "<think>\n{}\n</think>",
    "Hmm.\n\n{}\n</think>",
]


def read(text):
    return read_prose(text, BRIEF)


@pytest.mark.parametrize("form", NOT_THEIRS)
def test_words_that_are_not_the_authors_say_nothing(form):
    def around(words, own):
        return read(f"{form.format(words)}\n\n{own}")

    assert around("Choice: o1", "Please hold this.").packet.choice == "unsure"
    assert around("Choice: o1", "Choice: o2").packet.choice == "o2"
    assert around("x1: for", "It races.").packet.cruxes == {}
    assert around("x1: for", "x1: against").packet.cruxes == {"x1": "against"}
    assert around("Blocker: it leaks", "It races.").blockers == []


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] o1: Ship it\n- [x] o2: Hold it",
        "## Choice\n- [ ] o1: Ship it\n- [x] o2: Hold it",
        "## Verdict\n* [X] Hold it\n* [ ] Ship it",
        "Choice (tick one):\n1. [ ] Ship it\n2. [x] **Hold it**",
        "[ ] o1\n[x] o2",
        "☐ Ship it\n☑ Hold it",
        "( ) o1 Ship it\n(x) o2 Hold it",
        "Choice: [ ] o1  [x] o2",
        "| Option | Pick |\n|-|-|\n| o1 | [ ] |\n| o2 | [x] |",
        "## Choice\no1: Ship it [ ]\no2: Hold it [x]",
        "## Choice\n- ❌ o1: Ship it\n- ✅ o2: Hold it",
        "Choice: o2\n\n-----Original Message-----\nFrom: Bob\n\nChoice: o1",
        "Choice: o2\n\nI would choose o1 if it were fixed.",
        "Choice: ~~o1~~ o2",
        "Choice: <!-- o1 or o2 --> o2",
        "<!-- pick one --> Choice: o2",
        "Choice: o1 | o2 | unsure\n\nChoice: o2",
        "Choice: <option id>\n\nChoice: o2",
        "## Choice\n- o1: Ship it\n- o2: Hold it\n\nI choose o2.",
        "## Choice\n- o1: Ship it\n- o2: Hold it\n\no2",
        "> Choice: o1\nChoice: o2",
        "- It races.\nChoice: o2",
        "| Risk | Effect |\n|-|-|\n| Lag | Stale |\nChoice: o2",
        "## Verdict: o2\nIt races.",
        "Choice: o2\n---\nIt races.",
        "---\nauthor: Priya\nchoice: o2\n---\nIt races.",
        "    Choice: o2\n\n    It races.",
        "<b>Choice:</b> o2",
        "Choice: o2\n\nDo not ship until it is fixed. Please hold this.",
        "It prints `<think>` and `<!--` unescaped.\n\nChoice: o2",
    ],
)
def test_the_choice_that_the_author_made(text):
    review = read(text)
    assert (review.packet.choice, review.doubts) == ("o2", {})


@pytest.mark.parametrize(
    "text",
    [
        "- [x] o1: Ship it\n- [x] o2: Hold it",
        "## Choice\n- [ ] o1: Ship it\n- [ ] o2: Hold it\n\n## Notes\nIt races.",
        "## Choice\n- o1: Ship it\n- o2: Hold it",
        "Choice: o1\n\n- [x] o2: Hold it",
        "Choice: o1\n\n## Verdict\nHold it.",
        "Choice: o1\n\nRequest changes.",
        "Choice: o1\n\nPlease hold this.",
        "Choice: o1\n\nDo not ship this.",
        "Choice: o1\n\nHold it.",
        "Choice: o1\n\nI would go with option 2 instead.",
        "Choice: o1. No wait, o2.",
        "Choice: o1. But only if the fix lands.",
        "Choice: o1\n\nEDIT: I found a leak, so no.",
        "Choice: o1\n\nOn second thought, the migration scares me.",
        "Choice: ___\n\nIt races.",
    ],
)
def test_a_choice_in_doubt_is_unsure_and_says_why(text):
    review = read(text)
    assert (review.packet.choice, list(review.doubts)) == ("unsure", ["choice"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [ ] x1: for\n- [x] x1: against", {"x1": "against"}),
        ("x1: [ ] for [x] against [ ] unsure", {"x1": "against"}),
        ("x1:\n- [ ] for\n- [x] against", {"x1": "against"}),
        ("### x2: The load is low.\n- [x] For\n- [ ] Against", {"x2": "for"}),
        ("x1: for, against or unsure\n\nx1: against", {"x1": "against"}),
        ("x1: for / against", {}),
        ("x1: ~~for~~ against", {"x1": "against"}),
        ("As Bob said, x1: for.", {}),
        ("x1: for\n\nEdit: I was wrong about x1.", {"x1": "unsure"}),
    ],
)
def test_sides(text, expected):
    assert read(text).packet.cruxes == expected


SECTIONS = ["## Critical issues\n{}", "**Blockers**\n- {}", "Blockers:\n{}", "Critical issues: {}"]
NONE = ["None.", "N/A", "_None_", "(none)", "I found no critical issues", "No blockers.", "None found.", "0"]
PERHAPS_NONE = [
    "I did not find anything that should stop the release.",
    "Nothing here would keep me from shipping.",
    "Nothing stands out.",
    "None that I can see.",
    "There aren't any.",
    "I checked app/repo.py:4 and came up empty.",
    "Looks good to me.",
    "All clear!",
    "No critical issues, but the names are long.",
    "No security vulnerabilities were identified in this change.",
    "The race from last week is now fixed.",
    "[List any blockers here]",
    "The change is small and well tested.",
    "It took an hour. I have no concerns.",
    "Keine.",
]
REAL = [
    "The job loses orders.",
    "No rollback plan exists.",
    "There is no index on the orders table.",
    "Nobody has rehearsed a rollback.",
    "The migration is not safe.",
    "It does not handle any timeout.",
    "There is no error handling in the job.",
    "DNS is resolved once at start.",
    "There is no way to roll back any of it.",
    "SQL injection",
]


@pytest.mark.parametrize("section", SECTIONS)
def test_a_section_that_reports_nothing_holds_no_blocker(section):
    def under(words):
        review = read(f"Choice: o1\n\n{section.format(words)}")
        return len(review.packet.claims), review.blockers, list(review.doubts)

    assert {words: under(words) for words in NONE} == dict.fromkeys(NONE, (0, [], []))
    assert {words: under(words) for words in PERHAPS_NONE} == dict.fromkeys(PERHAPS_NONE, (1, [], ["c1"]))
    assert {words: under(words) for words in REAL} == dict.fromkeys(REAL, (1, ["c1"], []))


@pytest.mark.parametrize(
    ("text", "blockers"),
    [
        ("## Blockers\nNone.\n\nThe design takes care over retries.", []),
        ("## Blockers\nNone.\n\nBlocker: it leaks after all.", ["c1"]),
        ("## Blockers\n- [ ] Data is lost\n- [x] None", []),
        ("## Blockers\n- ~~It leaks memory.~~\n- It loses orders.", ["c1"]),
        ("## Critical issues: none\nThe design takes care over retries.", []),
        ("Blocker: nothing retries the write.", ["c1"]),
        ("The log shows `[critical] disk full` twice.", []),
        ("## Blockers\n\n\t• It loses orders.\n\t• It leaks memory.", ["c1", "c2"]),
    ],
)
def test_blockers(text, blockers):
    assert read(text).blockers == blockers


def test_an_unticked_task_is_kept_as_unticked():
    assert [claim.text for claim in read("- [ ] Tests pass").packet.claims] == ["[ ] Tests pass"]


def test_a_finding_is_not_taken_for_a_blank():
    assert len(read("Recommendation: cache it / index it\n\nVerdict: use CI/CD").packet.claims) == 1


def test_every_citation_is_kept():
    (claim,) = read("It leaks at " + ", ".join(f"repo.py:{line}" for line in range(1, 41))).packet.claims
    assert len(claim.citations) == 40


def test_a_path_with_accents_as_macos_stores_them_is_read_whole():
    assert read("See cafe\u0301s.py:3.").packet.claims[0].citations[0].source == "cafés.py"


def test_a_comment_that_never_ends_is_refused():
    with pytest.raises(BadInput, match="never ends"):
        read("It races.\n\n<!-- Choice: o1\n\nHold it.")


def test_a_section_that_a_form_left_empty_holds_no_blocker():
    assert read("Choice: o1\n\n### Blocking issues\n_No response_\n").packet.claims == ()


def test_the_first_row_of_a_table_of_options_is_no_choice():
    assert read("## Verdict\n| Option | Pick |\n|---|---|\n| o1 | no |\n| o2 | yes |\n").packet.choice == "unsure"
