"""The pictures that a row cites, each with its part marked."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from macprobe.errors import BadInput, CheckFailed
from macprobe.records.base import digest
from macprobe.records.dive import DiveState
from macprobe.records.freeze import Picture
from macprobe.records.map.row import Row
from macprobe.records.map.wording import every_citation
from macprobe.records.rectangle import Rectangle
from macprobe.records.sealed import CheckedCitation

if TYPE_CHECKING:
    from PIL.Image import Image

ELSEWHERE = "The picture is only where the dive was frozen."


class Crop(NamedTuple):
    picture: Picture
    rectangle: Rectangle | None
    place: str

    def image(self, raw: Path, *, whole: bool = False) -> "Image":
        """A citation with no part shows the top of a long picture. Raises BadInput in a clone that lacks it."""
        from macprobe.evidence.marking import marked
        from macprobe.evidence.raw import RawFolder

        try:
            png = RawFolder(raw).read(self.picture.sha256, ".png")
        except CheckFailed:
            raise BadInput(ELSEWHERE) from None
        image = marked(png, [self.rectangle] if self.rectangle else [], crop=not whole)
        return image if whole or self.rectangle else image.crop((0, 0, image.width, min(image.height, 2 * image.width)))

    def file(self, raw: Path) -> Path:
        """The whole picture, marked, for a viewer. It stays under raw/, out of git."""
        name = digest([self.picture.sha256, str(self.rectangle)])
        image, path = self.image(raw, whole=True), raw / "marked" / f"{name}.png"
        path.parent.mkdir(exist_ok=True)
        image.save(path)
        return path


def crops_of(citation: CheckedCitation) -> list[Crop]:
    return [
        Crop(picture, citation.rectangle, citation.model_copy(update={"pictures": (picture,)}).place)
        for picture in citation.pictures
    ]


def crops_on(state: DiveState, row: Row) -> list[Crop]:
    later = (citation for said in (*row.remarks, row.verdict) if said for citation in said.citations)
    return list(
        dict.fromkeys(crop for citation in (*every_citation(state, row), *later) for crop in crops_of(citation))
    )
