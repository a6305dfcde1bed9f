"""What help with a brief has cost before there is a dive to pay for it."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from macprobe.records.base import digest
from macprobe.records.brief import Brief
from macprobe.records.call import Call
from macprobe.records.journal import Called, Opened
from macprobe.records.settings import Budget
from macprobe.store import places
from macprobe.store.dive import MARKER, DiveFolder
from macprobe.store.files import write_json
from macprobe.store.upkeep import upkeep
from macprobe.store.workspace import Workspace

_UNWRITTEN = Opened(brief=Brief(title="Help with a brief", question="", anti_brief=()), budget=Budget())


class Tab:
    """It is kept as a dive of its own, outside the workspace, so that its calls are budgeted and replayed."""

    def __init__(self, workspace: Workspace, owner: Path) -> None:
        """`owner` is the brief's file, or the workspace's root for the brief that is being typed."""
        self._workspace = workspace
        self.folder = places.state_home() / "tabs" / digest(str(owner.resolve()))[:20]
        self._charges = self.folder / "charged.json"

    def owed(self) -> list[Call]:
        """A dive that was only rehearsed, or whose freeze was refused, is gone and has paid nothing."""
        charged = self._charged()
        calls = self._dive().state.calls if (self.folder / MARKER).is_file() else []
        return [call for call in calls if call.id not in charged or not Path(charged[call.id]).exists()]

    def open(self) -> DiveFolder:
        if self._charged() and not self.owed():
            self.discard()
        with self._workspace.locked():
            if not (self.folder / MARKER).is_file():
                shutil.rmtree(self.folder, ignore_errors=True)  # left by a kill before the folder was a dive
                DiveFolder.lay_out(self.folder, _UNWRITTEN, "", self._workspace.operator)
        return self._dive()

    def charge(self, calls: Sequence[Call], payer: Path) -> None:
        if calls:
            write_json(self._charges, self._charged() | {call.id: str(payer.absolute()) for call in calls})

    def pass_to(self, brief: Path) -> None:
        """To a file that was just written. If that is deleted, the calls are owed here again."""
        heir, calls = Tab(self._workspace, brief), self.owed()
        heir.discard()  # an earlier file of that name may have left one
        for call in calls:
            heir.open().record(Called(call=call))
        self.charge(calls, brief)

    def discard(self) -> None:
        if self.folder.exists():
            upkeep.catch_up()  # or it could write into the folder as it goes
            shutil.rmtree(self.folder)

    def _dive(self) -> DiveFolder:
        return DiveFolder(self.folder, self._workspace.operator)

    def _charged(self) -> dict[str, str]:
        return dict(json.loads(self._charges.read_bytes())) if self._charges.exists() else {}
