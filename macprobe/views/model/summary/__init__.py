"""What one pastes to a team. It is cut to a size that people read, and counts whatever it leaves out."""

from macprobe.records.answer import lead_of
from macprobe.records.dive import DiveState
from macprobe.views.model import DiveView
from macprobe.views.model.summary.decision import decision_summary
from macprobe.views.model.summary.hardening import hardening_summary
from macprobe.views.model.summary.shape import SummaryView


def summary_of(state: DiveState) -> SummaryView:
    """With every entry. It needs a map, or a hardening."""
    lead = lead_of(state)
    assert lead
    return hardening_summary(state, lead) if state.hardening else decision_summary(state, DiveView(state), lead)
