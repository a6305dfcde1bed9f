"""What the operator allows one dive, on top of the settings."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from macprobe.errors import BadInput
from macprobe.records.base import explain
from macprobe.records.brief import Brief
from macprobe.records.journal import Budgeted, Happening, Opened, Searching
from macprobe.records.settings import SEARCH_PERMISSION, Budget
from macprobe.store import trust
from macprobe.store.consent import give_consent
from macprobe.store.dive import DiveFolder
from macprobe.store.permissions import dive_permissions
from macprobe.store.workspace import Preparation, Workspace


@dataclass(frozen=True)
class DiveOptions:
    budget: float | str | None = None
    token_budget: int | str | None = None
    send_logged_in: bool = False
    search: bool | None = None
    seats: tuple[str, ...] = ()
    """Who sits, in place of the proposal."""
    lessons: tuple[str, ...] = ()
    """The ids of the lessons to take into the brief."""
    follows: str | None = None
    """The id of the dive that a new one follows up."""
    rules_commit: str | None = None
    """The commit that governed the dive that it follows up."""

    def governing(self, workspace: Workspace) -> Workspace:
        return workspace.at(self.rules_commit) if self.rules_commit else workspace

    def budget_over(self, usual: Budget) -> Budget:
        try:
            return Budget.model_validate(usual.model_dump() | self._limits)
        except ValidationError as error:
            raise BadInput(f"The budget's {explain(error)}.") from None

    def apply(self, dive: DiveFolder) -> None:
        """Consent covers the pages that are frozen, so call this again after the freeze."""
        budget = self.budget_over(dive.state.budget)
        lines = dict(zip(("dollars", "tokens"), budget.permissions(), strict=True))
        trust.grant(
            dive.folder / "brief.md",
            [*(lines[name] for name in self._limits), *[SEARCH_PERMISSION] * bool(self.search)],
        )
        if budget != dive.state.budget:
            dive.record(Budgeted(budget=budget))
        if self.search not in (None, dive.state.search):
            dive.record(Searching(allowed=bool(self.search)))
        if self.send_logged_in:
            give_consent(dive)

    def open(
        self,
        workspace: Workspace,
        brief: Brief,
        text: str,
        parent: Path | None = None,
        *then: Happening,
        first: Preparation | None = None,
    ) -> DiveFolder:
        """A new dive that has these options from its first line, whenever a kill may come."""
        brief = brief.model_copy(update={"follows": self.follows})
        budget = self.budget_over(workspace.settings().limits)
        opened = Opened(brief=brief, budget=budget, rules_commit=self.rules_commit)
        searching = [] if self.search is None else [Searching(allowed=self.search)]
        dive = workspace.new_dive(opened, text, parent, *then, *searching, first=first)
        trust.grant(dive.folder / "brief.md", dive_permissions(workspace, dive.state))
        return dive

    @property
    def _limits(self) -> dict[str, float | str]:
        given = {"dollars": self.budget, "tokens": self.token_budget}
        return {name: value for name, value in given.items() if value is not None}
