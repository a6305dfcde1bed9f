"""A dive's pictures, as the report asks for them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.errors import CheckFailed
from macprobe.records.freeze import Freeze
from macprobe.records.rectangle import Rectangle
from macprobe.records.sealed import CheckedCitation
from macprobe.views.html.gallery import Shot

if TYPE_CHECKING:
    from PIL.Image import Image


class Shots:
    def __init__(self, freeze: Freeze, raw: Path | None) -> None:
        self._raw = raw
        redacted = {item.source for item in freeze.stored if item.redactions}
        taken = [(page, sha256) for page in freeze.pages for sha256 in page.screenshots.values()]
        self._behind_login = {sha256 for page, sha256 in taken if page.behind_login}
        self._may_show_secret = {sha256 for page, sha256 in taken if page.cited_as in redacted}

    def of(
        self,
        sha256: str,
        alt: str,
        rectangles: Sequence[Rectangle] = (),
        *,
        crop: bool = False,
        behind_login: bool = False,
        cited: bool = False,
    ) -> Shot:
        """`behind_login` is for a picture of another freeze. This one knows its own."""
        return Shot(
            (sha256, tuple(rectangles), crop and bool(rectangles)),
            alt,
            partial(self._drawn, sha256, rectangles, crop),
            behind_login or sha256 in self._behind_login,
            sha256 in self._may_show_secret,
            cited,
        )

    def cited_by(self, citation: CheckedCitation) -> list[Shot]:
        parts = [citation.rectangle] if citation.rectangle else []
        outlined = f", with {citation.element or 'the cited part'} outlined" * len(parts)
        return [
            self.of(each.sha256, f"{each.source} ({each.label}){outlined}", parts, crop=True, cited=True)
            for each in citation.pictures
        ]

    def _drawn(self, sha256: str, rectangles: Sequence[Rectangle], crop: bool) -> "Image":
        from macprobe.evidence.marking import marked
        from macprobe.evidence.raw import RawFolder

        if not self._raw:
            raise CheckFailed("The raw folder is not at hand.")
        return marked(RawFolder(self._raw).read(sha256, ".png"), rectangles, crop=crop)
