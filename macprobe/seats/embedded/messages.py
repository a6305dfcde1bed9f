"""What a child tells its parent, as marked lines of JSON among whatever its libraries print."""

import json
from dataclasses import asdict, dataclass, field

MARK = "macprobe-message:"


@dataclass(frozen=True)
class Preparing:
    label: str
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class Endpoint:
    api_base: str
    api_key: str = field(repr=False)


@dataclass(frozen=True)
class Failure:
    reason: str


Message = Preparing | Endpoint | Failure
_KINDS: dict[str, type[Message]] = {kind.__name__: kind for kind in (Preparing, Endpoint, Failure)}


def encode(message: Message) -> str:
    return f"{MARK}{json.dumps([type(message).__name__, asdict(message)])}\n"


def decode(line: str) -> Message:
    kind, fields = json.loads(line.partition(MARK)[2])
    return _KINDS[kind](**fields)
