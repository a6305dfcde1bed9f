"""What a review adds to a dive's JSON. Scripts rely on these names."""

from typing import Any, get_args

from macprobe.records.dive import DiveState
from macprobe.records.fail_on import FailOn, gate_result
from macprobe.records.standing import progress

_OF_A_FINDING = {"dive", "row", "title", "severity", "why", "ran", "ruling"}


def review_outcome(state: DiveState) -> dict[str, Any]:
    results, found = {weight: gate_result(state, weight) for weight in get_args(FailOn)}, progress(state)
    return {
        "fail_on": {
            weight: {"outcome": result.outcome, "exit_status": result.exit_status, "why": result.why}
            for weight, result in results.items()
        },
        "progress": {
            "fixed": [each.model_dump(mode="json", include=_OF_A_FINDING) for each in found.fixed],
            "still": [each._asdict() for each in found.still],
            "new": [each._asdict() for each in found.new],
            "ruled": [each.model_dump(mode="json", include=_OF_A_FINDING) for each in found.ruled],
        },
    }
