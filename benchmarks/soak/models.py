"""Scripted models that keep no state, so that a question asked again after a kill gets the same answer."""

import json
import re
import time
from dataclasses import replace

from tests.support.clerk import clerk
from tests.support.hardening import author, judge
from tests.support.provider import Call, Say
from tests.support.shop import IN_SETTLE, PACKETS, claim, packet

COMMAND_SEAT = "script"
CHECK = "sleep 0.2; ! grep -q UPDATE jobs/settle.py"
THINKING_SECONDS = 0.03
ROLLBACK = ["Nobody has rehearsed a rollback of the schema migration.", "A rollback has never been rehearsed."]
SCRIPTS_PACKET = packet("o2", claim(ROLLBACK[1]), cruxes={"x1": "against"})
PROOF = {
    "outcome": "killed",
    "reasoning": "The nightly job writes by itself.",
    "citations": [IN_SETTLE],
    "checks": [{"command": CHECK, "exit_status": 1, "output": ""}],
    "fix": "Route the nightly job through OrderRepo",
    "paths": ["jobs/settle.py"],
}
BROKEN = {"refund.sh": "echo paid twice\n", "ledger.sh": "echo booked twice\n"}
MENDED = {name: text.replace("twice", "once") for name, text in BROKEN.items()}
TWICE = claim(
    "Refunds are paid twice.",
    *({"source": name, "lines": [1, 1], "quote": text.strip()} for name, text in BROKEN.items()),
    kind="problem",
    severity="blocker",
    fix="Pay once.",
    check={"command": "sleep 0.2; sh refund.sh", "shows": "paid twice"},
)


def answer(request, serial):
    """The reply carries its request's serial number, by which the dive's files show what they have recorded."""
    time.sleep(THINKING_SECONDS)
    if request.model == COMMAND_SEAT:
        return Say(json.dumps(_in_text(request, f"Serial {serial}.")))
    tool = next((tool for tool in request.tools if tool.startswith("submit_")), "")
    return replace(_ROLES[tool](request) if tool else Say("OK"), usage=(serial, 20))


def _in_text(request, words):
    if re.search(r"attempt \d of", request.text):
        return {"files": MENDED, "summary": words}
    if "refund.sh" in request.text:
        return _on_the_change(request) | {"summary": words}
    if "<item id=" not in request.text:
        return SCRIPTS_PACKET | {"summary": words}
    return _on_items(request, reasoning=words, **({"move": "hold"} if "concede" in request.text else {"side": "for"}))


def _on_the_change(request):
    return packet("o2", TWICE) if "paid twice" in request.text else packet("o1")


def _has_looked(request):
    return any(message["role"] == "tool" for message in request.body["messages"])


def _reviewer(request):
    if "document.md" in request.text:
        lack = f"Section {request.model} is {'still ' * ('Mended' in request.text)}missing."
        return Call("submit_packet", packet("o2", claim(lack, {"source": "document.md", "quote": "# Caching"})))
    if "This has shipped" in request.text:
        return Call("submit_packet", packet("o2", claim("The nightly job writes raw SQL.", IN_SETTLE)))
    if not _has_looked(request):
        return Call("read_evidence", {"source": "jobs/settle.py"})
    return Call("submit_packet", _on_the_change(request) if "refund.sh" in request.text else PACKETS[request.model])


def _specialist(request):
    return Call("submit_verdict", PROOF) if _has_looked(request) else Call("run_check", {"command": CHECK})


def _on_items(request, **said):
    items = re.findall(r'<item id="(i\d+)"', request.text)
    return {"answers": [{"item": item, "reasoning": "I checked.", **said} for item in items]}


_ROLES = {
    "submit_packet": _reviewer,
    "submit_groups": clerk(same=[ROLLBACK]),
    "submit_ballot": lambda request: Call("submit_ballot", _on_items(request, side="for")),
    "submit_advocate": lambda request: Call("submit_advocate", _on_items(request, citations=[])),
    "submit_debate": lambda request: Call("submit_debate", _on_items(request, move="hold", citations=[IN_SETTLE])),
    "submit_verdict": _specialist,
    "submit_audit": lambda _: Call("submit_audit", {"borne_out": True, "reasoning": "So the output says."}),
    "submit_answer": lambda _: Call("submit_answer", {"answer": "Yes, each one.", "citations": TWICE["citations"]}),
    "submit_overlay": lambda _: Call("submit_overlay", {"bearings": [{"tenet": "t1", "broken_by": ["f1"]}]}),
    "submit_revision": author(),
    "submit_convergence": lambda _: judge(False),
}
