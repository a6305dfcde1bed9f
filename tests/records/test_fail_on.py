from datetime import UTC, datetime

import pytest

from macprobe.records.brief import Brief
from macprobe.records.dive import DiveState
from macprobe.records.fail_on import gate_result
from macprobe.records.map.appendix import Staffing, Verdict
from macprobe.records.map.calls import Ruling
from macprobe.records.map.conflict_map import ConflictMap
from macprobe.records.map.row import Position, Row
from macprobe.records.packet import Packet
from macprobe.records.reproduction import CheckOutcome, Reproduction
from macprobe.records.sealed import SealedPacket
from macprobe.records.seat import outsider
from macprobe.records.settings import Budget

BLOCKER = {"text": "Refunds are paid twice.", "kind": "problem", "severity": "blocker"}
DENIAL = {"text": "Refunds are paid once.", "kind": "fact"}


def reviewed(claim=BLOCKER, choice="o1", clerk_says=None, **calls):
    """Seat a makes the claim, and b and c deny it."""
    brief = Brief(title="Review", question="Merge?", options=("Ship", "Hold"), anti_brief=("Taste",))
    state = DiveState("one", brief, "Integrator", datetime.now(UTC), Budget())
    for seat, said in zip("abc", (claim, DENIAL, DENIAL), strict=True):
        packet = Packet(choice=choice, summary="", claims=[said])
        state.file(SealedPacket(author=outsider(seat, None, seat), blind=True, packet=packet, checked=[()]))
    own = Position.of(state.statements["a.c1"], "for", "own")
    own = own.model_copy(update={"reports": own.reports or clerk_says})
    denials = [Position.of(state.statements[f"{seat}.c1"], "against", "clerk") for seat in "bc"]
    choices = [Position.of(state.statements[f"{seat}.choice"], choice, "id") for seat in "abc"]
    decision = Row(id="decision", kind="decision", text="Merge?", positions=choices)
    state.draft = ConflictMap(
        [decision, Row(id="r1", kind="claim", text=claim["text"], positions=[own, *denials], **calls)]
    )
    state.mapped_seats = set("abc")
    return state


def verdict(outcome, trial=False):
    return Verdict(staffing=Staffing(skill="data", seat="b"), statement="", outcome=outcome, reasoning="", trial=trial)


@pytest.mark.parametrize(
    ("how", "statuses"),
    [
        ({}, (5, 5)),
        ({"claim": BLOCKER | {"severity": "major"}}, (0, 5)),
        ({"claim": BLOCKER | {"severity": "minor"}}, (0, 0)),
        ({"claim": BLOCKER | {"kind": None}}, (5, 5)),
        ({"claim": BLOCKER | {"kind": None, "severity": "major"}}, (0, 5)),
        ({"claim": BLOCKER | {"kind": None}, "clerk_says": "fact"}, (5, 5)),
        ({"claim": BLOCKER | {"options": ["o1"]}, "choice": "o2"}, (5, 5)),
        ({"ruling": Ruling(by="I", why="No.", side="against")}, (0, 0)),
        ({"ruling": Ruling(by="I", why="Yes.", side="for"), "verdict": verdict("killed")}, (5, 5)),
        ({"verdict": verdict("killed")}, (0, 0)),
        ({"verdict": verdict("killed", trial=True)}, (5, 5)),
    ],
)
def test_only_a_ruling_or_a_verdict_refutes_a_problem(how, statuses):
    assert tuple(gate_result(reviewed(**how), weight).exit_status for weight in ("blocker", "major")) == statuses


@pytest.mark.parametrize(("severity", "status"), [("minor", 3), ("blocker", 5)])
def test_a_missing_seat_or_a_trial_panel_never_passes(severity, status):
    missing, trial = (reviewed(BLOCKER | {"severity": severity}) for _ in range(2))
    missing.panel["d"] = outsider("d", None, "d")
    trial.panel["a"] = trial.panel["a"].model_copy(update={"trial": True})
    assert [gate_result(each, "blocker").exit_status for each in (missing, trial)] == [status, status]


def test_a_problem_that_the_base_has_too_is_shown_as_such():
    state = reviewed(BLOCKER | {"check": {"command": "sh pay.sh", "shows": "twice"}})
    check, shown = state.statements["a.c1"].check, Reproduction(status="reproduced")
    state.checks[check] = CheckOutcome(check=check, head=shown, base=shown)
    line = "Gate failed: 1 blocker stands, “Refunds are paid twice” (already there on the base)."
    assert gate_result(state, "blocker").line == line
