"""SARIF: real lines, lasting fingerprints and suppressions. Set SARIF_SCHEMA to the 2.1.0 schema's file to validate."""

import json
import os
from pathlib import Path

import jsonschema
import pytest

from tests.support.shop import claim, files, packet

NAME, TWICE = "pay #1/remboursé.py", "    pay(); pay()"


def exported(shop):
    assert shop.then("export sarif", "--to", "out.sarif").status == 0
    log = json.loads((shop.root / "out.sarif").read_text())
    assert log.keys() == {"$schema", "version", "runs", "properties"}  # the schema allows no checksum beside them
    if schema := os.environ.get("SARIF_SCHEMA"):
        jsonschema.validate(log, json.loads(Path(schema).read_text()), format_checker=jsonschema.FormatChecker())
    return log["runs"][0]["results"]


def place(result):
    where = result["locations"][0]["physicalLocation"]
    return where["artifactLocation"]["uri"], where.get("region", {}).get("startLine")


def review(shop, padding, *claims):
    shop.commit({NAME: "\n" * padding + f"def refund():\n{TWICE}\n"})
    shop.provider.script("a", files(packet("o2", *claims)))
    assert shop.run("review", "main..").status == 0
    return exported(shop)


def twice(words, source=NAME):
    return claim(words, {"source": source, "lines": [1, 1], "quote": TWICE}, kind="problem", severity="blocker")


@pytest.fixture
def branch(shop):
    shop.seat("a")
    shop.git("switch", "-qc", "refunds")
    return shop


def test_problems_stand_on_their_real_lines_until_they_are_ruled_false(branch):
    others = claim("No tests.", kind="problem", severity="major"), claim("It is short.", kind="benefit")
    cited, uncited = review(branch, 3, twice("Pays twice, @ann, see [this](x).", f"diff:{NAME}"), *others)
    assert (cited["level"], place(cited), cited["suppressions"]) == ("error", ("pay%20%231/rembours%C3%A9.py", 5), [])
    assert "@ann" not in cited["message"]["text"] and r"\[this\]" in cited["message"]["text"]
    assert (uncited["level"], place(uncited)) == ("warning", (place(cited)[0], None))

    assert branch.then("map rule", cited["properties"]["row"], "--side", "false", "--why", "Idempotent").status == 0
    standing, ruled = exported(branch)
    assert (standing["suppressions"], ruled["ruleId"]) == ([], cited["ruleId"])
    assert "Idempotent" in ruled["suppressions"][0]["justification"]


def test_a_fingerprint_outlasts_moved_lines_new_words_and_silence(branch):
    (first,) = review(branch, 0, twice("A refund pays twice."))
    (moved,) = review(branch, 7, twice("The customer gets double."))
    (unraised,) = review(branch, 9)
    assert [place(each)[1] for each in (first, moved, unraised)] == [2, 9, None]
    assert first["partialFingerprints"] == moved["partialFingerprints"] == unraised["partialFingerprints"]
