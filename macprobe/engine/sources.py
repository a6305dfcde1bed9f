"""The freeze exactly as seats see it: every source, redacted, and every picture."""

from pathlib import Path

from macprobe.evidence.drift import Drift
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.survey import Survey
from macprobe.records.passage import Passage

__all__ = ["Drift", "Sources", "Survey"]


class Sources:
    def __init__(self, evidence: FrozenEvidence) -> None:
        self._evidence = evidence
        self.named = set(evidence.named)
        self.pictures = {f"{picture.source} ({picture.label})": picture for picture in evidence.pictures()}
        self.names = list(dict.fromkeys([*evidence.named, *self.pictures, *evidence.sizes]))
        """What the brief names, then the pictures, then the rest."""

    def whole(self, name: str) -> Passage:
        return self._evidence.passage(name, 1, len(self._evidence.lines(name)))

    def png(self, picture: str) -> bytes:
        return self._evidence.png(self.pictures[picture])

    def path(self, picture: str) -> Path:
        return self._evidence.path(self.pictures[picture])
