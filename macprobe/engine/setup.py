"""A workspace's settings: proposing the first ones, trusting what a file asks for, and logins."""

from dataclasses import dataclass
from pathlib import Path

from macprobe.records.settings import Settings
from macprobe.store.places import under
from macprobe.store.settings import refuse_to_replace, settings_text, user_file, write_settings
from macprobe.store.workspace import Workspace


@dataclass(frozen=True)
class Proposal:
    path: Path
    settings: Settings

    @property
    def text(self) -> str:
        return settings_text(self.settings)

    def write(self) -> None:
        """Whoever agrees to it trusts it."""
        write_settings(self.path, self.settings)


class Setup:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def file(self) -> Path:
        return self._workspace.settings_file()

    def user_file(self) -> Path:
        return user_file()

    def layers(self) -> dict[Path, Settings]:
        """Each settings file. A later one goes over an earlier one."""
        return self._workspace.layers()

    def propose(self, to: Path | None = None) -> Proposal:
        """Seats for the API keys that are present. Nothing is written yet."""
        from macprobe.method.tier1.panel import propose_settings

        path = under(self._workspace.root, str(to or self.file()))
        refuse_to_replace(path)
        return Proposal(path, propose_settings())

    def trust(self, file: Path | str) -> list[str]:
        """Trust a settings file or a brief. Returns what it may now do."""
        from macprobe.method.brief.opening import trust_file

        return trust_file(self._workspace, under(self._workspace.root, str(file)))

    async def login(self, url: str, file: Path | str) -> None:
        """Open a browser window to sign in with, and save the login when it closes."""
        from macprobe.evidence.site import save_login

        await save_login(url, under(self._workspace.root, str(file)), self._workspace.settings().browser)
