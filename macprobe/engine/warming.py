"""What the way to a first map would otherwise do for the first time while someone waits."""

import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from macprobe.asking.caller import Turn
from macprobe.asking.prompts import compile_templates
from macprobe.evidence.reader import ListEvidence, ReadEvidence, SearchEvidence
from macprobe.evidence.secrets import load_rules_early
from macprobe.method.equipment import RunCommand
from macprobe.method.gate.clerk import ClerkAnswer
from macprobe.records.base import schema_of
from macprobe.records.journal import Called, Drafted, Filed, Launched
from macprobe.records.map.arrivals import Arrival
from macprobe.records.map.row import Position, Row
from macprobe.records.packet import Packet
from macprobe.records.sealed import SealedPacket
from macprobe.sandbox import sandbox_problem
from macprobe.store.skills import find_skills

_TEMPLATES = ("preflight", "tier1", "evidence", "pictures", "brief", "running", "answer", "clerk")
_SENT_AS_SCHEMAS = (Packet, ListEvidence, SearchEvidence, ReadEvidence, RunCommand, ClerkAnswer)
_RECORDS = (Launched, Turn, Called, SealedPacket, Filed, Row, Position, Arrival, Drafted)


@cache
def start_warming(root: Path) -> None:
    load_rules_early()
    threading.Thread(target=_warm, args=(root,), name="warming").start()


def _warm(root: Path) -> None:
    """It imports nothing, since two threads that import at once can meet a module half made."""
    with suppress(Exception):  # the real use meets the same error, where it can be reported
        sandbox_problem()
        compile_templates(_TEMPLATES)
        for sent in _SENT_AS_SCHEMAS:
            schema_of(sent)
        for record in _RECORDS:
            record.model_rebuild()
        find_skills(root)
