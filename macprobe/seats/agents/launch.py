"""The command line, the environment and the walls of one call."""

import contextlib
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from macprobe.environment import BASICS, NETWORK, variables
from macprobe.records.seat import Seat
from macprobe.sandbox.system import walls
from macprobe.sandbox.views import AgentView
from macprobe.seats.agents.login import lent_login
from macprobe.seats.agents.presets import Preset, presets
from macprobe.seats.agents.room import Room, temporary_folders
from macprobe.seats.agents.runtime import links_on_the_way, runtime_of, shim_homes
from macprobe.store.places import state_home

PROMPT_FILE = "{prompt_file}"
# Agents refuse to start without a key, and would otherwise send the user's login to the seat's api_base.
NO_KEY = "no-key"
SANDBOXES_NEST = sys.platform != "darwin"


@dataclass(frozen=True)
class Launch:
    command: list[str]
    env: dict[str, str]
    login: tuple[Path, ...] = ()
    effort: str | None = None


def agent_problem(seat: Seat) -> str | None:
    """Why the seat's program cannot be started, with the remedy."""
    preset, program = presets().get(seat.agent or ""), _program_name(seat)
    if preset and preset.key_needs_provider and "/" not in seat.model and _is_routed(seat):
        return f'{seat.agent} cannot tell whose key or address this is. Give the seat a model as "provider/model".'
    if preset and preset.api_base_needs_model and seat.api_base and not seat.model:
        return f"{seat.agent} cannot choose a model at another address. Give the seat a model."
    if shutil.which(program):
        need = preset.login_needs if preset and not _is_routed(seat) else None
        return need.otherwise if need and not os.environ.get(need.variable) else None
    if preset:
        return f"{program} is not on PATH. Install it with `npm install -g {preset.package}`, then `{preset.sign_in}`."
    if Path(program).is_file():
        return f"{program} is not executable. Run chmod +x on it, or put its interpreter first in the command."
    return f"{program} was not found. Install it, or correct the seat's command."


@contextlib.contextmanager
def prepared(seat: Seat, key: str | None, room: Room, search: bool, exposed: bool) -> Iterator[Launch]:
    program = str(Path(shutil.which(_program_name(seat)) or _program_name(seat)).absolute())
    if not seat.agent:
        launch = _plain_command(seat, program, key, room)
        yield replace(launch, env=launch.env | _home_with_folders(seat, room)) if seat.acp else launch
        return
    preset, key = presets()[seat.agent], key or (NO_KEY if seat.api_base else None)
    setup = preset.setup(seat, key, search, room.tmp, own_sandbox=exposed or SANDBOXES_NEST, editing=room.editing)
    preset.write_settings(setup.settings, room.home)
    env = _environment(seat, room) | _own_home(preset, room, signed_in=not key)
    env |= {name: value for name, value in setup.env.items() if value}
    with contextlib.nullcontext(()) if key else lent_login(preset, room.home) as login:
        yield Launch([program, *setup.args], env, login, preset.effort_for(seat))


def confined(launch: Launch, seat: Seat, room: Room, live: tuple[Path, ...]) -> Launch:
    """An agent sees only what it needs. What a plain command needs is not known, so it sees all that is not hidden."""
    hidden = tuple(dict.fromkeys((*live, *temporary_folders(), state_home().resolve())))
    if seat.is_agent:
        hidden += (Path.home().resolve(),)
    needed = [*runtime_of(Path(launch.command[0]), launch.env["PATH"], live), *_named(launch, seat)]
    needed = [path for path in needed if not any(kept.is_relative_to(path.resolve()) for kept in hidden)]
    view = AgentView(
        cwd=room.evidence,
        sees_the_rest=not seat.is_agent,
        hidden=hidden,
        readable=tuple(dict.fromkeys((room.evidence, room.prompt, *(path.resolve() for path in needed)))),
        links={link: target for path in needed for link, target in links_on_the_way(path).items()},
        writable=(room.home, room.tmp, *launch.login, *[room.evidence] * room.editing),
    )
    return replace(launch, command=[*walls.for_agent(view), *launch.command])


def _named(launch: Launch, seat: Seat) -> list[Path]:
    """What the seat, its command or a variable names, such as a script or a CA bundle."""
    files = [Path(word) for word in (*launch.command, *launch.env.values()) if os.path.isfile(word)]  # noqa: PTH113
    folders = [Path(name).expanduser() for name in (*seat.folders, launch.env.get("SSL_CERT_DIR", ""))]
    return [path for path in (*files, *folders) if path.is_absolute() and path.exists()]


def _program_name(seat: Seat) -> str:
    return seat.command[0] if seat.command else presets()[seat.agent or ""].program


def _is_routed(seat: Seat) -> bool:
    return bool(seat.api_base or seat.api_key_env or seat.api_key_command)


def _plain_command(seat: Seat, program: str, key: str | None, room: Room) -> Launch:
    arguments = [word.replace(PROMPT_FILE, str(room.prompt)) for word in (seat.command or ())[1:]]
    given = {seat.api_key_env or "MACPROBE_API_KEY": key, "MACPROBE_MODEL": seat.model}
    given |= {"MACPROBE_API_BASE": seat.api_base}
    scratch = {"XDG_CACHE_HOME": str(room.home / ".cache"), "XDG_STATE_HOME": str(room.home / ".local/state")}
    env = scratch | _environment(seat, room) | {name: value for name, value in given.items() if value}
    return Launch([program, *arguments], env)


def _environment(seat: Seat, room: Room) -> dict[str, str]:
    env = variables(BASICS, NETWORK, "SHELL", *map(re.escape, seat.env))
    # A relative entry would find programs in the evidence.
    path = os.pathsep.join(folder for folder in (*os.get_exec_path(), str(room.mark)) if Path(folder).is_absolute())
    return env | {"PATH": path, "TMPDIR": str(room.tmp), "TERM": "dumb", "NO_COLOR": "1"}


def _home_with_folders(seat: Seat, room: Room) -> dict[str, str]:
    """What the seat names in the user's home is found at the same place in the new one."""
    named = {Path(name).expanduser() for name in seat.folders}
    for path in named:
        if Path.home() in path.parents and ".." not in path.parts and named.isdisjoint(path.parents):
            link = room.home / path.relative_to(Path.home())
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
    return shim_homes() | {"HOME": str(room.home)}


def _own_home(preset: Preset, room: Room, signed_in: bool) -> dict[str, str]:
    login = variables(*preset.login_variables) if signed_in else {}
    return shim_homes() | login | {"HOME": str(room.home)}
