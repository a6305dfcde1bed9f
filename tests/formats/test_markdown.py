import pytest

from macprobe.errors import BadInput
from macprobe.formats.markdown import inline_tokens, read_markdown, walk

TEXT = """\
---
author: Ana
---
## Risks
<details>
2. no list
- one
  more
  1. two

<!-- a

b -->
| a | b |
|---|---|
| c |   |

```sh
# count
```
[ref]: http://a.test/
"""


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n"), TEXT.replace("\n", "\r")])
def test_blocks_know_their_text_and_lines(text):
    assert [(b.kind, b.first, b.last, b.text) for b in walk(read_markdown(text, "a.md")) if b.text] == [
        ("front_matter", 1, 3, "author: Ana"),
        ("heading", 4, 4, "Risks"),
        ("paragraph", 5, 6, "<details>\n2. no list"),
        ("paragraph", 7, 8, "one\nmore"),
        ("paragraph", 9, 9, "two"),
        ("comment", 11, 13, "<!-- a\n\nb -->"),
        ("cell", 14, 14, "a"),
        ("cell", 14, 14, "b"),
        ("cell", 16, 16, "c"),
        ("code", 18, 20, "# count"),
        ("paragraph", 21, 21, "[ref]: http://a.test/"),
    ]


@pytest.mark.parametrize("mark", ["> ", "- "])
def test_deep_nesting_is_refused_and_not_dropped(mark):
    assert list(walk(read_markdown(mark * 15 + "word", "a.md")))[-1].text == "word"
    with pytest.raises(BadInput, match=r"a\.md, line 2: .*too deep"):
        read_markdown("\n" + mark * 5_000 + "word", "a.md")


def test_inline_code_and_comments_are_told_from_words():
    assert [token.type for token in inline_tokens("a `b`<!-- c -->")] == ["text", "code_inline", "html_inline"]


@pytest.mark.parametrize("text", ["```", "```\n", "~~~\na", "```\na\n\n", "````\n```\n", "- ```\n  a\nb"])
def test_a_fence_knows_that_it_has_no_end(text):
    assert any(block.unclosed for block in walk(read_markdown(text, "a.md")))


@pytest.mark.parametrize("text", ["```\n```", "```\n\n```\n", "~~~\n```\n~~~", "> ```\n> a\n> ```", "Type ``` first."])
def test_a_closed_fence_is_not_taken_for_an_open_one(text):
    assert not any(block.unclosed for block in walk(read_markdown(text, "a.md")))
