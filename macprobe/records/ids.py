"""Ids for what is made after the first draft, such as `r12-k3f`. The tail keeps two clones' twelfth rows apart."""

import secrets
from collections.abc import Collection

from macprobe.errors import BadInput
from macprobe.records.base import digest

_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"
"""None that is easily read as another."""
_TAIL = 3


def with_tail(stem: str, seed: object = None) -> str:
    """The tail is random, unless a stage that must replay gives JSON data to derive it from."""
    number = secrets.randbits(64) if seed is None else int(digest([stem, seed]), 16)
    return f"{stem}-" + "".join(_LETTERS[number // len(_LETTERS) ** place % len(_LETTERS)] for place in range(_TAIL))


def stem_of(full: str) -> str:
    return full.partition("-")[0]


def full_id(typed: str, known: Collection[str]) -> str:
    """The tail may be left off where only one id fits. One that nothing fits comes back as it was typed."""
    if typed in known:
        return typed
    fits = sorted(each for each in known if each.rpartition("-")[0] == typed)
    if len(fits) > 1:
        raise BadInput(f'"{typed}" could be {" or ".join(fits)}. Give the whole id.')
    return fits[0] if fits else typed
