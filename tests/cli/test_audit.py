import re

import pytest

from tests.support.clerk import clerk
from tests.support.console import console
from tests.support.provider import Call
from tests.support.shop import BRIEF, IN_SETTLE, claim, files, packet

DOCTRINE = """\
# How we work

Rules:
- Every write to orders goes through the OrderRepo class.
- Prices are kept in whole cents,
  never floats.
* The README names the shop.
"""
BYPASS = "The nightly job writes to orders without the OrderRepo class."


def overlaying_clerk(request):
    if "submit_groups" in request.tools:
        return clerk()(request)
    label = {text: key for key, text in re.findall(r"^([tf]\d+): (.*)$", request.text, re.MULTILINE)}
    bearings = [
        {
            "tenet": label["Every write to orders goes through the OrderRepo class."],
            "broken_by": [label[BYPASS], "f99"],
        },
        {"tenet": label["The README names the shop."], "kept_by": [label["The README has a title."]]},
    ]
    return Call("submit_overlay", {"bearings": bearings})


@pytest.fixture
def shipped(shop, provider):
    """A finished dive whose plan, proposal and doctrine were all committed."""
    shop.commit({"docs/rfc.md": "We will tail the binlog with Debezium.\n", "docs/doctrine.md": DOCTRINE})
    shop.dive(brief=f"{BRIEF}- file: docs/rfc.md\n")
    shop.then("map rule", "decision", "--side", "o2", "--why", "Marmalade is the reason.")
    shop.then("resume", "--until", "plan")
    shop.write({"docs/ship.md": (shop.folder / "plan.md").read_text(), "docs/copy.md": DOCTRINE})
    shop.git("add", ".")
    shop.git("commit", "-qm", "Ship")
    provider.requests.clear()
    looking = [Call("search_evidence", {"text": words}) for words in ("Marmalade", "cents", "Debezium", "MySQL")]
    provider.script("a", *looking, files(packet("o2", claim(BYPASS, IN_SETTLE, kind="problem"))))
    provider.script("b", files(packet("o2", claim("Exports time out on large shops.", kind="problem"))))
    provider.script("c", files(packet("o1", claim("The README has a title.", kind="fact"))))
    return shop


def test_no_seat_sees_the_plan_the_earlier_dive_or_the_doctrine_and_the_gate_does(shipped, provider):
    shipped.seat("abcd", clerk='"d"')
    provider.script("d", overlaying_clerk)
    result = shipped.then("audit", "--doctrine", "docs/doctrine.md")

    assert result.json["freeze"]["sha"] == shipped.git("rev-parse", "HEAD")
    assert "doctrine not overlaid" in result.json["caveats"]
    for words in ("is the reason", "whole cents", "tail the binlog", "off MySQL", "Change data capture", "to Postgres"):
        assert words not in shipped.sent

    audit = shipped.then("overlay").json["audit"]
    assert [tenet["standing"] for tenet in audit["tenets"]] == ["unseen", "broken", "unseen", "kept"]
    assert "Change data capture" in audit["tenets"][0]["text"]
    assert audit["tenets"][2]["text"] == "Prices are kept in whole cents, never floats."
    plan = shipped.then("resume", "--until", "plan").json["plan"]
    assert {item["title"] for item in plan["work"]} == {
        "Honour: Every write to orders goes through the OrderRepo class",
        "Fix: Exports time out on large shops",
    }
    assert audit["deltas"][0] == f"Fix: {BYPASS} (It breaks: Every write to orders goes through the OrderRepo class.)"


def test_an_audit_that_finds_nothing_says_stop(shipped, provider):
    for seat in "abc":
        provider.script(seat, files(packet("o1", claim("It works.", kind="fact"))))
    result = shipped.then("audit", "--until", "plan")
    assert (result.status, result.json["plan"]["decision"], result.json["plan"]["work"]) == (0, "Stop", [])


async def test_without_a_clerk_the_integrator_marks_the_tenets(shipped):
    async with console(shipped, (80, 24)) as user:
        await user.press("a")
        await user.type("docs/doctrine.md", "enter")
        await user.sees("Keep what else")
        await user.press("enter")
        await user.sees("See who sits")
        await user.press("enter")
        await user.sees("Launch 3 seats")
        await user.press("enter")
        await user.sees("Overlay the doctrine")
        await user.press("D")
        await user.sees("UNCONFIRMED Every write", "NEW")
        await user.click("Every write")
        await user.press("b")
        await user.sees("Which finding breaks it?")
        await user.press("enter")
        await user.type("Plainly.", "enter")
        await user.sees("BROKEN      Every write", "2 deltas")


def test_an_audit_of_a_diff_looks_at_the_repository_and_not_at_its_plan(shop):
    shop.commit({"docs/rfc.md": "We will tail the binlog.\n", "README.md": "# Changed\n"})
    shop.dive(brief=BRIEF.partition("- repo")[0] + "- diff: HEAD~1..HEAD\n- file: docs/rfc.md\n")
    freeze = shop.then("audit", "--until", "freeze").json["freeze"]
    assert (freeze["sha"], "docs/rfc.md" in str(freeze["omitted"])) == (shop.git("rev-parse", "HEAD"), True)


def test_an_audit_of_a_bare_address_says_how_to_ask_about_a_site(shop, provider):
    refused = shop.run("audit", provider.url)
    assert (refused.status, "macprobe quick" in refused.stderr, provider.requests) == (2, True, [])
