"""Reading and writing macprobe.toml."""

import os
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from macprobe.errors import BadInput
from macprobe.records.base import explain
from macprobe.records.seat import Seat
from macprobe.records.settings import Settings
from macprobe.store import places, trust
from macprobe.store.base import Base
from macprobe.store.files import read_text, write_whole
from macprobe.store.nesting import TooDeep, shallow
from macprobe.store.places import under

FILE_NAME = "macprobe.toml"


def read_settings(path: Path, base: Base | None = None) -> Settings:
    """With a `base`, as that commit has it. The paths in it still name the workspace, as trust knows them."""
    settings = _parsed(read_text(base.locate(path) if base else path), path, user_file())
    seats = tuple(_anchored(seat, path.parent, base) for seat in settings.seat)
    placed = {"seat": seats, "browser": settings.browser and _program(settings.browser, path.parent)}
    return settings.model_copy(update={name: value for name, value in placed.items() if value})


@lru_cache(maxsize=8)
def _parsed(text: str, path: Path, users: Path) -> Settings:
    """The file is read again before every call, and has seldom changed."""
    import tomllib  # reading a dive needs no settings

    try:
        data = shallow(lambda: tomllib.loads(text))
        if isinstance(data.get("seat"), dict) or "seats" in data:
            raise BadInput(f"{path}: start each seat with [[seat]], in double brackets.")
        _refuse_misplaced(data, path, users)
        return Settings.model_validate(data)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path}: it is not valid TOML: {error}.{_unseen_cause(text)}") from None
    except TooDeep as error:
        raise BadInput(f"{path}: {error}.") from None
    except ValidationError as error:
        raise BadInput(f"{path}: {explain(error)}.") from None


def _unseen_cause(text: str) -> str:
    """The parser points at a place where the writer sees nothing wrong."""
    before, found, _ = text.partition("\xa0")
    line = before.count("\n") + 1
    return f" Line {line} has a no-break space, as text from a web page may. Type a plain one." if found else ""


def _refuse_misplaced(data: dict[str, object], path: Path, users: Path) -> None:
    if "keys" in data and path.resolve() != users.resolve():
        raise BadInput(f"{path}: only your own settings may change the console's keys. Move [keys] to {users}.")
    seats = listed if isinstance(listed := data.get("seat"), list) else []
    for name in (name for seat in seats if isinstance(seat, dict) for name in seat):
        if name == "api_key":
            raise BadInput(f"{path}: a key does not belong in this file. Name its variable with api_key_env.")
        if name in Settings.model_fields and name not in Seat.model_fields:
            raise BadInput(f'{path}: "{name}" is not a setting of one seat. Move it above the first [[seat]].')


def user_file() -> Path:
    return places.config_home() / FILE_NAME


def user_settings() -> Settings:
    """Only the operator can have put these there, so they need no trust."""
    return read_settings(user_file()) if user_file().exists() else Settings()


def asked_by(path: Path, base: Base | None = None) -> list[str]:
    return read_settings(path, base).permissions(user_settings())


def _program(name: str, folder: Path) -> str:
    """A bare name is left for PATH to find."""
    return str(folder.absolute() / name) if "/" in name and not name.startswith("~") else name


def _anchored(seat: Seat, folder: Path, base: Base | None) -> Seat:
    """Relative paths are from the settings file, wherever macprobe was started."""

    def placed(word: str) -> str:
        if "/" not in word and "." not in word:
            return word
        file = under(folder.absolute(), word)
        # A script that only the change has is placed too: left relative, it would be run from the evidence.
        found = os.path.isfile(file) or (base and os.path.isfile(base.locate(file)))  # noqa: PTH113
        return str(file) if found else word

    commands = {"command": seat.command, "api_key_command": seat.api_key_command}
    update: dict[str, object] = {
        name: (_program(placed(words[0]), folder), *map(placed, words[1:])) for name, words in commands.items() if words
    }
    if seat.provider == "gguf" and not seat.model.startswith("gguf/hf:"):
        update["model"] = f"gguf/{under(folder.absolute(), seat.model.removeprefix('gguf/'))}"
    return seat.model_copy(update=update)


def with_programs_of(base: Base, settings: Settings) -> Settings:
    """What the settings run from the repository is run as that commit has it."""

    def moved(word: str) -> str:
        return str(base.locate(Path(word), whole=True)) if Path(word).is_absolute() else word

    def move(seat: Seat) -> Seat:
        lists = {"command": seat.command, "api_key_command": seat.api_key_command, "folders": seat.folders}
        update: dict[str, object] = {name: tuple(map(moved, words)) for name, words in lists.items() if words}
        if seat.provider == "gguf":
            update["model"] = f"gguf/{moved(seat.model.removeprefix('gguf/'))}"
        seat = seat.model_copy(update=update)
        # `make key` or `python -m keyring` would otherwise run what the change put in the working folder.
        return seat.getting_key_in(base.tree()) if seat.api_key_command else seat

    placed = {"seat": tuple(map(move, settings.seat)), "browser": settings.browser and moved(settings.browser)}
    return settings.model_copy(update={name: value for name, value in placed.items() if value})


def programs_in(settings: Settings) -> list[Path]:
    words = [word for seat in settings.seat for word in (*(seat.command or ()), *(seat.api_key_command or ()))]
    return [path for path in map(Path, [*words, settings.browser or ""]) if path.is_absolute()]


def refuse_to_replace(path: Path) -> None:
    """Seats can be added to the user's own settings, if they have none."""
    if path.exists() and (path != user_file() or "seat" in user_settings().model_fields_set):
        raise BadInput(f"{path} exists already. Edit it, or remove it first.")


def write_settings(path: Path, settings: Settings) -> None:
    """Write settings that the operator has agreed to, and so trusts. What the file says already is kept."""
    import tomli_w

    refuse_to_replace(path)
    kept, said = (read_text(path), read_settings(path).model_fields_set) if path.exists() else ("", set())
    general = tomli_w.dumps(settings.model_dump(exclude_unset=True, exclude={"seat", *said}))
    seats = (f"[[seat]]\n{tomli_w.dumps(seat.model_dump(exclude_unset=True))}" for seat in settings.seat)
    write_whole(path.resolve() if kept else path, "\n".join(filter(None, [general, kept, *seats])))
    trust.grant(path, asked_by(path))
