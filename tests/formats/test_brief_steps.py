"""Steps, dark mode and what shows each option, as a brief gives them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from macprobe.engine.brief_draft import to_brief, to_typed
from macprobe.errors import BadInput
from macprobe.formats.brief import brief_markdown, parse_brief
from macprobe.records.brief import Evidence
from macprobe.records.walk import SiteStep, Walk

HEAD = "## Question\nWhich?\n## Options\n- Cards\n- Table\n- List\n## Anti-brief\n- Not speed\n## Evidence\n"
A, B = "http://localhost:3000/a", "http://localhost:3000/b"
CLICK, ESCAPE = SiteStep(action="click", target="Go, then stop"), SiteStep(action="press", value="Escape")


def read(lines):
    brief = parse_brief(HEAD + lines, "b.md")
    assert parse_brief(brief_markdown(brief), "b.md") == to_brief(to_typed(brief)) == brief
    return brief.evidence


@pytest.mark.parametrize(
    "lines",
    [
        f'- url: {A}\n  - click "Go, then stop"\n  - press Escape',
        f"* {A}\n\n\t1. Click on “Go, then stop”.\n\t2. Then press the Esc key.",
        f"url: {A}\n- click 'Go, then stop'\n- press `escape`",
        f'- url: `{A}` click "Go, then stop", then press Escape',
        f'- [The page]({A}) - click "Go, then stop" and press Escape',
        f'- url: {A} then click "Go, then stop" and press Escape',
        f'- url: <{A}>, click "Go, then stop"; press Escape',
        f'- url: {A}\n  - steps: click "Go, then stop", then press Escape',
        f'- url: {A}\n- **Steps:**\n  - click "Go, then stop"\n  - press Escape',
        f'- urls:\n  - {A}\n    - click "Go, then stop"\n    - press Escape',
    ],
)
def test_steps_read_the_same_however_they_are_laid_out(lines):
    assert read(lines) == Evidence(urls=(A,), walks=(Walk(url=A, steps=(CLICK, ESCAPE)),))


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        ('click the "Save" menu item', {"target": "Save", "role": "menuitem"}),
        ('click the Last "kind" link', {"target": "kind", "role": "link", "which": "last"}),
        ("hover over ‘What’s new’", {"target": "What’s new"}),
        ('fill in the "Exclude" field with "a@b.c"', {"target": "Exclude", "value": "a@b.c"}),
        ('fill "Password" with ${SHOP_PASSWORD}', {"target": "Password", "variable": "SHOP_PASSWORD"}),
        ('fill "Price" with "$5"', {"target": "Price", "value": "$5"}),
        ('select "Monthly" from "Plan"', {"target": "Plan", "value": "Monthly"}),
        ('uncheck "Terms"', {"target": "Terms"}),
        ("press Ctrl+K", {"value": "Control+k"}),
        ('press ","', {"value": ","}),
        ("scroll to the bottom", {"value": "bottom"}),
        ('scroll to "bottom"', {"target": "bottom"}),
        ('wait for "Do not show a.md to the seats"', {"target": "Do not show a.md to the seats"}),
    ],
)
def test_each_form(words, fields):
    assert read(f"- url: {A}\n  - {words}").walks[0].steps == (SiteStep(action=words.split()[0], **fields),)


def test_steps_given_once_follow_each_options_own():
    lines = f'- o1: {A}\n- option 2: {B}\n  - press Escape\n- o3: art\\list 2.png\n- steps: click "Go, then stop"\n'
    assert read(lines + "- dark mode") == Evidence(
        urls=(A, B),
        files=("art/list 2.png",),
        shown={"o1": A, "o2": B, "o3": "art/list 2.png"},
        walks=(Walk(url=A, option="o1", steps=(CLICK,)), Walk(url=B, option="o2", steps=(ESCAPE, CLICK))),
        dark=True,
    )


def test_shared_steps_are_written_back_once():
    brief = parse_brief(HEAD + f"- o1: {A}\n- o2: {B}\n- steps:\n  - press Escape\n", "b.md")
    assert brief_markdown(brief).endswith(f"- o1: {A}\n- o2: {B}\n- steps:\n  - press Escape\n")


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("  - click Upgrade", "this is not a step. These forms work: click"),
        ('  - tap "Upgrade"', "this is not a step"),
        ('  - click "Upgrade" twice', "this is not a step"),
        ('  - click "A", then hunter2', "what follows step 1"),
        ("  - press Tab\n  - Escape", "this is not a step"),
        ('  - press "Save"', "this is not a key"),
        ('  - click ""', "names nothing"),
        ('  - fill "Password" with "$PASSWORD"', "is this an environment variable"),
        ('  - [ ] click "A"', "unticked"),
        ('- click "A"', "where is this step taken"),
        (f"- url: {B}\n- steps: press Tab", "where are these steps taken"),
        (f"- url: {B} then " + "press Tab, " * 31, "more than 30 steps"),
        ("- steps:", "names no step"),
        ("- dark: maybe", "dark: yes"),
        (f"- o4: {B}", "there is no option o4"),
        ("- o1: notes.md", "PNG"),
        ("- o1: a.png\n- o1: b.png", "given twice"),
        ("- o1: http://me:hunter2@localhost/", "holds a password"),
        ("- withhold: a.md\n  - o1: a.png", "is this withheld"),
    ],
)
def test_what_is_no_step_is_refused_with_its_line(last, cause):
    text = f"{HEAD}- url: {A}\n{last}"
    with pytest.raises(BadInput, match=f"line {len(text.splitlines())}.*{cause}") as refusal:
        parse_brief(text, "b.md")
    assert "hunter2" not in str(refusal.value)


def test_words_after_a_quoted_url_that_begin_like_a_step_are_never_dropped():
    with pytest.raises(BadInput, match="is not a step"):
        read(f'- url: `{A}` click "Upgrade" to see it')


def test_paths_and_remarks_near_a_url_are_not_steps():
    lines = f"- url: `{A}` shows the bug\n  - app/\n  - depth: 1\n- dark\n- files:\n  - press kit.pdf"
    assert read(lines) == Evidence(urls=(A,), paths=("app/", "dark"), depth=1, files=("press kit.pdf",))


WORDS = st.lists(st.sampled_from([*"\"'`“”\\$,;: a", "<!--", "-->", " then ", A, "withhold: a.md"]), max_size=6)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(WORDS.map("".join).filter(str.strip), WORDS.map("".join))
def test_any_label_and_value_is_written_back_whole(target, value):
    walk = Walk(url=A, steps=(SiteStep(action="fill", target=target, value=value), ESCAPE))
    brief = parse_brief(HEAD, "b.md").model_copy(update={"evidence": Evidence(urls=(A,), walks=(walk,))})
    assert parse_brief(brief_markdown(brief), "b.md") == to_brief(to_typed(brief)) == brief


def test_a_group_under_a_url_keeps_its_lines():
    lines = f'- url: "{A}" (see {B} check it)\n  - withhold: a.md\n    - press kit.pdf'
    assert read(lines) == Evidence(urls=(A,), withheld=("a.md", "press kit.pdf"))
