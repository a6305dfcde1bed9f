"""The JSON that scripts/action reads and writes. Each verb exits with 1 if there is nothing to use."""

import json
import sys
from pathlib import Path


def names(review: Path) -> None:
    """Print a review's id and the commit that it is of."""
    shown = json.loads(review.read_bytes() or "{}")
    if not shown.get("freeze"):
        sys.exit(1)
    print(shown["dive"], shown["freeze"]["sha"])


def sarif(to: Path) -> None:
    """GitHub opens an alert even for a suppressed result, and closes those that an incomplete review lacks."""
    log = json.load(sys.stdin)
    (run,) = log["runs"]
    if not run["invocations"][0]["executionSuccessful"]:
        sys.exit(1)
    run["results"] = [result for result in run["results"] if not result["suppressions"]]
    to.write_text(json.dumps(log), encoding="utf-8")


if __name__ == "__main__":
    {"names": names, "sarif": sarif}[sys.argv[1]](Path(sys.argv[2]))
