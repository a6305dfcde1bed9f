"""Keys come from the environment or from a command, and are kept in no file."""

import os
import subprocess
from functools import cache
from pathlib import Path

from macprobe.errors import BadInput, SeatFailed
from macprobe.records.headers import is_sendable, variables_in
from macprobe.records.seat import Seat

COMMAND_SECONDS = 120


def has_key(seat: Seat) -> bool:
    return not seat.key_variable or bool(os.environ.get(seat.key_variable, "").strip())


def require_key(seat: Seat) -> None:
    if not has_key(seat):
        raise BadInput(f'Seat "{seat.name}" needs its key in ${seat.key_variable}, which is not set.')
    header_variables(seat)


def header_variables(seat: Seat) -> dict[str, str]:
    found = {name: os.environ.get(name, "").strip() for name in variables_in(seat.headers)}
    for name, value in found.items():
        if not (value and is_sendable(value)):
            problem = "is not one line of ASCII text" if value else "is not set"
            raise BadInput(f'Seat "{seat.name}" needs ${name} for a header, and it {problem}.')
    return found


def key_for(seat: Seat) -> str | None:
    require_key(seat)
    if seat.api_key_command:
        return _printed_by(seat.api_key_command, seat.key_folder)
    return os.environ[seat.key_variable].strip() if seat.key_variable else None


@cache
def _printed_by(command: tuple[str, ...], folder: Path | None) -> str:
    """The first line, as password managers print it. What else the command says may be secret, and is not shown."""
    try:
        ran = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=COMMAND_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = error.strerror if isinstance(error, OSError) else f"no answer in {COMMAND_SECONDS} s"
        raise SeatFailed(f"The key command {command[0]} did not run: {cause}.") from None
    if ran.returncode or not (key := ran.stdout.strip().partition("\n")[0].strip()):
        raise SeatFailed(f"The key command {command[0]} gave no key (status {ran.returncode}). Run it to see why.")
    return key
