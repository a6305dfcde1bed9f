"""The coding agents that macprobe knows how to run, as presets.toml describes them."""

import functools
import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from macprobe.records.base import Record
from macprobe.records.seat import USUAL_EFFORT, Effort, Seat
from macprobe.seats.wire import Json


class AgentSetup(Record):
    args: list[str] = []
    env: dict[str, str] = {}
    settings: Json = {}


class LoginNeed(Record):
    variable: str
    otherwise: str
    """What to tell a user who has not set it."""


class Preset(Record):
    program: str
    package: str
    sign_in: str
    folder: str
    """Where under a home folder it keeps its login and its sessions."""
    folder_variable: str = ""
    """The variable that moves that folder, and any path below the variable's value."""
    login_files: tuple[str, ...]
    login_tokens: tuple[str, ...]
    """The fields of those files that a renewal never leaves empty. With none, nothing is saved back."""
    login_variables: tuple[str, ...] = ()
    login_needs: LoginNeed | None = None
    settings_file: str | None = None
    key_needs_provider: bool = False
    api_base_needs_model: bool = False
    usual_effort: bool = True
    """False if it fails when given an effort that the model does not take."""
    efforts: dict[Effort, str] = {}
    """Its own words for ours, where they differ."""
    always: AgentSetup
    model: AgentSetup
    effort: AgentSetup
    key: AgentSetup
    own_host: AgentSetup = AgentSetup()
    api_base: AgentSetup
    search: AgentSetup
    no_search: AgentSetup = AgentSetup()
    editing: AgentSetup
    own_sandbox: AgentSetup = AgentSetup()
    own_editing_sandbox: AgentSetup = AgentSetup()
    no_own_sandbox: AgentSetup = AgentSetup()

    @property
    def users_folder(self) -> Path:
        variable, _, below = self.folder_variable.partition("/")
        moved = os.environ.get(variable)
        return (Path(moved, below) if moved else Path.home() / self.folder).resolve()

    def effort_for(self, seat: Seat) -> str | None:
        effort = seat.effort or (USUAL_EFFORT if self.usual_effort else None)
        return self.efforts.get(effort, effort) if effort else None

    def setup(
        self, seat: Seat, key: str | None, search: bool, tmp: Path, own_sandbox: bool = True, editing: bool = False
    ) -> AgentSetup:
        effort = self.effort_for(seat)
        chosen = [
            self.always,
            seat.model and self.model,
            key and self.key,
            self.api_base if seat.api_base else self.own_host,
        ]
        chosen += [effort and self.effort, self.editing if editing else self.search if search else self.no_search]
        chosen += [(self.own_editing_sandbox if editing else self.own_sandbox) if own_sandbox else self.no_own_sandbox]
        parts = [part.model_dump() for part in chosen if isinstance(part, AgentSetup)]
        provider, _, name = seat.model.partition("/")
        values = {"model": seat.model, "provider": provider, "name": name, "api_base": seat.api_base, "key": key}
        values |= {"effort": effort, "tmp": str(tmp)}
        return AgentSetup.model_validate(_filled(functools.reduce(_merged, parts), values))

    def write_settings(self, settings: Json, home: Path) -> None:
        if self.settings_file:
            path = home / self.settings_file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(tomli_w.dumps(settings) if path.suffix == ".toml" else json.dumps(settings), "utf-8")


@functools.cache
def presets() -> dict[str, Preset]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: Preset.model_validate(table) for name, table in tables.items()}


def _merged(under: Any, over: Any) -> Any:
    if isinstance(under, dict):
        return under | {name: _merged(under.get(name), value) for name, value in over.items()}
    return under + over if isinstance(under, list) else over


def _filled(template: Any, values: Mapping[str, str | None]) -> Any:
    if isinstance(template, dict):
        return {_filled(name, values): _filled(value, values) for name, value in template.items()}
    if isinstance(template, list):
        return [_filled(value, values) for value in template]
    return re.sub(r"\{(\w+)\}", lambda name: values[name[1]] or "", template) if isinstance(template, str) else template
