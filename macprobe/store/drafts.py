"""A brief or retro being typed. It is the operator's alone until saved, so it lives outside the workspace."""

import json
from pathlib import Path

from macprobe.records.base import digest
from macprobe.store import places
from macprobe.store.files import write_json


class UnsavedText:
    def __init__(self, owner: Path) -> None:
        self._path = places.state_home() / "drafts" / f"{digest(str(owner))[:16]}.json"
        self.editor_file = self._path.with_suffix(".md")

    def load(self) -> dict[str, str]:
        return dict(json.loads(self._path.read_bytes())) if self._path.exists() else {}

    def save(self, fields: dict[str, str]) -> None:
        if any(text.strip() for text in fields.values()):
            write_json(self._path, fields)
        else:
            self.discard()

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)
