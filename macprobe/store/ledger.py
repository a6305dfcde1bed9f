"""What agents have spent in a workspace in the last day. Every server shares it, and no restart clears it."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from macprobe.errors import BadInput
from macprobe.records.base import Record
from macprobe.store.files import write_whole

DAY_SECONDS = 24 * 60 * 60


class Charge(Record):
    at: float
    dollars: float
    tokens: int
    """Of unknown price."""
    settled: bool = False
    """Until then it is the call's worst case, which is what stays if the process is killed."""


_CHARGES = TypeAdapter(dict[str, Charge])


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder, self._file = folder, folder / "spent.json"
        self._flying: dict[str, FileLock] = {}

    @contextmanager
    def opened(self) -> Iterator[dict[str, Charge]]:
        """The charges by id, with other processes held off. Changes are kept."""
        with FileLock(self._folder / "spent.lock"):
            before = self._read()
            charges = {key: each for key, each in before.items() if each.at > time.time() - DAY_SECONDS}
            yield charges
            if charges != before:
                write_whole(self._file, _CHARGES.dump_json(charges))

    def hold(self, charges: dict[str, Charge], dollars: float, tokens: int) -> str:
        key = secrets.token_hex(6)
        charges[key] = Charge(at=time.time(), dollars=dollars, tokens=tokens)
        self._flying[key] = self._flight(key)
        self._flying[key].acquire()
        return key

    def settle(self, key: str, dollars: float, tokens: int) -> None:
        with self.opened() as charges:
            charges[key] = Charge(at=time.time(), dollars=dollars, tokens=tokens, settled=True)
            flight = self._flying.pop(key)
            flight.release()
            Path(flight.lock_file).unlink(missing_ok=True)

    def is_in_flight(self, key: str, charge: Charge) -> bool:
        """Whether a living process will yet settle it."""
        if charge.settled:
            return False
        try:
            with self._flight(key).acquire(blocking=False):
                return False
        except TimeoutError:
            return True

    def _flight(self, key: str) -> FileLock:
        return FileLock(self._folder / "calls" / key)

    def _read(self) -> dict[str, Charge]:
        try:
            return _CHARGES.validate_json(self._file.read_bytes()) if self._file.exists() else {}
        except ValidationError:
            raise BadInput(f"{self._file}: this count of what agents spent is damaged, so nothing was sent.") from None
