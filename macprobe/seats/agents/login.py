"""Lends an agent a copy of its login, and keeps a renewal only if it is a whole login."""

import contextlib
import json
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from macprobe.seats.agents.presets import Preset

KEYCHAINS = "Library/Keychains"
_SECONDS_BETWEEN_LOOKS = 0.1
_ONE_AT_A_TIME = threading.Lock()  # Several seats may have the same login.

Place = tuple[str, ...]


@contextlib.contextmanager
def lent_login(preset: Preset, home: Path) -> Iterator[tuple[Path, ...]]:
    """Puts the login in `home`, and gives the paths outside it that the agent must be able to write."""
    originals = {name: (preset.users_folder / name).resolve() for name in preset.login_files}
    loans = [
        _Loan(original, home / preset.folder / name, preset.login_tokens)
        for name, original in originals.items()
        if original.is_file()
    ]
    with _kept_in_step(loans if preset.login_tokens else []):
        yield _linked_keychains(home)


def _linked_keychains(home: Path) -> tuple[Path, ...]:
    keychains = (Path.home() / KEYCHAINS).resolve()
    if sys.platform != "darwin" or not keychains.exists():
        return ()
    (home / KEYCHAINS).parent.mkdir(exist_ok=True)
    (home / KEYCHAINS).symlink_to(keychains)
    return (keychains,)


class _Loan:
    def __init__(self, original: Path, copy: Path, tokens: tuple[str, ...]) -> None:
        self._original, self._copy, self._tokens = original, copy, tokens
        self._agreed = original.read_bytes()
        copy.parent.mkdir(parents=True, exist_ok=True)
        _replace(copy, self._agreed)

    def pass_on_renewal(self) -> None:
        """In either direction. If both have changed, the user's own file wins."""
        if self._copy.resolve() != self._copy or not self._copy.is_file():
            return
        original, copy = self._original.read_bytes(), self._copy.read_bytes()
        if original != self._agreed and _filled_places(original):
            _replace(self._copy, original)
            self._agreed = original
        elif copy != self._agreed and self._is_whole(copy):
            _replace(self._original, copy)
            self._agreed = copy

    def _is_whole(self, renewed: bytes) -> bool:
        """A failed renewal can leave sound JSON whose tokens are gone or blank."""
        filled = _filled_places(self._agreed)
        tokens = {place for place in filled if place[-1] in self._tokens} or filled
        return bool(renewed.strip()) and tokens <= _filled_places(renewed)


@contextlib.contextmanager
def _kept_in_step(loans: list[_Loan]) -> Iterator[None]:
    """A renewal spends the old token, so it is passed on at once: other seats need it, and a kill may come."""
    over = threading.Event()

    def look() -> None:
        for loan in loans:
            with _ONE_AT_A_TIME, contextlib.suppress(OSError):  # A login that the user has removed stays removed.
                loan.pass_on_renewal()

    def watch() -> None:
        while not over.wait(_SECONDS_BETWEEN_LOOKS):
            look()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()
        look()


def _filled_places(content: bytes) -> set[Place]:
    try:
        return {place for place in _places_of_text(json.loads(content), ()) if place}
    except (ValueError, RecursionError):
        return set()


def _places_of_text(value: object, place: Place) -> Iterator[Place]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _places_of_text(inner, (*place, name))
    elif isinstance(value, str) and value.strip():
        yield place


def _replace(file: Path, content: bytes) -> None:
    """In one step, and readable by its owner alone."""
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, file.name)
        draft.touch(0o600)
        draft.write_bytes(content)
        draft.replace(file)
