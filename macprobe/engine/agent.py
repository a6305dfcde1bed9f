"""A project that a coding agent works in. It can propose, and the operator decides."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from macprobe.engine.dive import Dive
from macprobe.engine.project import Project
from macprobe.errors import MacprobeError
from macprobe.records.brief import Evidence
from macprobe.records.review import ReviewRequest
from macprobe.seats.backends import Backends
from macprobe.store.agent_workspace import AgentWorkspace


class AgentProject(Project):
    workspace: AgentWorkspace

    @classmethod
    def around(cls, folder: Path, config: Path | None = None, backends: Backends | None = None) -> Self:
        project = cls(AgentWorkspace.around(folder, config), None, backends)
        with suppress(MacprobeError):  # said when a tool needs them
            project.settings()  # They are remembered before the agent can edit them.
        return project

    def introduce(self, client: str) -> None:
        self.workspace.introduce(client)

    def propose_review(self, request: ReviewRequest) -> Dive:
        self.setup.for_review(request).require_panel()
        return self.review(request)

    def propose(
        self, question: str, anti_brief: Sequence[str], options: Sequence[str], context: str, paths: Sequence[str]
    ) -> Dive:
        """Open a dive on the agent's own brief."""
        self.setup.require_panel()
        urls = tuple(path for path in paths if "://" in path)
        named = Evidence(urls=urls, files=tuple(path for path in paths if path not in urls))
        bare = self.briefs.for_question(question, anti_brief, options)
        self.workspace.require_inside(bare.model_copy(update={"evidence": named}))  # before any of it is looked at
        brief = self.briefs.for_question(question, anti_brief, options, paths)
        return self.start(brief.model_copy(update={"context": context.strip()}))
