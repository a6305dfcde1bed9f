"""A dive with one reproduced problem, and a shell script as its builder."""

import json

from tests.support.provider import Call
from tests.support.shop import BRIEF, IN_SETTLE, claim, files, packet

SETTLE = "jobs/settle.py"
FIX = f"sed s/UPDATE/SAVE/ {SETTLE} > new && mv new {SETTLE}"
RAW_SQL = {"command": f"sh -c 'cat {SETTLE}'", "shows": "UPDATE orders"}


def judges(borne_out, reasoning="So it is."):
    return Call("submit_audit", {"borne_out": borne_out, "reasoning": reasoning})


def ready(shop, script, check=RAW_SQL, brief=BRIEF):
    """A mapped dive with one problem and no plan. Returns the problem's row."""
    problem = claim("The job writes raw SQL.", IN_SETTLE, kind="problem", fix="Go through OrderRepo.", check=check)
    shop.seat("a")
    shop.provider.script("a", files(packet("o1", problem)), judges("true"))
    row = shop.dive(brief=brief).row("raw SQL")["id"]
    builds_with(shop, script)
    return row


def builds_with(shop, script):
    command = json.dumps(["sh", "-c", f'order=$(cat); {script}; echo "It is all fixed."'])
    shop.seat("a", top=f'[[seat]]\nname = "mason"\nfamily = "meta"\ncommand = {command}\n')


def orders(shop):
    turns = (json.loads(file.read_bytes()) for file in shop.folder.glob("raw/calls/build-*.json"))
    return sorted(turn["request"]["messages"][0]["content"] for turn in turns)
