"""A workspace's briefs, before any dive is opened from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from macprobe.asking.clerks import clerk_for
from macprobe.engine.brief_draft import BriefDraft
from macprobe.method.brief import lessons
from macprobe.method.brief.lessons import Lesson
from macprobe.method.brief.offers import offers
from macprobe.method.brief.opening import read_brief
from macprobe.method.brief.proposals import Source
from macprobe.method.tier1.panel import Candidate, propose_panel
from macprobe.modes.audit.brief import audit_brief
from macprobe.modes.demo import demo_brief
from macprobe.modes.quick import quick_brief
from macprobe.records.brief import Brief
from macprobe.records.seat import Seat
from macprobe.seats.keys import require_key
from macprobe.store.places import under
from macprobe.store.workspace import Workspace

__all__ = ["Briefs", "Lesson", "Preview", "Source"]


@dataclass(frozen=True)
class Preview:
    """Who would sit on a brief."""

    candidates: list[Candidate]
    seats: list[Seat]
    clerk: Seat | None

    def require_keys(self) -> None:
        for seat in self.seats:
            require_key(seat)


class Briefs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def files(self) -> list[Path]:
        return sorted(self._workspace.briefs.glob("*.md"))

    def read(self, path: Path | str) -> Brief:
        return read_brief(under(self._workspace.root, str(path)))[0]

    def draft(self) -> BriefDraft:
        """The brief that is being typed, as it was left."""
        return BriefDraft(self._workspace)

    def for_demo(self) -> Path:
        return demo_brief(self._workspace)

    def for_audit(self, origin: str, doctrine: Sequence[str] = (), withheld: Sequence[str] = ()) -> Path:
        return audit_brief(self._workspace, origin, doctrine, withheld)

    def for_question(
        self, question: str, anti_brief: Sequence[str], options: Sequence[str] = (), evidence: Sequence[str] = ()
    ) -> Brief:
        return quick_brief(self._workspace, question, anti_brief, options, evidence)

    def lessons(self, brief: Brief) -> list[Lesson]:
        """What earlier dives offer it."""
        return offers(self._workspace, brief)

    def dismiss(self, lesson: Lesson) -> None:
        lessons.dismiss(self._workspace, lesson)

    def candidates(self, brief: Brief, named: Sequence[str] = ()) -> list[Candidate]:
        """Every seat, those who would sit on it first."""
        return propose_panel(self._workspace.settings(), brief, self._workspace.past(), named)

    def preview(self, brief: Brief, named: Sequence[str] = ()) -> Preview:
        candidates = self.candidates(brief, named)
        seats = [candidate.seat for candidate in candidates if candidate.sits]
        return Preview(
            candidates, seats, clerk_for(self._workspace.settings(), None, [seat.panelist for seat in seats])
        )
