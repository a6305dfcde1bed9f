import json

import pytest
from click.testing import CliRunner

from benchmarks.alignment import Case, Place, main, sampled, score
from tests.support.provider import Say

FLOOD = "The retry loop floods the payment service"
INDEX = "Queries on orders scan the whole table"
ON_CALL = "Nobody is on call at weekends"


def case(*claims):
    keys = ("seat", "text", "stance", "group")
    return {"id": "one", "question": "Ship it?", "claims": [dict(zip(keys, claim, strict=True)) for claim in claims]}


@pytest.fixture
def measure(tmp_path):
    def measure(case, *options):
        cases, rows = tmp_path / "cases.jsonl", tmp_path / "rows.jsonl"
        cases.write_text(json.dumps(case) + "\n")
        result = CliRunner().invoke(main, [str(cases), "--json", "--rows", str(rows), *options], catch_exceptions=False)
        return json.loads(result.stdout), json.loads(rows.read_text())["claims"]

    return measure


def test_scores_count_labelled_pairs_from_different_seats():
    labels = [
        ("a", "for", 1),
        ("b", "for", 1),
        ("b", "against", 2),
        ("c", "for", 1),
        ("d", "for", 1),
        ("e", None, None),
    ]
    agreed = Place("r1", "for", "agree")
    places = [agreed, agreed, agreed, Place("r1", "against", "agree"), Place(), agreed]
    cases = [Case(**case(*((seat, "words", stance, group) for seat, stance, group in labels)))]
    figures = score(cases, [places])
    assert (figures["precision"], figures["recall"], figures["f1"]) == (0.5, 0.1667, 0.25)
    assert (figures["false_agreements"], figures["false_agreements_in_agree"], figures["claims_lost"]) == (1, 1, 1)


@pytest.mark.real_model
def test_rows_come_in_input_order_whatever_the_labels_and_seat_names(measure):
    claims = [("a/b", FLOOD, None, 1), ("A", INDEX, None, 1), ("a/b", ON_CALL, None, 2), ("a", FLOOD, None, 2)]
    figures, rows = measure(case(*claims))
    assert rows[0] == rows[3] and len({row["row"] for row in rows}) == 3
    assert (figures["joined_pairs"], figures["precision"], figures["claims_lost"]) == (1, 0, 0)


@pytest.mark.real_model
@pytest.mark.parametrize(("options", "false"), [((), 0), (("--withhold-stances",), 1)])
def test_stances_reach_drafting_unless_withheld(measure, options, false):
    figures, _ = measure(case(("a", FLOOD, "for", 1), ("b", FLOOD, "against", 2)), *options)
    assert (figures["false_agreements"], figures["false_agreements_in_agree"]) == (false, 0)


@pytest.mark.real_model
def test_a_configured_clerk_confirms_a_pair(measure, provider, tmp_path):
    config = tmp_path / "clerk.toml"
    seat = f'[[seat]]\nname = "clerk"\nmodel = "openai/clerk"\napi_base = "{provider.url}/v1"\n'
    config.write_text(f"budget = 50\n{seat}")
    provider.script("clerk", Say('{"groups": [{"members": ["s1", "s2"]}]}'))
    _, rows = measure(case(("a", FLOOD, None, 1), ("b", FLOOD, None, 1)), "--config", str(config))
    assert [row["bucket"] for row in rows] == ["agree", "agree"]


def test_a_sample_follows_its_seed_and_seats_a_panel():
    cases = [Case(**case(*((seat, "words", None, 1) for seat in "abcdeab")) | {"id": n}) for n in range(30)]
    few = sampled(cases, 5, 3, seed=1)
    assert few == sampled(cases, 9, 3, seed=1)[:5] != sampled(cases, 5, 3, seed=2)
    assert {len({claim.seat for claim in each.claims}) for each in few} == {3}
    assert sampled(cases, None, None, seed=1) == cases


def test_a_bad_line_is_named(tmp_path):
    (tmp_path / "cases.jsonl").write_text('\n{"id": 1}\n')
    result = CliRunner().invoke(main, [str(tmp_path / "cases.jsonl")])
    assert result.exit_code == 2 and "cases.jsonl:2: " in result.stderr
