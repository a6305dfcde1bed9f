"""A limit to how deep the files that people write may nest."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
MAX_DEPTH = 100


class TooDeep(ValueError):
    def __init__(self) -> None:
        super().__init__(f"it is nested more than {MAX_DEPTH} levels deep")


def shallow(parse: Callable[[], T]) -> T:
    """What the parser gives, unless it is so deep that it or a later step would run out of stack."""
    try:
        data = parse()
    except RecursionError:
        raise TooDeep from None
    level: list[object] = [data]
    for _ in range(MAX_DEPTH + 1):
        nested = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [inner for each in nested for inner in each]):
            return data
    raise TooDeep
