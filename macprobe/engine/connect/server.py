"""How an agent starts the server, and what it must pass on."""

import sys
from dataclasses import dataclass
from pathlib import Path

from macprobe.environment import NETWORK, PYTHON, XDG_FOLDERS, variables
from macprobe.records.headers import variables_in
from macprobe.records.seat import Seat
from macprobe.records.settings import Settings
from macprobe.records.vendors import VENDORS
from macprobe.seats.agents.presets import presets
from macprobe.seats.provider_variables import provider_variables

NAME = "macprobe"


@dataclass(frozen=True)
class Server:
    program: str
    arguments: list[str]
    variables: list[str]
    """Only names. Some agents withhold from a server whatever its registration does not name."""


def server_for(settings: Settings, config: Path | None) -> Server:
    # Without -P, Python would import from the repository that the agent is in.
    arguments = ["-P", "-m", "macprobe", "mcp", *(["--config", str(config)] if config else [])]
    # A registration serves every workspace, and another one may seat another vendor.
    names = {vendor.key_variable for vendor in VENDORS.values()} | variables(NETWORK, PYTHON, XDG_FOLDERS).keys()
    names = names.union(*map(_read_for, settings.seats.values()))
    return Server(sys.executable, arguments, sorted(filter(None, names)))


def _read_for(seat: Seat) -> set[str | None]:
    names = {seat.key_variable, *seat.env, *variables_in(seat.headers), *provider_variables(seat, has_key=False)}
    if preset := presets().get(seat.agent or ""):
        names.update(variables(*preset.login_variables, preset.folder_variable.partition("/")[0]))
    return names
