"""Following a dive up, and taking over what was decided in the one before."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from macprobe.errors import BadInput, Remedy
from macprobe.method.brief.options import DiveOptions
from macprobe.modes.follow_up.brief import edited_briefs, follow_up_brief, require_followable, unanswered_edit
from macprobe.records.brief import Brief
from macprobe.records.follow_up.offers import CallKind, offers

if TYPE_CHECKING:
    from macprobe.engine.dive import Dive


class Opening(NamedTuple):
    """What `Project.start` takes."""

    brief: Brief | Path
    options: DiveOptions


class FollowUp:
    def __init__(self, dive: "Dive") -> None:
        self._dive, self._workspace = dive, dive.project.workspace

    def edited_brief(self) -> Path | None:
        return next(iter(edited_briefs(self._workspace, self._dive.stored)), None)

    def unanswered_edit(self) -> Path | None:
        """An edited brief that no follow-up has taken up."""
        return unanswered_edit(self._workspace, self._dive.stored)

    def require_possible(self) -> None:
        require_followable(self._workspace, self._dive.stored)

    def opening(
        self,
        evidence: Sequence[str] = (),
        rev: str | None = None,
        brief: Path | str | None = None,
        options: DiveOptions | None = None,
    ) -> Opening:
        """`rev` is a commit or a range. With no `brief`, an edited one is taken, or else the dive's own."""
        self.require_possible()
        dive = self._dive
        file = dive.project.path(brief) if brief else self.edited_brief()
        return Opening(
            follow_up_brief(self._workspace.of(dive.stored), dive.stored, file, evidence, rev),
            replace(options or DiveOptions(), follows=dive.state.id, rules_commit=dive.state.rules_commit),
        )

    def carry(self, rows: Sequence[str], kind: CallKind | None = None) -> str:
        """Take what is offered for these rows, each as an edit of its own."""
        state = self._dive.state
        with self._dive.stored.locked():
            taken = [each for each in offers(state) if each.pair.row.id in rows and kind in (None, each.kind)]
            for row in map(state.map.row, rows):
                if all(each.pair.row.id != row.id for each in taken):
                    raise BadInput(
                        f"No earlier {kind or 'call'} is offered for {row.id}.", Remedy("see_offers", state.id)
                    )
            return f"{'; '.join(self._dive.apply(each.edit) for each in taken)}, as in {state.follows}"
