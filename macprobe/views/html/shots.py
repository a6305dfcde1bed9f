"""A freeze's pictures, as the report asks for them."""

from functools import partial
from pathlib import Path

from macprobe.errors import CheckFailed
from macprobe.records.freeze import Freeze, Picture
from macprobe.views.html.gallery import Shot


class Shots:
    def __init__(self, freeze: Freeze, raw: Path | None) -> None:
        self._raw = raw
        self._private = {sha256 for page in freeze.pages if page.behind_login for sha256 in page.screenshots.values()}
        self._texts = {item.source: item for item in freeze.stored if item.kind == "page"}

    def whole(self, picture: Picture, alt: str) -> Shot:
        png = partial(self._read, picture.sha256, ".png")
        return Shot(picture.sha256, alt, png, picture.sha256 in self._private, self._may_show_secret(picture.source))

    def _may_show_secret(self, source: str) -> bool:
        from macprobe.evidence.secrets import is_redacted

        return source in self._texts and bool(self._texts[source].redactions or is_redacted(source))

    def _read(self, sha256: str, suffix: str) -> bytes:
        from macprobe.evidence.raw import RawFolder

        if not self._raw:
            raise CheckFailed("The raw folder is not at hand.")
        return RawFolder(self._raw).read(sha256, suffix)
