import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from macprobe.method.gate.likeness import likeness
from macprobe.records.packet import Citation
from macprobe.records.sealed import CheckedCitation, Statement

RETRIES = "The retry loop never backs off, so it floods the payment service"
RETRIES_AGAIN = "Retries flood the payment service because the loop has no backoff"
INDEX = "Queries on orders scan the whole table for want of an index"
INDEX_AGAIN = "An index is missing, so each orders query scans the table"


def said(seat, text, kind="claim", **fields):
    return Statement(id=f"{seat}.{text}", seat=seat, kind=kind, text=text, **fields)


def citing(first, last, status="found", source="pay.py"):
    cited = Citation(source=source, lines=(first, last))
    return (CheckedCitation(cited=cited, status=status, at=(first, last)),)


def at_cosine(cosine):
    return np.array([[1, 0], [cosine, (1 - cosine**2) ** 0.5]], np.float32)


def grouped(statements, vectors=None):
    return {frozenset(each.text for each in group) for group in likeness(statements, vectors).groups if len(group) > 1}


def test_wording_alone_finds_paraphrases():
    statements = [said("a", RETRIES), said("a", INDEX), said("b", RETRIES_AGAIN), said("b", INDEX_AGAIN)]
    assert grouped([*statements, said("c", "Nobody is on call at weekends")]) == {
        frozenset({RETRIES, RETRIES_AGAIN}),
        frozenset({INDEX, INDEX_AGAIN}),
    }


def test_meaning_finds_paraphrases_that_share_no_word():
    statements = [said("a", "Too costly"), said("b", "High price")]
    assert grouped(statements, at_cosine(0.8))
    assert not grouped(statements, at_cosine(0.2))


def test_chinese_goes_by_wording_since_the_encoder_cannot_tell_it_apart():
    texts = ["重试循环没有退避会压垮支付服务", "支付服务会被没有退避的重试循环压垮", "周末无人值班"]
    statements = [said(seat, text) for seat, text in zip("abc", texts, strict=True)]
    assert grouped(statements, np.ones((3, 1), np.float32)) == {frozenset(texts[:2])}


@pytest.mark.parametrize(
    ("other", "asked"),
    [(said("b", RETRIES, leans="against"), 1), (said("", RETRIES), 1), (said("b", RETRIES, kind="unknown"), 0)],
)
def test_equal_words_stay_apart_across_leanings_cruxes_and_kinds(other, asked):
    found = likeness([said("a", RETRIES, leans="for"), other], None)
    assert (len(found.groups), len(found.candidates)) == (2, asked)


@pytest.mark.parametrize(
    ("citations", "cosine", "joined"),
    [
        (citing(12, 30), 0.36, True),
        (citing(12, 30), 0.2, False),
        (citing(12, 30, "not_found"), 0.36, False),
        (citing(13, 30), 0.36, False),
        (citing(12, 30, source="other.py"), 0.36, False),
    ],
)
def test_the_same_located_lines_tip_a_near_miss_and_nothing_else(citations, cosine, joined):
    statements = [said("a", "Too costly", citations=citing(10, 12)), said("b", "High price", citations=citations)]
    assert bool(grouped(statements, at_cosine(cosine))) == joined


def test_the_most_central_statement_leads_its_group():
    texts = ["alpha bravo charlie", "alpha bravo charlie delta echo", "charlie delta echo"]
    [group] = likeness([said(seat, text) for seat, text in zip("abc", texts, strict=True)], None).groups
    assert group[0].text == texts[1]


@pytest.mark.parametrize("vocabulary", [1, 30, 3_000])
def test_the_clerk_is_asked_a_bounded_number_of_pairs_per_claim(vocabulary):
    dice = random.Random(0)
    words = [dice.randbytes(4).hex() for _ in range(vocabulary)]
    statements = [
        Statement(id=str(n), seat=str(n % 8), kind="claim", text=" ".join(dice.choices(words, k=8))) for n in range(400)
    ]
    assert len(likeness(statements, None).candidates) <= 11 * len(statements)


TEXTS = st.sampled_from([RETRIES, RETRIES_AGAIN, INDEX, INDEX_AGAIN, "?", "重试" * 10_000]) | st.text(max_size=8)
LEANS = st.sampled_from(["for", "against", "neutral"])
SAYINGS = st.lists(st.tuples(st.integers(0, 3), TEXTS, LEANS, st.sampled_from(["claim", "unknown"])), max_size=14)


def statements_of(sayings, seats):
    statements = [
        Statement(id=f"{seats[seat]}.{number}", seat=seats[seat], text=text, leans=leans, kind=kind)
        for number, (seat, text, leans, kind) in enumerate(sayings)
    ]
    return sorted(statements, key=lambda statement: (statement.text, statement.id))


@given(SAYINGS)
def test_any_statements_are_each_placed_once_and_every_shared_row_is_asked_about(sayings):
    statements = statements_of(sayings, ["a", "b", "c", ""])
    found = likeness(statements, None)
    asked = {frozenset((one.id, other.id)) for one, other in found.candidates}
    assert sorted(each.id for group in found.groups for each in group) == sorted(each.id for each in statements)
    assert len(asked) == len(found.candidates)
    assert all(one.seat != other.seat and one.kind == other.kind for one, other in found.candidates)
    for one, other in (pair for group in found.groups for pair in combinations(group, 2)):
        assert one.seat and other.seat and one.kind == other.kind
        assert {one.leans, other.leans} != {"for", "against"}
        assert one.seat == other.seat or {one.id, other.id} in asked


@given(SAYINGS)
def test_the_names_of_the_seats_change_nothing(sayings):
    def outcome(seats):
        found = likeness(statements_of(sayings, seats), None)
        return [[(each.text, each.leans) for each in together] for together in (*found.groups, *found.candidates)]

    assert outcome("abcd") == outcome("zyxw")
