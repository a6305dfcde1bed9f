"""Which challenge suits a row."""

from macprobe.records.dive import DiveState
from macprobe.records.map.appendix import in_part
from macprobe.records.map.debate import debate_closed_on
from macprobe.records.map.row import Row
from macprobe.records.map.wording import claims_of


def suited_to(state: DiveState, row: Row) -> tuple[str, ...]:
    """The best first. None suits a row that is settled, or that need not be."""
    if row.bucket == "out" or row.status not in ("open", "staffed", "inconclusive") or debate_closed_on(row):
        return ()
    if row.awaits_specialist:
        return ("specialist",)
    if row.contested:
        if any(remark.stage == "debate" for remark in row.remarks):
            return ("specialist",)
        return ("specialist", "debate") if can_be_run(state, row) else ("debate", "specialist")
    if in_part(row.remarks, row.verdict):
        return ("specialist",)
    return ("advocate", "specialist") if row.bucket == "agree" else ("ballot", "specialist")


def can_be_run(state: DiveState, row: Row) -> bool:
    """A claim on it gives a check, or says that it comes of running something."""
    return any(claim.check or claim.basis == "ran" for claim in claims_of(state, row))
