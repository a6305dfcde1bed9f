"""What a build and its patch show."""

from typing import NamedTuple

from macprobe.records.build import Built
from macprobe.records.dive import DiveState
from macprobe.records.patch import Fate, FileDiff
from macprobe.records.plan import WorkItem
from macprobe.views.model.build import flag_line, outcome_line


class BuildView(NamedTuple):
    built: Built
    fate: Fate | None

    @classmethod
    def of(cls, state: DiveState, item: str) -> "BuildView | None":
        built = state.build_of(item)
        return cls(built, state.patch_fates.get(built.id)) if built else None

    @property
    def waits(self) -> bool:
        """It has a patch that was neither applied nor discarded."""
        return bool(self.built.patch) and not self.fate

    @property
    def state(self) -> str:
        return self.fate or ("failed" if not self.built.accepted else "flagged" if self.built.flags else "ready")

    @property
    def label(self) -> str:
        return "build failed" if self.state == "failed" else f"patch {self.state}"

    @property
    def doubts(self) -> list[str]:
        """Why the operator is asked before it is applied."""
        failure = [outcome_line(self.built)] * (not self.built.accepted)
        return [*failure, *(f"{flag_line(flag)}." for flag in self.built.flags)]


class PatchView(NamedTuple):
    item: WorkItem
    build: BuildView
    files: list[FileDiff]
    obstacle: str
    """Why it cannot be applied to the working tree as that is now."""
    has_placeholders: bool
