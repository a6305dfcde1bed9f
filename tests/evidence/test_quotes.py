import pytest

from macprobe.evidence.quotes import occurrences

LINES = [
    "def charge(card, key):",
    "    # the key is not a secret",
    "    n = 1",
    "    return gateway.post(card, retries=3)",
    "退款不可撤销。",
    *["pass"] * 200,
    "def refund(order_id):",
]


@pytest.mark.parametrize(
    ("quote", "span"),
    [
        ("def charge(...)", (1, 1)),
        ("def charge ... retries=3", (1, 4)),
        ("def charge(card, key):\n    [...]\n    return gateway.post(…", (1, 4)),
        ("`retries=3`", (4, 4)),
        ("3|     n = 1\n4|     return gateway", (3, 4)),
        ("n = 1", (3, 3)),
        ("secret", (2, 2)),
        ("不可撤销", (5, 5)),
    ],
)
def test_a_real_quotation_is_found(quote, span):
    assert occurrences(quote, LINES) == [span]


@pytest.mark.parametrize(
    "quote",
    [
        *("k...e...y", "k…e…y", "e", "the", "...", ")", "(...)", "arge", "the ... is ... not", "card ... card"),
        *("def charge(card ... a ... t", "retries=3 ... def charge", "def charge(card, key) ... def refund(order_id)"),
        "def charge(card ... retries=5",
    ],
)
def test_scraps_and_pieces_out_of_order_or_far_apart_are_not(quote):
    assert occurrences(quote, LINES) == []
