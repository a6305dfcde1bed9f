"""Registering macprobe's MCP server, and the skill that says when to use it, with the user's coding agents."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from macprobe.engine.connect.clients import CLIENTS, Client
from macprobe.engine.connect.server import Server, server_for
from macprobe.errors import BadInput
from macprobe.seats.agents.presets import presets
from macprobe.seats.agents.room import is_within_a_seat
from macprobe.store.checksums import is_untouched, same_content, with_checksum
from macprobe.store.files import text_on_disk, write_whole

if TYPE_CHECKING:
    from macprobe.engine.project import Project

Outcome = Literal["written", "current", "kept"]
"""`kept` is something of the user's that differs from what would be written."""


@dataclass(frozen=True)
class Connection:
    agent: str
    client: Client
    server: Server

    @property
    def registration(self) -> str:
        return self.client.registration(self.server)

    def register(self) -> Outcome:
        if (entry := self.client.registered()) is None:
            self.client.add(self.server)
            return "written"
        return "current" if _covers(entry, self.client.entry(self.server)) else "kept"

    def install_skill(self) -> Outcome:
        """An earlier release's skill is replaced, unless someone has edited it."""
        there = text_on_disk(self.client.skill_file)
        if same_content(there, skill()):
            return "current"
        if there and not is_untouched(there):
            return "kept"
        write_whole(self.client.skill_file.resolve(), with_checksum(skill()))
        return "written"


def connections(project: "Project", agent: str | None, config: Path | None = None) -> list[Connection]:
    """With this agent, or with each one on PATH."""
    if agent and agent not in CLIENTS:
        raise BadInput(f'There is no agent "{agent}". There are: {", ".join(CLIENTS)}.')
    found = [name for name in CLIENTS if name in presets() and shutil.which(presets()[name].program)]
    server = server_for(project.settings(), config)
    return [Connection(name, CLIENTS[name](), server) for name in ([agent] if agent else found or ["other"])]


def refuse_within_a_seat() -> None:
    """A `command` seat may load the user's own agent settings, and the server with them."""
    if is_within_a_seat():
        raise BadInput("A seat cannot call macprobe: it would read the other seats, and start dives of its own.")


def skill() -> str:
    return Path(__file__).with_name("SKILL.md").read_text("utf-8")


def _covers(entry: object, wanted: object) -> bool:
    """The user may have added to it."""
    if isinstance(entry, dict) and isinstance(wanted, dict):
        return all(_covers(entry.get(name), value) for name, value in wanted.items())
    if isinstance(entry, list) and isinstance(wanted, list):
        return all(each in entry for each in wanted)
    return entry == wanted
