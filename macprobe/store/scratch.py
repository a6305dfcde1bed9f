"""A workspace for made-up evidence."""

from pathlib import Path

from macprobe.records.settings import Settings
from macprobe.store.dive import DiveFolder
from macprobe.store.workspace import Workspace


class ScratchWorkspace(Workspace):
    """It has the operator's settings and none of their files."""

    def __init__(self, root: Path, home: Workspace) -> None:
        super().__init__(root)
        self._home = home

    def settings_file(self, dive: DiveFolder | None = None) -> Path:
        return self._home.settings_file()

    def settings(self, dive: DiveFolder | None = None) -> Settings:
        return self._home.settings().model_copy(update={"check_folders": ()})
