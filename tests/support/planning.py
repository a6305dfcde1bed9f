"""A decided dive with two problems, and a seat that drafts its steps."""

from tests.support.provider import Call
from tests.support.shop import IN_SETTLE, claim, files, packet


def step(title, **fields):
    return {"title": title, "done_when": f"{title} is in."} | fields


def drafts(*steps):
    return Call("submit_steps", {"steps": list(steps)})


STEPS = step("Read the binlog", paths=["app/cdc.py"], check="test -f app/cdc.py"), step("Cut over", after=[1])


def decided(shop, provider):
    """Returns the problems' rows."""
    shop.seat("abcd", top="panel = 2")
    bypass = claim(
        "The nightly job bypasses OrderRepo.", IN_SETTLE, kind="problem", fix="Route the job through OrderRepo."
    )
    lag = claim("Replication can lag unseen.", kind="problem", options=["o2"], fix="Alert on lag.")
    drift = claim("Two stores drift apart.", kind="problem", options=["o1"])
    provider.script("a", files(packet("o2", bypass, drift)))
    provider.script("b", files(packet("o2", lag)))
    dive = shop.dive()
    return [dive.row(words)["id"] for words in ("nightly job", "can lag")]
