import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from macprobe.errors import BadInput
from macprobe.formats.brief import brief_markdown, evidence_lines, parse_brief, parse_draft, parse_evidence
from macprobe.records.brief import Brief, Evidence

TEXT = """\
# Move orders to Postgres
## Question
How should orders move off MySQL?
## Options
- Dual-write from the application
- Change data capture
## Cruxes
- Every write goes through OrderRepo.
## Anti-brief
- Not an ORM rewrite
## Evidence
- repo: .
- rev: main
- path: app/orders/
- url: http://localhost:3000/
- deployed: v2.4.1
- file: notes/rfc.md
"""
BRIEF = Brief(
    title="Move orders to Postgres",
    question="How should orders move off MySQL?",
    options=("Dual-write from the application", "Change data capture"),
    cruxes=("Every write goes through OrderRepo.",),
    anti_brief=("Not an ORM rewrite",),
    evidence=Evidence(
        repo=".",
        rev="main",
        paths=("app/orders/",),
        urls=("http://localhost:3000/",),
        deployed="v2.4.1",
        files=("notes/rfc.md",),
    ),
)
LEAST = "## Question\nShip it?\n## Anti-brief\n- Not pricing\n"


def parse(text):
    return parse_brief(text, "b.md")


def headings(form):
    return re.sub(r"(?m)^## (.*)", form, TEXT)


def bullets(marker):
    return re.sub(r"(?m)^- ", marker, TEXT)


SPELLINGS = {
    "as documented": TEXT,
    "deep headings": headings(r"#### \1"),
    "one level": headings(r"# \1"),
    "closed headings": headings(r"## \1 ##"),
    "no space": headings(r"##\1"),
    "setext": headings(r"\n\1\n---").replace("# Move orders to Postgres", "Move orders to Postgres\n====="),
    "bold": headings(r"**\1**"),
    "bold with colon": headings(r"**\1:**"),
    "labels": headings(r"\1:"),
    "bare words": headings(r"\n\1"),
    "label and text": headings(r"\1:").replace("Question:\n", "Question: "),
    "bold label and text": headings(r"**\1:**").replace("Question:**\n", "Question:** "),
    "capitals": headings(lambda found: found[0].upper()),
    "numbered headings": headings(r"## 2. \1:"),
    "remark in heading": headings(r"## \1 (required)"),
    "dividers": headings(r"---\n## \1"),
    "anti brief": TEXT.replace("Anti-brief", "Anti brief"),
    "antibrief": TEXT.replace("Anti-brief", "Antibrief"),
    "non-breaking hyphen": TEXT.replace("Anti-brief", "Anti\u2011brief"),
    "non-breaking spaces": TEXT.replace("# ", "#\xa0").replace("- ", "-\xa0").replace(": ", ":\xa0"),
    **{f"bullet {marker!r}": bullets(marker) for marker in ("* ", "+ ", "•\t", "1. ", "2) ", "- [ ] ", "  - ", "")},
    **{f"indented by {margin!r}": bullets(f"{margin}- ") for margin in ("    ", "\t")},
    "wrapped": TEXT.replace("from the", "from\n  the").replace("data capture", "data\ncapture"),
    "windows": "\ufeff" + TEXT.replace("\n", "\r\n").replace("notes/rfc", "notes\\rfc"),
    "double spaced": TEXT.replace("\n", "  \n\n"),
    "comments": TEXT.replace("## Cruxes", "<!--\n- Big bang\n## Kind\n```\n-->\n## Cruxes <!-- optional -->"),
    "front matter": "---\nauthor: Ana\ntags:\n  - db\n---\n" + TEXT,
    "title in front matter": '---\ntitle: "Move orders to Postgres"\n---\n' + TEXT.partition("\n")[2],
    "subheadings in evidence": TEXT.replace("- path: app", "### Paths\n- app").replace("- file", "**Notes**\n- file"),
    "own ids": TEXT.replace("- Dual", "- o1: Dual").replace("- Change", "- **O2:** Change"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_brief(spelling):
    assert parse(SPELLINGS[spelling]) == BRIEF


def test_only_question_and_anti_brief_are_needed():
    assert parse(LEAST) == Brief(title="Ship it?", question="Ship it?", anti_brief=("Not pricing",))


@pytest.mark.parametrize("seats", ["- a\n- Zoë", "a, Zoë", "`a` and `Zoë`"])
def test_kind_and_seats(seats):
    brief = parse(f"Kind: Data Migration\n{LEAST}## Seats\n{seats}")
    assert (brief.kind, brief.seats) == ("data migration", ("a", "Zoë"))


def test_text_outside_known_sections_is_context():
    brief = parse(f"# T\nIntro.\n## Background\nOld.\nQuestion: who knows\n{LEAST}## Opinions\n- Café's late\n")
    assert brief.context == "Intro.\n\nOld.\nQuestion: who knows\n\n## Opinions\n- Café's late"
    assert brief.anti_brief == ("Not pricing",)


def test_code_is_left_as_written():
    question = "Keep `<!-- this -->`?\n```sh\n# Options\n<!-- x -->\n```"
    assert parse(LEAST.replace("Ship it?", question)).question == question


@pytest.mark.parametrize(
    ("written", "options"),
    [
        ("- Queue\n  - Kafka\n  - or SQS\n- Cron", ("Queue; Kafka; or SQS", "Cron")),
        ("Queue\npgloader", ("Queue", "pgloader")),
        ("Put a queue in front of the\nAPI.\n\nKeep cron.", ("Put a queue in front of the API.", "Keep cron.")),
        ("### Queue\nFast.\n#### Cons\n- Cost\n### Cron\nSlow.", ("Queue", "Cron")),
        ("We see two:\n- Queue\n- Cron\n\nBoth cost money.", ("Queue", "Cron")),
        ("- Queue\n\nRisks:\n- Cost", ("Queue",)),
    ],
)
def test_lists_lose_no_word(written, options):
    brief = parse(f"{LEAST}## Options\n{written}")
    assert brief.options == options
    assert set(re.findall(r"\w+", written)) <= set(re.findall(r"\w+", " ".join((brief.context, *options))))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Paths: a/, b\\c.py", "path: a/"], {"paths": ("a/", "b/c.py")}),
        (["- **files:**", "  - `a b.md`", "  - “c.md” (the RFC)"], {"files": ("a b.md", "c.md")}),
        (["- rev:", "- app/", "notes/rfc.md"], {"paths": ("app/",), "files": ("notes/rfc.md",)}),
        (["url: <http://a.test/>", "[b](http://b.test/x_(y))"], {"urls": ("http://a.test/", "http://b.test/x_(y)")}),
        (["https://a.test/?ids=1,2"], {"urls": ("https://a.test/?ids=1,2",)}),
        (["file: [RFC](my%20rfc.md)", "path: app/[id]/"], {"files": ("my rfc.md",), "paths": ("app/[id]/",)}),
        (["path: `'odd' name`"], {"paths": ("'odd' name",)}),
        (["none", ""], {}),
    ],
)
def test_evidence_as_people_write_it(lines, expected):
    evidence = parse_evidence(lines, "Evidence")
    assert evidence == Evidence(**expected)
    assert parse_evidence(evidence_lines(evidence), "Evidence") == evidence


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Options", "Optoins", 'line 4: "Optoins" is not a section. Did you mean "Options"'),
        ("## Evidence", "Evidense:", 'line 11: .*Did you mean "Evidence"'),
        ("path:", "pth:", 'line 14: .*Did you mean "path"'),
        ("deployed:", "rev:", 'line 16: "rev" is given twice'),
        ("http://", "ftp://", "line 15: .*not one http"),
        ("url: http://", "", "line 15: .*not one http"),
        (":3000", ":port", "line 15: .*not one http"),
        ("path: app/orders/", "see the orders code", "line 14: this is not evidence"),
        ("## Anti-brief\n- Not an ORM rewrite\n", "", "the anti-brief is missing"),
        ("- Not an ORM rewrite", "-", "line 9: the anti-brief is empty"),
        *[("Not an ORM rewrite", word, "line 10: .*placeholder") for word in ("TODO", "None.", "_n/a_", "...")],
        ("How should orders move off MySQL?", "", "line 2: the question is empty"),
        ("- Dual", "- o2: Dual", "line 5: ids go in order"),
        ("## Cruxes", "```\n## Cruxes", "line 7: this code fence is never closed"),
        ("## Cruxes", "<!-- ## Cruxes", "line 7: this comment is never closed"),
        ("- Change data capture", "| a |\n|---|", "line 7: a table"),
        ("- Change data capture\n", "- More\n" * 20, "line 25: .*limit is 20"),
        pytest.param("How", "x" * 200_000, "limit of 200,000", id="too long"),
        pytest.param("How", "x\n" * 5_000, "5,000 lines", id="too many lines"),
    ],
)
def test_mistakes_name_the_file_line_and_cause(old, new, message):
    with pytest.raises(BadInput, match=rf"^b\.md.*{message}"):
        parse(TEXT.replace(old, new))


@pytest.mark.parametrize("line", ["url: https://ana:{}@a.test/", "ftp://ana:{}@a.test", "repo: https://a:{}@a.test/r"])
def test_a_password_is_refused_and_not_repeated(line):
    with pytest.raises(BadInput, match="holds a password") as refusal:
        parse_evidence([line.format("swordfish")], "Evidence")
    assert "swordfish" not in str(refusal.value)


def test_an_unfinished_brief_offers_every_heading():
    draft = Brief(title="", question="", anti_brief=())
    text = brief_markdown(draft)
    assert {"## Question", "## Options", "## Anti-brief", "## Evidence"} <= set(text.splitlines())
    assert parse_draft(text, "b.md") == draft


def test_ordinary_markdown_is_saved_without_backslashes():
    brief = BRIEF.model_copy(update={"context": "## Risks\n```sh\n# count\n```", "kind": "api", "seats": ("a", "b")})
    assert "\\" not in brief_markdown(brief)
    assert parse(brief_markdown(brief)) == brief


PIECES = ["#", "## ", "Options", "Question", "Optoins", "Kind", ":", "**", "- ", "1. ", "[x] ", "o2: ", "---", "==="]
PIECES += ["```", "~~~", "`", "<!--", "<", "!--", "-->", "\\", " ", "\t", "\xa0", "é", "word", "none", "|", "."]


def typed(*extra):
    return st.lists(st.sampled_from([*PIECES, *extra]), max_size=8).map("".join).map(str.strip)


line = typed().filter(bool)
lines = st.lists(line, max_size=3).map(tuple)
prose = typed("\n", "\n", "\n", "\n\n")


@settings(max_examples=300)
@given(st.builds(Brief, title=line, question=prose, context=prose, options=lines, cruxes=lines, anti_brief=lines))
def test_whatever_is_typed_comes_back(brief):
    assert parse_draft(brief_markdown(brief), "b.md") == brief


def test_every_evidence_line_is_read_and_written_back():
    lines = [
        "diff: v1...main",
        "follow: /docs/*",
        "follow: *_v2*",
        "login: me.json",
        "pages: 200",
        "depth: 0",
        "withhold: a/",
        "doctrine: b.md",
        "audits: d",
    ]
    evidence = parse_evidence(lines, "Evidence")
    assert evidence == Evidence(
        follow=("/docs/*", "*_v2*"),
        diff="v1...main",
        login="me.json",
        pages=200,
        depth=0,
        withheld=("a/",),
        doctrine=("b.md",),
        audits="d",
    )
    assert evidence_lines(evidence) == lines


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["pages: 201"], "from 1 to 200"),
        (["pages: many"], "from 1 to 200"),
        (["depth: 11"], "from 0 to 10"),
        (["diff: --stat"], "not a diff"),
        (["diff: a..b..c"], "not a diff"),
        (["diff: a.."], "not a diff"),
        (["rev: c", "diff: a..b"], "already freezes B"),
    ],
)
def test_evidence_past_its_limits_is_refused(lines, message):
    with pytest.raises(BadInput, match=message):
        parse_evidence(lines, "Evidence")


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("## Sources\n- path: app/", '"path:" has no effect here'),
        ("## Evidence\n- app/\n## Scope\n- **Withhold:** `notes/our plan.md`", '"withhold:" has no effect here'),
        ("- withhold: notes/plan.md (until Friday)", '"withhold:" has no effect here'),
        ("## Context\nwithhold: the plan.", '"withhold:" has no effect here'),
        ("## Evidence\n- withhold: a.md <!-- and b.md -->", "a comment withholds nothing"),
        ("## Evidence\n- withhold:\n  - a.md <!-- and\n  notes/ too -->", "a comment withholds nothing"),
        ("## Evidence\n- repo: . <!-- except notes/plan.md -->", "a comment withholds nothing"),
        ("## Context\nReviewers should not look at notes/plan.md.", "keep a file from the seats"),
        ("## Withhold\n- notes/plan.md", "a heading withholds nothing"),
        ("## Evidence\n- app/\n### Files to withhold\n- notes/plan.md", "a heading withholds nothing"),
        ("## Evidence\n### Withheld\n- notes/plan.md", "a heading withholds nothing"),
        ("## Evidence\n- withhold:\n- notes/plan.md", "is this withheld"),
    ],
)
def test_what_was_meant_as_evidence_or_to_stay_back_is_never_read_as_something_else(ending, cause):
    with pytest.raises(BadInput, match=cause):
        parse_brief(f"## Question\nWhy?\n## Anti-brief\n- Not style\n{ending}", "b.md")


def test_prose_may_still_speak_of_withholding_and_give_an_address():
    ending = "- withhold:\n  - a.md <!-- ours -->\n- app/\n## Withholding tax\nWe withhold the fee, for now.\n- url: http://wiki/"
    brief = parse_brief(TEXT + ending, "b.md")
    assert (brief.evidence.withheld, brief.evidence.paths[-1]) == (("a.md",), "app/")
    assert brief.context.endswith("http://wiki/")


def test_a_question_of_one_sentence_is_its_own_title_whole():
    question = "Should we replace the hand-written option parser with a table-driven one in the next major release?"
    assert parse(LEAST.replace("Ship it?", question)).title == question
