"""A workspace as a coding agent may use it: under its own name, and only as far as the operator has allowed."""

from copy import copy
from pathlib import Path

from macprobe.errors import BadInput, Remedy
from macprobe.records.brief import Brief
from macprobe.records.journal import Happening, Opened
from macprobe.records.settings import Settings
from macprobe.records.text import slug
from macprobe.store import approval, places
from macprobe.store.dive import DiveFolder
from macprobe.store.permissions import brief_permissions
from macprobe.store.settings import user_file, with_programs_of
from macprobe.store.workspace import Preparation, Workspace


class AgentWorkspace(Workspace):
    for_agent = True

    def __init__(self, root: Path, config: Path | None = None) -> None:
        """`config` is trusted only the first time, or an agent could edit it and have the server started again."""
        super().__init__(root, None if approval.is_remembered(root.resolve()) else config)
        self.config = places.under(self.root, str(config)) if config else None
        self.own_state = approval.agents_state(self.root)
        self.introduce("")

    def introduce(self, client: str) -> None:
        """Whatever a client calls itself, its entries never pass for a person's."""
        self.operator = f"an agent ({slug(client)})" if client else "an agent"

    @property
    def file_to_trust(self) -> Path:
        return next(filter(Path.exists, (self.settings_file(), user_file())), self.settings_file())

    def settings_file(self, dive: DiveFolder | None = None) -> Path:
        """Never the file that a dive remembers: naming a dive would then choose the settings."""
        return super().settings_file()

    def approved(self) -> Settings:
        """The settings as they stand, unless an edit has made them ask for more."""
        present = copy(self)
        present.base = None
        settings = Workspace.settings(present)
        approval.require_no_more(self.root, settings, self.file_to_trust)
        return settings

    def settings(self, dive: DiveFolder | None = None) -> Settings:
        """A review has its base's settings. The agent chose that commit, so they count only if they ask no more."""
        approved = self.approved()
        if not (base := self.of(dive).base):
            return approved
        at_base = Workspace.settings(self.of(dive))
        within = with_programs_of(base, approved.model_copy(update={"review": at_base.review}))
        return within if approval.beyond(at_base, within) else at_base

    def require_inside(self, brief: Brief) -> None:
        if asked := brief_permissions(self, brief):
            raise BadInput(
                f"An agent may name only evidence inside the workspace. This asks to: {'; '.join(asked)}.",
                Remedy("write_brief"),
            )

    def new_dive(
        self,
        opened: Opened,
        brief_text: str,
        parent: Path | None = None,
        *then: Happening,
        first: Preparation | None = None,
    ) -> DiveFolder:
        """Opening a dive trusts its brief, so this is the last place to refuse one."""
        self.require_inside(opened.brief)
        return super().new_dive(opened, brief_text, parent, *then, first=first)

    def _named(self, name: str) -> DiveFolder:
        """Never by a path, which could lead to another workspace."""
        return self._by_id(name)
