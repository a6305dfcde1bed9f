"""The order in which pictures are shown, when not all of them can be."""

from collections.abc import Callable, Iterable
from itertools import zip_longest

from macprobe.records.freeze import Freeze, FrozenPage, Picture

Screenshots = Callable[[FrozenPage], list[Picture]]


def in_turns(freeze: Freeze, screenshots: Screenshots) -> list[list[Picture]]:
    """Each turn has the next picture of every option, and of the other images and states. Plain pages come last."""
    walked = {page.url for page in freeze.pages if page.steps}
    staged = [page for page in freeze.pages if page.option or page.url in walked]
    plain = [page for page in freeze.pages if not (page.option or page.url in walked)]

    def lane(option: str | None) -> list[Picture]:
        images = [picture for item in freeze.stored if item.option == option for picture in item.pictures]
        shots = _by_width([page for page in staged if page.option == option], screenshots)
        return _unique(each for pair in zip_longest(images, shots) for each in pair if each)

    options = sorted({each for each in (*(i.option for i in freeze.stored), *(p.option for p in staged)) if each})
    turns = [[each for each in turn if each] for turn in zip_longest(*map(lane, (*options, None)))]
    taken = {picture.sha256 for turn in turns for picture in turn}
    return turns + [[each] for each in _unique(_by_width(plain, screenshots)) if each.sha256 not in taken]


def _by_width(pages: list[FrozenPage], screenshots: Screenshots) -> list[Picture]:
    """Every page at one width before any at the next, except that the first page's come in pairs."""
    shots = [
        (rank if place else rank // 2, picture)
        for place, page in enumerate(pages)
        for rank, picture in enumerate(screenshots(page))
    ]
    return [picture for _, picture in sorted(shots, key=lambda shot: shot[0])]


def _unique(pictures: Iterable[Picture]) -> list[Picture]:
    unique: dict[str, Picture] = {}
    for picture in pictures:
        unique.setdefault(picture.sha256, picture)
    return list(unique.values())
