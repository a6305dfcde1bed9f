"""Looking up a citation of a picture, and the element or region that it points at."""

import re
from collections.abc import Sequence

from macprobe.evidence.elements import in_words, matching, names_a_role, nearest
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.secrets import redact
from macprobe.records.freeze import Box, Picture
from macprobe.records.packet import Citation
from macprobe.records.rectangle import Rectangle
from macprobe.records.screenshot import is_dark, width_of
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import clip

SCREENSHOT = re.compile(r"screenshot|desktop|phone|mobile|\bdark\b", re.IGNORECASE)
UNCHECKED = "it is a picture, so what it shows was not checked"


def labelled(written: str, pictures: Sequence[Picture]) -> list[Picture]:
    """Those of one source's pictures that a label may mean. With no label, all of them."""
    if not (written and pictures):
        return list(pictures)
    label = written.replace(pictures[0].source, "").strip(" ,()").casefold()
    exact = [each for each in pictures if each.label.casefold() == label]
    if exact or not label or pictures[0].label == "image":
        return exact or list(pictures)
    told = {word.replace("mobile", "phone") for word in SCREENSHOT.findall(label)}
    widths = told - {"screenshot", "dark"} or {"desktop", "phone"}
    return [each for each in pictures if told and width_of(each) in widths and is_dark(each) == ("dark" in told)]


def point(citation: Citation, source: str, pictures: Sequence[Picture], evidence: FrozenEvidence) -> CheckedCitation:
    """`pictures` are those of the source that the citation may mean."""
    if not pictures:
        labels = ", ".join(each.label for each in evidence.pictures_of(source))
        return _missed(citation, "seats were given no such picture" + f"; there is {labels}" * bool(labels))
    boxes = {each: evidence.boxes(each) for each in pictures} if citation.element else {}
    for picture, there in boxes.items():
        if matches := matching(citation.element, there):
            return _at_element(citation, picture, matches, evidence)
    there = next(iter(boxes.values()), [])
    # Beside a region, words with no role only describe it.
    if there and (names_a_role(citation.element, there) or not citation.region):
        listed = redact(", ".join(nearest(citation.element, there)), source)
        problem = f"the {pictures[0].label} screenshot has no {clip(citation.element, 80)}; it has {listed}"
        return _missed(citation, problem)
    if citation.region:
        return _at_region(citation, citation.region, pictures, evidence)
    problem = "no elements are known in it, so none is marked" if citation.element else UNCHECKED
    return CheckedCitation(cited=citation, status="found", pictures=tuple(pictures), problem=problem)


def _at_element(citation: Citation, picture: Picture, matches: list[Box], evidence: FrozenEvidence) -> CheckedCitation:
    box, problem = matches[0], f"the first of {len(matches)} like it" * (len(matches) > 1)
    if citation.region and problem:
        near = citation.region.scaled(_scale(picture, evidence))
        box, problem = min(matches, key=lambda each: near.distance(_rectangle(each))), ""
    element = redact(in_words(box), picture.source)
    return CheckedCitation(
        cited=citation, status="found", pictures=(picture,), rectangle=_rectangle(box), element=element, problem=problem
    )


def _at_region(
    citation: Citation, region: Rectangle, pictures: Sequence[Picture], evidence: FrozenEvidence
) -> CheckedCitation:
    """A region is in the pixels that seats were shown. One that overhangs the edge by under half is trimmed."""
    picture, *others = pictures
    if others:
        return _missed(citation, f"a region needs one picture: {' or '.join(each.label for each in pictures)}")
    width, height = shown = evidence.shown_size(picture)
    if not (inside := region.within(shown)) or 2 * inside.area < region.area:
        return _missed(citation, f"the region {region} lies outside the picture, which is {width}x{height}")
    rectangle = inside.scaled(_scale(picture, evidence))
    return CheckedCitation(cited=citation, status="found", pictures=(picture,), rectangle=rectangle, problem=UNCHECKED)


def _scale(picture: Picture, evidence: FrozenEvidence) -> float:
    return evidence.frozen_size(picture)[0] / evidence.shown_size(picture)[0]


def _rectangle(box: Box) -> Rectangle:
    return Rectangle(x=box.x, y=box.y, width=max(box.width, 1), height=max(box.height, 1))


def _missed(citation: Citation, problem: str) -> CheckedCitation:
    return CheckedCitation(cited=citation, status="not_found", problem=problem)
