import pytest

from macprobe.errors import BadInput
from macprobe.formats.doctrine import tenets_in


def test_items_rows_and_paragraphs_are_tenets_and_headings_and_code_are_not():
    document = (
        "Rules\n=====\n\n- Never log cards\n---\n\n| Rule | Why |\n|---|---|\n| No floats | cents |\n\n"
        "```\nexample()\n```\n\nWe ship\non Tuesdays.\n"
    )
    assert tenets_in(document, "rules.md") == ["Never log cards", "No floats | cents", "We ship on Tuesdays."]


RULES = "# Rules\n\nWe hold that:\n\n- Never log cards\n- Money is `int`\n"


@pytest.mark.parametrize(
    "document",
    [
        *(RULES.replace("- ", bullet) for bullet in ("* ", "1. ", "• ", "•\t", "-\xa0", "- [x] ", "    - ", "> - ")),
        "\ufeff---\r\nowner: Ana\r\n---\r\n" + RULES.replace("\n", "\r\n"),
        RULES.replace("\n", "\r"),
        RULES.replace("- Never log cards", "\x1b[32m- Never log cards\x1b[0m"),
        RULES.replace("# Rules", "Rules\n~~~~~"),
        RULES.replace("cards\n- ", "<!-- ever -->\n  cards\n  - "),
        RULES + "\n<!--\n- A dropped rule\n\n- Another\n-->\n````md\n```\n- An example\n```\n````\n",
        RULES.replace("- Never", "<details>\n\n- Never") + "\n</details>\n",
        "Rule | Why\n--- | ---\nNever log cards |\nMoney is `int` |\n",
    ],
)
def test_every_spelling_gives_the_same_tenets(document):
    assert tenets_in(document, "rules.md") == ["Never log cards", "Money is `int`"]


def test_no_rule_is_taken_for_a_heading_or_for_code():
    document = "#1 rule: no floats\n\nWe ship on Tuesdays.\n---\n\n    Cards are never logged.\n"
    assert tenets_in(document, "rules.md") == ["#1 rule: no floats", "We ship on Tuesdays.", "Cards are never logged."]


def test_rules_are_not_lost_in_a_fence_that_never_ends():
    with pytest.raises(BadInput, match=r"rules\.md, line 2: this code fence is never closed"):
        tenets_in("- One\n```\n- Two\n", "rules.md")
