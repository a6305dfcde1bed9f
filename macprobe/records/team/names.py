"""One person's name may be spelled differently on each of their machines."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=1024)
def person(name: str) -> str:
    """The same for "José Núñez", "jose.nunez" and "Nunez, Jose"."""
    bare = "".join(each for each in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(each))
    return " ".join(sorted(re.findall(r"[^\s.,_-]+", bare))) or name


def same_person(one: str, other: str) -> bool:
    return person(one) == person(other)
