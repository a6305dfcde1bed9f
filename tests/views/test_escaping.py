import random
import re

import pytest
from markdown_it import MarkdownIt

from macprobe.records.text import one_line
from macprobe.views.markdown.escaping import Exact, as_text

PIECES = [
    *("`", "`", "``", "```", "````", "\\", "\\`", " ", " ", "\n", "\n\n", "word", "x", "|", "*", "**", "_", "__", "~~"),
    *("[a](b)", "![a](b)", "[", "]", "](b)", "[a]: b", "<img src=x>", "<b>", "<", ">", "<!--", "<a@b.co>", "&lt;", "!"),
    *("# ", "> ", "- ", "---", "=", "1. ", "2027) ", "@octocat", "#12", "GH-3", "http://a.co/", "www.a.co", "(", ")"),
]
TRICKS = ["http://a.co/*b http://a.co/*c*", "http://a.co/x!http://a.co/*---*)", "http://a.co/`<b>`", "__init__"]
PLACES = ["{}", "### r1: {}", "- **a** (for): {}\n- b", "> {}", "{} and {}", "({}), `ours`"]
PARSER = MarkdownIt("gfm-like")


def texts(count=400):
    chance = random.Random(7)
    return TRICKS + ["".join(chance.choices(PIECES, k=chance.randint(1, 12))) + "z" for _ in range(count)]


def shape(markdown):
    """Everything but text, code, and the links that a bare web address makes of itself."""
    tokens = [each for token in PARSER.parse(markdown) for each in (token, *(token.children or ()))]
    return [each.type for each in tokens if each.type not in ("text", "code_inline") and each.markup != "linkify"]


def inline(markdown, kind):
    return [each.content for each in PARSER.parseInline(markdown)[0].children if each.type == kind]


@pytest.mark.parametrize("for_issue", [False, True])
@pytest.mark.parametrize("place", PLACES)
def test_words_add_no_markup_but_code_spans(place, for_issue):
    harmless = shape(place.replace("{}", "word"))
    for text in texts():
        assert shape(place.replace("{}", as_text(text, for_issue=for_issue))) == harmless, text


def test_words_stay_in_their_cell_and_lose_nothing():
    parser = MarkdownIt("gfm-like", {"linkify": False})
    for text in texts():
        tokens = parser.parse(f"| a | b |\n|---|---|\n| {as_text(Exact(text))} | last |")
        cells = [[(each.type, each.content) for each in token.children] for token in tokens if token.children]
        assert cells[2:] == [[("text", one_line(text))], [("text", "last")]]


def test_only_the_backticks_of_a_span_are_lost():
    parser = MarkdownIt()
    for text in texts():
        shown = "".join(each.content for each in parser.parseInline(as_text(text))[0].children)
        assert re.sub(r"[`\s]", "", shown) == re.sub(r"[`\s]", "", text)


def test_an_issue_mentions_nobody_and_links_nowhere():
    for text in texts(1500):
        written = as_text(text, for_issue=True)
        assert not re.search(r"@\w|#\d|\bGH-\d|://", " ".join(inline(written, "text"))), text
        assert "<a " not in MarkdownIt().render(written)


@pytest.mark.parametrize("for_issue", [False, True])
@pytest.mark.parametrize("span", ["`rows[0] | <b>`", "`@cache`", "``a ` b``", "`C:\\`", "`__init__`"])
def test_a_code_span_is_written_as_the_model_wrote_it(span, for_issue):
    assert as_text(f"See {span}, not *this*.", for_issue=for_issue) == rf"See {span}, not \*this\*."
