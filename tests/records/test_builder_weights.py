from macprobe.records.build import Built
from macprobe.records.map.appendix import Audit
from macprobe.records.weights.building import BuilderWeights

UPHELD = Audit(seat="b", independent=True, upheld=True, reasoning="So.")


def builds(model, *outcomes, seconds=60, audit=UPHELD):
    same = {"id": "b", "item": "w-1", "builder": model, "model": model, "base": "0" * 40, "attempts": 1}
    return [Built(**same, outcome=outcome, seconds=seconds, audit=audit) for outcome in outcomes]


def test_passing_comes_before_speed_and_the_untried_before_those_that_fail():
    weights = BuilderWeights(
        builds("slow", *["passed"] * 4, seconds=300)
        + builds("quick", *["passed"] * 4)
        + builds("hasty", "failed", "rejected", "no_change", "passed", seconds=5)
    )
    assert weights.order(["hasty", "new", "slow", "quick"]) == ["quick", "slow", "new", "hasty"]
    assert weights.reason("hasty") == "passed 1 of 4 builds, taking 5 s each"


def test_a_thin_record_or_one_that_nothing_judged_moves_nobody():
    weights = BuilderWeights(builds("a", "failed", "failed") + builds("c", *["unchecked"] * 5, audit=None))
    assert weights.order(["a", "b", "c"]) == ["a", "b", "c"]
    assert weights.reason("c") == "untried as a builder"
