"""A workspace's settings: whether they have seats, trusting what a file asks for, and logins."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from macprobe.errors import BadInput, MacprobeError
from macprobe.method.brief.options import DiveOptions
from macprobe.records.review import ReviewRequest
from macprobe.records.seat import TRIAL_SEATS
from macprobe.records.settings import Settings
from macprobe.store.places import under
from macprobe.store.settings import user_file
from macprobe.store.trust import Untrusted
from macprobe.store.workspace import Workspace


class Setup:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def at(self, revision: str) -> "Setup":
        """As a review with that base finds it."""
        from macprobe.evidence.repository import Repository

        return Setup(self._workspace.at(Repository(self._workspace.root).commit(revision)))

    def for_review(self, request: ReviewRequest) -> "Setup":
        from macprobe.modes.review.change import find_change

        return self.at(request.rules_from or find_change(self._workspace.root, request).base)

    def file(self) -> Path:
        return self._workspace.settings_file()

    def user_file(self) -> Path:
        return user_file()

    def layers(self) -> dict[Path, Settings]:
        """Each settings file. A later one goes over an earlier one."""
        return self._workspace.layers()

    def is_needed(self) -> bool:
        """No settings name a seat. Those that cannot be used yet say why when a dive needs them."""
        try:
            return not self._workspace.settings().seat
        except BadInput:
            return False

    def require_panel(self) -> None:
        from macprobe.method.tier1.panel import require_panel

        require_panel(self._workspace.settings(), ())

    def for_demo(self, options: DiveOptions) -> DiveOptions:
        """The bundled brief is nobody's own work, so with no panel the trial models sit unasked."""
        trial = tuple(seat.name for seat in TRIAL_SEATS)
        return replace(options, seats=options.seats or trial) if self.is_needed() else options

    def trust(self, file: Path | str) -> list[str]:
        """Trust a settings file or a brief. Returns what it may now do."""
        from macprobe.method.brief.opening import trust_file

        return trust_file(self._workspace, under(self._workspace.root, str(file)))

    def in_full(self, error: MacprobeError) -> MacprobeError:
        """The error or, if it asks for trust, one that lists all that `trust` would allow."""
        if isinstance(error, Untrusted):
            from macprobe.method.brief.opening import in_full

            with suppress(MacprobeError, OSError):  # a dive that was only rehearsed is gone by now
                return in_full(self._workspace, error)
        return error

    async def login(self, url: str, file: Path | str) -> None:
        """Open a browser window to sign in with, and save the login when it closes."""
        from macprobe.evidence.site import save_login

        await save_login(url, under(self._workspace.root, str(file)), self._workspace.settings().browser)
