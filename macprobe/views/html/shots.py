"""A dive's pictures, as the report asks for them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.errors import CheckFailed
from macprobe.records.freeze import Freeze
from macprobe.records.pairs import ScreenshotPair
from macprobe.records.rectangle import Rectangle
from macprobe.records.sealed import CheckedCitation
from macprobe.views.html.gallery import LeftOut, Shot
from macprobe.views.model.pairs import PairView

if TYPE_CHECKING:
    from PIL.Image import Image

    from macprobe.views.pair_pictures import When


class Shots:
    def __init__(self, freeze: Freeze, raw: Path | None) -> None:
        self._raw = raw
        self._texts = {item.source: item.sha256 for item in freeze.stored}
        taken = [(page, sha256) for page in freeze.pages for sha256 in page.screenshots.values()]
        self._behind_login = {sha256 for page, sha256 in taken if page.behind_login}
        self._sources = {sha256: page.cited_as for page, sha256 in taken}

    def of(
        self,
        sha256: str,
        alt: str,
        rectangles: Sequence[Rectangle] = (),
        *,
        crop: bool = False,
        behind_login: bool = False,
        cited: bool = False,
        tab: int = 0,
    ) -> Shot:
        """`behind_login` is for a picture of another freeze. This one knows its own."""
        return Shot(
            (sha256, tuple(rectangles), crop and bool(rectangles)),
            alt,
            partial(self._drawn, sha256, rectangles, crop),
            behind_login or sha256 in self._behind_login,
            cited,
            tab,
        )

    def cited_by(self, citation: CheckedCitation) -> list[Shot]:
        parts = [citation.rectangle] if citation.rectangle else []
        outlined = f", with {citation.element or 'the cited part'} outlined" * len(parts)
        return [
            self.of(each.sha256, f"{each.source} ({each.label}){outlined}", parts, crop=True, cited=True)
            for each in citation.pictures
        ]

    def pair(
        self, page: PairView, shot: ScreenshotPair, place: Rectangle | None, *, cited: bool
    ) -> list[tuple[str, Shot]]:
        from macprobe.views.pair_pictures import SIDES, pair_image

        def of(side: "When") -> Shot:
            alt = f"{page.source} ({shot.label}), {side.lower()}, with any change outlined"
            image = partial(pair_image, self._raw, shot, place, side)
            return Shot((shot, place, side), alt, image, page.record.behind_login, cited=cited)

        return [(side, of(side)) for side in SIDES]

    def _drawn(self, sha256: str, rectangles: Sequence[Rectangle], crop: bool) -> "Image":
        from macprobe.evidence.marking import marked

        if sha256 in self._sources and self._holds_secret(self._sources[sha256]):
            raise LeftOut("of a page that holds a secret")
        return marked(self._read(sha256, ".png"), rectangles, crop=crop)

    def _holds_secret(self, source: str) -> bool:
        """Then seats got no screenshot of it either."""
        from macprobe.evidence.raw import may_picture_a_secret, shown_text

        text = self._texts.get(source)
        return not text or may_picture_a_secret(source, shown_text(self._read(text, ".txt"), source))

    def _read(self, sha256: str, suffix: str) -> bytes:
        from macprobe.evidence.raw import RawFolder

        if not self._raw:
            raise CheckFailed("The raw folder is not at hand.")
        return RawFolder(self._raw).read(sha256, suffix)
