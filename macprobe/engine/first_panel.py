"""Proposing a first panel from what this machine reaches."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from macprobe.asking.clerks import clerk_for
from macprobe.engine.project import Project
from macprobe.errors import BadInput
from macprobe.method.tier1.first_panel import propose_settings
from macprobe.records.family import UNKNOWN_FAMILY
from macprobe.records.seat import Seat
from macprobe.records.settings import Settings
from macprobe.records.vendors import VENDORS
from macprobe.seats.agents.presets import presets
from macprobe.seats.discovery import discover
from macprobe.store.settings import refuse_to_replace, user_file, user_settings, write_settings


@dataclass(frozen=True)
class Proposal:
    path: Path
    added: Settings
    settings: Settings
    """What would then apply, with the user's own settings."""
    clerk: Seat | None
    prices: dict[str, tuple[float, float] | None]
    """Dollars for a token in and a token out, by seat."""
    notes: list[str]

    def write(self) -> None:
        """Whoever agrees to it trusts it."""
        write_settings(self.path, self.added)


async def first_panel(project: Project, to: Path | None = None) -> Proposal:
    """For the user's own settings, or the file `to`. Nothing is written yet."""
    path = project.path(to or user_file())
    refuse_to_replace(path)
    found = await asyncio.to_thread(discover)
    if not found.seats:
        raise BadInput(" ".join([*found.notes, _what_was_sought()]))
    added, own, workspaces = propose_settings(found.seats), user_settings(), project.setup.file()
    settings = own.over(added) if path == user_file() else added.over(own)
    clerk = clerk_for(settings, None, [seat.panelist for seat in settings.reviewers[: settings.panel_size]])
    prices = {seat.name: (await project.backends.abilities(seat)).prices for seat in settings.seat}
    overruled = path == user_file() and workspaces.exists() and not project.setup.is_needed()
    notes = found.notes + [f"In this workspace, {workspaces.name} goes over these settings."] * overruled
    if spare := sorted({seat.lab for seat in found.seats} - {UNKNOWN_FAMILY, *(seat.lab for seat in added.seat)}):
        notes.append(f"Also within reach, if you add seats by hand: {', '.join(spare)}.")
    return Proposal(path, added, settings, clerk, prices, notes)


def _what_was_sought() -> str:
    programs = ", ".join(preset.program for preset in presets().values())
    keys = ", ".join(vendor.key_variable for vendor in VENDORS.values() if vendor.key_variable)
    return (
        f"Found nothing to seat. Install a coding agent ({programs}), set a key ({keys}), or name a server in "
        "OLLAMA_HOST or OPENAI_BASE_URL."
    )
