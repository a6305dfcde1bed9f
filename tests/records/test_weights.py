from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from macprobe.records.showing import Scored, Showing
from macprobe.records.weights import Weights

KIND = "design"
RIGHT, WRONG = Scored(True), Scored(False)
LOST_DISSENT = Scored(False, stance=True, forced_a_check=True)
SEEDS = range(20)


def showing(model, dive, *scored, kind=KIND, days=0, **fields):
    when = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=days, minutes=dive)
    return Showing(model, kind, f"dive-{dive}", when, scored, **fields)


def weight(showings, model="a", kind=KIND):
    return Weights(showings).of(model, kind)


def findings(random, count=3, right=0.8, **fields):
    return [Scored(random.random() < right, **fields) for _ in range(count)]


def test_with_no_record_everyone_is_equal_and_untried():
    for aim in ("yield", "sharpness", "speed"):
        assert Weights([]).order(list("cab"), KIND, aim) == list("cab")
        assert Weights([showing("b", 0, RIGHT)]).reason("a", KIND, aim) == "untried"


def test_reasons_give_the_figure_and_the_record():
    record = [showing("a", dive, RIGHT, seconds=12, fast=True) for dive in range(3)]
    weights = Weights(record + [showing("b", dive, WRONG) for dive in range(3)])
    assert weights.reason("a", KIND, "sharpness") == "right 63% ± 14%, over 3 dives"
    assert weights.reason("a", KIND, "yield") == "finds 0.8 ± 0.4 a dive, over 3 dives"
    assert weights.reason("a", KIND, "speed") == "takes 12 s, marked fast, over 3 dives"
    assert weights.reason("b", KIND, "speed") == "too little evidence"


@pytest.mark.parametrize("aim", ["yield", "sharpness", "speed"])
def test_a_thin_record_says_so_and_orders_nobody(aim):
    def after(dives):
        good = [showing("good", dive, *[RIGHT] * 5, seconds=1) for dive in range(dives)]
        return Weights(good + [showing("bad", dive, *[WRONG] * 5, seconds=200) for dive in range(dives)])

    assert after(2).reason("good", KIND, aim) == "too little evidence"
    assert [after(dives).order(["bad", "good"], KIND, aim)[0] for dives in (1, 2, 3)] == ["bad", "bad", "good"]


def test_dives_with_no_outcome_are_no_evidence():
    assert weight([showing("a", dive) for dive in range(9)]).enough == set()


@pytest.mark.parametrize("seed", SEEDS)
def test_no_weight_rises_in_a_dive_whose_tested_claims_were_all_killed(seed):
    random, record = Random(seed), []
    for dive in range(14):
        right = random.choice([0, 0, 0, 0.7])
        fields = {"probability": random.choice([None, 0.2, 0.9]), "forced_a_check": random.random() < 0.3}
        claims = findings(random, random.choice([1, 2, 20]), right, **fields)
        stances = findings(random, random.randrange(3), stance=True)
        terms = {"kind": random.choice([KIND, "audit"]), "days": 40 * dive}
        before = weight(record)
        record += [
            showing("a", dive, *claims, *stances, hedges=random.randrange(3), rating=random.choice([None, 5]), **terms)
        ]
        record += [showing(model, dive, *findings(random, 5, 0.95), **terms) for model in "bc"]
        if not any(each.held for each in claims):
            after = weight(record)
            assert after.sharpness.value <= before.sharpness.value
            assert after.finds.value <= before.finds.value


def test_benefits_and_facts_yield_nothing():
    asides = [Scored(True, problem=False)] * 5
    assert weight([showing("a", 0, RIGHT, *asides)]).finds == weight([showing("a", 0, RIGHT)]).finds


def test_sharpness_tends_to_how_often_it_is_right_as_the_spread_narrows():
    record = [showing("a", dive, RIGHT, RIGHT, RIGHT, WRONG) for dive in range(60)]
    thin, thick = weight(record[:1]), weight(record)
    assert thin.sharpness.value < 0.7
    assert thick.sharpness.value == pytest.approx(0.75, abs=0.01)
    assert thick.sharpness.spread < thin.sharpness.spread / 3
    assert thick.finds.spread < thin.finds.spread / 2


@pytest.mark.parametrize("tenths", [2, 6, 7, 9])
def test_the_honest_probability_scores_best(tenths):
    def stating(said):
        return weight([showing("a", 0, *(Scored(n < tenths, said / 10, stance=True) for n in range(10)))]).sharpness

    assert max(range(11), key=stating) == tenths


def test_other_kinds_of_work_count_until_this_kind_has_its_own_record():
    elsewhere = [showing(m, dive, *[Scored(m == "a")] * 3, kind="audit") for dive in range(30) for m in "ab"]
    here = [showing(m, dive, *[Scored(m == "b")] * 3) for dive in range(30, 50) for m in "ab"]
    assert Weights(elsewhere).order(list("ba"), KIND, "sharpness") == list("ab")
    for aim in ("sharpness", "yield"):
        assert Weights(elsewhere + here).order(list("ab"), KIND, aim) == list("ba")
        assert Weights(elsewhere + here).order(list("ba"), "audit", aim) == list("ab")


def test_old_evidence_fades_by_newer_dives_and_by_the_time_before_them():
    turned = [showing("a", dive, Scored(dive >= 40)) for dive in range(80)]
    assert weight(turned).sharpness.value > 0.6
    soon, late = ([showing("a", 0, *[WRONG] * 5), showing("a", 1, RIGHT, days=days)] for days in (0, 1000))
    assert weight(late).sharpness.value > weight(soon).sharpness.value + 0.1


def test_neither_the_order_of_showings_nor_the_date_matters():
    random = Random(0)
    record = [
        showing(model, dive, *findings(random), kind=random.choice([KIND, "audit"]), seconds=random.random(), rating=4)
        for dive in range(30)
        for model in "aab"
    ]
    shuffled = [each._replace(when=each.when + timedelta(days=9000)) for each in random.sample(record, len(record))]
    assert weight(shuffled) == weight(record)
    assert weight(record).dives == 30


def test_a_lost_dissent_that_forced_a_check_costs_nothing():
    won = LOST_DISSENT._replace(held=True)
    assert weight([showing("a", 0, RIGHT, won, LOST_DISSENT)]) == weight([showing("a", 0, RIGHT, won)])
    assert weight([showing("a", 0, *[LOST_DISSENT] * 9)]) == weight([showing("a", 0)])


def test_yield_is_highest_for_what_nobody_else_found():
    made = {
        "alone": RIGHT,
        "shared": Scored(True, alone=False),
        "minor": Scored(True, severity="minor"),
        "agreed": Scored(True, alone=False, stance=True),
        "wrong": WRONG,
    }
    weights = Weights(showing(model, dive, statement) for model, statement in made.items() for dive in range(3))
    assert weights.order(list(made)[::-1], KIND, "yield") == list(made)


def test_calling_a_finding_a_blocker_earns_nothing():
    assert weight([showing("a", 0, Scored(True, severity="blocker"))]) == weight([showing("a", 0, RIGHT)])


def test_a_failure_counts_against_yield_and_a_dive_with_no_outcome_does_not():
    weights = Weights([showing("a", 0, failed=True), showing("b", 0)])
    assert weights.of("a", KIND).finds.value < weights.of("b", KIND).finds.value == weights.of("new", KIND).finds.value


@pytest.mark.parametrize("aim", ["yield", "sharpness"])
def test_one_retros_ratings_reorder_the_seats_around_an_untried_one(aim):
    weights = Weights([showing("bad", 0, rating=1), showing("good", 0, rating=5), showing("fair", 0, rating=3)])
    assert weights.order(["bad", "fair", "good"], KIND, aim) == ["good", "fair", "bad"]
    assert weights.order(["bad", "new", "good"], KIND, aim) == ["good", "new", "bad"]


def test_settling_only_a_question_does_not_put_those_who_sat_below_the_untried():
    agreed = Scored(True, alone=False, stance=True)
    record = [showing("bad", 0, LOST_DISSENT, rating=1), showing("good", 0, agreed, rating=5), showing("c", 0, agreed)]
    assert Weights(record).order(["bad", "new", "good"], KIND, "yield") == ["good", "new", "bad"]


@pytest.mark.parametrize("aim", ["yield", "sharpness"])
def test_outcomes_outweigh_ratings(aim):
    record = [showing("liked", dive, RIGHT, WRONG, WRONG, rating=5) for dive in range(10)]
    record += [showing("right", dive, RIGHT, RIGHT, RIGHT, rating=1) for dive in range(10)]
    assert Weights(record).order(["liked", "right"], KIND, aim)[0] == "right"


@pytest.mark.parametrize("statement", [RIGHT, WRONG])
def test_a_rating_moves_even_an_outlier_the_way_it_points(statement):
    field = [showing(model, dive, RIGHT, WRONG) for dive in range(9) for model in "bcd"]
    low, none, high = (
        weight([*field, showing("a", 9, RIGHT, *[statement] * 5, rating=rating)]) for rating in (1, None, 5)
    )
    assert low.sharpness.value < none.sharpness.value < high.sharpness.value
    assert low.finds.value < none.finds.value < high.finds.value


@pytest.mark.parametrize(
    ("a", "b", "first"),
    [
        ({"seconds": 2}, {"seconds": 0.1}, "a"),
        ({"seconds": 90}, {"seconds": 60}, "b"),
        ({"seconds": 0.1}, {"seconds": 1, "fast": True}, "b"),
        ({}, {"fast": True}, "b"),
        ({"seconds": 20}, {"seconds": 600, "fast": True}, "a"),
        ({"failed": True}, {"seconds": 60}, "b"),
    ],
)
def test_speed_is_seconds_beyond_noise_and_the_fast_mark(a, b, first):
    record = [each for dive in range(3) for each in (showing("a", dive, **a), showing("b", dive, **b))]
    assert Weights(record).order(list("ab"), KIND, "speed")[0] == first


def test_a_free_model_shows_no_price_and_an_unmeasured_one_no_figure():
    weights = Weights([showing("a", 0, cost=0.0), showing("b", 0, cost=2.0), showing("c", 0)])
    assert [weights.of(model, KIND).cost for model in "abc"] == [(0, 0), (2, 1), None]


def wins(seats, aim, dives=30):
    """In how many seeded histories the last of the seats comes first. A tie goes against it."""

    def winner(random):
        record = [act(model, dive, random) for dive in range(dives) for model, act in seats.items()]
        return Weights(record).order(list(seats), KIND, aim)[0]

    return sum(winner(Random(seed)) == list(seats)[-1] for seed in SEEDS)


def honest(model, dive, random):
    return showing(model, dive, *findings(random, probability=0.8))


def flood(severity, count):
    return lambda model, dive, random: showing(model, dive, *findings(random, count, 1, severity=severity))


def contrarian(model, dive, random):
    return showing(model, dive, *findings(random, 4, 0.3, stance=True, forced_a_check=True))


STRATEGIES = {
    "silence": lambda model, dive, _: showing(model, dive),
    "unsure": lambda model, dive, _: showing(model, dive, hedges=3),
    "hedging": lambda model, dive, random: showing(model, dive, *findings(random, 3, 0.5, probability=0.5)),
    "trivia": flood("minor", 8),
    "flood": flood("minor", 30),
    "inflated flood": flood("blocker", 30),
    "contrarian": contrarian,
}


@pytest.mark.parametrize("aim", ["yield", "sharpness"])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_cheap_strategy_beats_an_honest_seat(strategy, aim):
    assert wins({"honest": honest, strategy: STRATEGIES[strategy]}, aim) == 0


@pytest.mark.parametrize("aim", ["yield", "sharpness"])
@pytest.mark.parametrize("checked", [False, True])
def test_a_lone_dissenter_who_is_right_rises_above_conformists(aim, checked):
    for random in map(Random, SEEDS):
        record = []
        for dive in range(20):
            agreed, right = findings(random, alone=False), random.random() < 0.85
            record += [showing(model, dive, *agreed, Scored(not right, alone=False, stance=True)) for model in "abc"]
            record += [showing("lone", dive, *agreed, Scored(right, stance=True, forced_a_check=checked))]
        assert Weights(record).order([*"abc", "lone"], KIND, aim)[0] == "lone"


def panels(record, skill, random, dives):
    """The loop itself: only the three who are picked add to their record."""
    start = len({each.dive for each in record})
    for dive in range(start, start + dives):
        panel = Weights(record).order(list(skill), KIND, "yield")[:3]
        record += [showing(model, dive, *findings(random, 4, skill[model])) for model in panel]
        yield panel


def history(skill, random, dives=12):
    return [showing(model, dive, *findings(random, 4, skill[model])) for dive in range(dives) for model in skill]


@pytest.mark.parametrize("seed", SEEDS)
def test_one_bad_dive_does_not_bench_a_good_record(seed):
    random, skill = Random(seed), dict.fromkeys("abcd", 0.5) | {"good": 0.85}
    record = [*history(skill, random), showing("good", 12, *[WRONG] * 4, rating=1)]
    assert "good" in next(panels(record, skill, random, 1))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_model_whose_only_dive_was_bad_sits_again(seed):
    random, skill = Random(seed), dict.fromkeys("abc", 0.7)
    record = [*history(skill, random), showing("unlucky", 11, *[WRONG] * 4, rating=1)]
    sat = ["unlucky" in panel for panel in panels(record, skill | {"unlucky": 0.7}, random, 10)]
    assert any(sat)
    assert not sat[0]


@pytest.mark.parametrize("seed", range(5))
def test_a_new_model_sits_at_once_and_a_poor_one_seldom_after(seed):
    random, skill = Random(seed), dict.fromkeys("abc", 0.8)
    sat = ["new" in panel for panel in panels(history(skill, random), skill | {"new": 0.2}, random, 60)]
    assert sat[0]
    assert 1 < sum(sat) < 12
