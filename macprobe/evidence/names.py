"""Which source a name means."""

import re
from collections.abc import Collection
from string import punctuation
from unicodedata import normalize
from urllib.parse import quote

from macprobe.records.freeze import DIFF_PREFIX, Freeze, Picture

_PLACE = re.compile(r"(?:#[^/]*|:L?\d+(?:-L?\d+)?|,? \(?(?:p\.|page) ?\d+\)?)$", re.IGNORECASE)
_LAST_PATH = re.compile(r"[\w -]+ (\S+)")  # as in "pytest tests/test_orders.py"
_SCREENSHOT = re.compile(r"\b(?:screenshot|desktop|phone)\b", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://[^\s\]]+?(?=[,:)]?(?:[\s\]]|$))")


class Names:
    def __init__(self, freeze: Freeze, sources: Collection[str]) -> None:
        self.freeze, self.sizes = freeze, sources

    def resolve(self, name: str) -> str | None:
        """The source that a seat means, allowing for how people and models write paths."""
        if name in self.sizes:
            return name
        name = name.strip().strip("`'\"<>").replace("\\", "/")
        address = _ADDRESS.search(name)  # as in "screenshot of http://localhost/ (phone)"
        bare = _PLACE.sub("", address[0] if address else name).removeprefix("./")
        accented = (normalize("NFC", bare), normalize("NFD", bare), quote(bare, safe=punctuation))
        for spelling in (name, bare, f"{bare}/", bare.rstrip("/"), DIFF_PREFIX + bare, *accented):
            if spelling in self.sizes:
                return spelling
        ending = [source for source in self.sizes if source.endswith(f"/{bare.lstrip('/')}")] if bare else []
        ending = [source for source in ending if not source.startswith(DIFF_PREFIX)] or ending
        if not ending and (last := _LAST_PATH.fullmatch(bare)):
            return self.resolve(last[1])
        return ending[0] if len(ending) == 1 else None

    def means_picture(self, name: str, source: str, pictures: list[Picture]) -> bool:
        """Whether a seat that calls the source by this name points at an image or a screenshot of it."""
        labels = {picture.label for picture in pictures if picture.source == source}
        return "image" in labels or bool(labels and _SCREENSHOT.search(name.replace(source.rstrip("/"), "")))
