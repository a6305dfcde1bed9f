"""A seat's answer, as the seat writes it. The descriptions here are the schema that models see."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from macprobe.records.base import Record, Text
from macprobe.records.rectangle import Rectangle
from macprobe.records.text import clip, plain
from macprobe.records.walk import quoted

MAX_CLAIMS = 200
MAX_CITATIONS = 200
TITLE_CHARS = 80
UNSURE = "unsure"
POINTING = ("picture", "element", "region")
"""The fields of a citation that only a dive with pictures asks for."""
_LINE_NUMBERS = re.compile(r"(?:lines?|l|to|\d|\.\.|[-–—,#\s\[\]])+", re.IGNORECASE)


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _span(value: object) -> object:
    """Accept 88, [88], "88-90", "L88 to L90" and {"start": 88, "end": 90} for a pair of line numbers."""
    parts = list(value) if isinstance(value, list | tuple) else [value]
    ends = [end for part in parts for end in (part.values() if isinstance(part, dict) else [part])]
    if value is None or not ends:
        return None
    if (whole := [int(end) for end in ends if isinstance(end, int | float) and end % 1 == 0]) == ends:
        return min(whole), max(whole)
    written = " ".join(map(str, ends))
    numbers = re.findall(r"\d+", written) if _LINE_NUMBERS.fullmatch(written) else []
    return (numbers[0], numbers[-1]) if numbers else value


def _element(value: object) -> object:
    """Accept {"role": "button", "name": "Save"}, and the two as a list."""
    parts = [value.get("role", ""), value.get("name", "")] if isinstance(value, dict) else value
    if isinstance(parts, list) and len(parts) == 2 and any(parts):
        return f"{parts[0] or ''} {quoted(str(parts[1] or ''))}".removesuffix(' ""').strip()
    return value


def _region(value: object) -> object:
    """Accept [10, 20, 300, 40] and "10, 20, 300x40", and parts of pixels. Shares of the picture are not pixels."""
    sides = list(Rectangle.model_fields)
    parts = [value.get(side) for side in sides] if isinstance(value, dict) else value
    numbers = re.findall(r"-?\d{1,9}(?:\.\d+)?", str(parts)) if isinstance(parts, list | str) else []
    if len(numbers) != len(sides) or "%" in str(parts):
        return value
    if all(float(number) <= 1 for number in numbers):
        raise ValueError("a region is in pixels")
    return {side: round(float(number)) for side, number in zip(sides, numbers, strict=True)}


Words = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000),
    BeforeValidator(lambda value: plain(value) if isinstance(value, str) else value),
]
Severity = Annotated[Literal["blocker", "major", "minor"], BeforeValidator(_lower)]
Side = Annotated[Literal["for", "against", "unsure"], BeforeValidator(_lower)]
Leaning = Annotated[Literal["for", "against", "neutral"], BeforeValidator(_lower)]
ClaimKind = Literal["problem", "benefit", "fact"]
Basis = Literal["ran", "read", "recalled"]
Title = Annotated[Text, AfterValidator(lambda title: clip(title, TITLE_CHARS))]
Probability = Annotated[float, Field(ge=0, le=1)]


class Written(Record):
    """Written by a model or a person, who may say null or "" for a field that they mean to leave out."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {name: value for name, value in data.items() if name not in optional or value not in (None, "")}


class Citation(Written):
    source: Text = Field(description="A path or URL, exactly as the evidence names it.")
    lines: Annotated[Annotated[tuple[int, ...], Field(min_length=2, max_length=2)] | None, BeforeValidator(_span)] = (
        Field(None, description="First and last line number.")
    )
    quote: Text = Field("", description="Words copied exactly from those lines, without line numbers.")
    picture: Text = Field("", description="To cite a picture of the source instead: its label.")
    element: Annotated[Text, BeforeValidator(_element)] = Field("", description='Role and name: button "Save".')
    region: Annotated[Rectangle | None, BeforeValidator(_region)] = Field(None, description="In the picture's pixels.")

    @property
    def points(self) -> bool:
        return bool(self.picture or self.element or self.region)


class ClaimCheck(Written):
    command: Words = Field(
        description="A shell command, run offline from the root of the evidence with the project's own tools."
    )
    shows: Words = Field(description="Text that its stdout or stderr holds only if the claim is true.")


class Claim(Written):
    title: Title = Field("", description="The point in at most 80 characters, as a statement.")
    text: Words = Field(description="One self-contained statement that could be shown true or false.")
    kind: Annotated[ClaimKind | None, BeforeValidator(_lower)] = None
    options: tuple[Text, ...] = Field((), description="The ids of the options that it is true of, if not of all.")
    severity: Severity = "major"
    basis: Annotated[Basis | None, BeforeValidator(_lower)] = None
    fix: Text = Field("", description="For a problem: what to do about it, as an instruction of one sentence.")
    probability: Probability | None = Field(None, description="How likely the claim is to be true.")
    crux: Text | None = Field(None, description="A crux id, if this claim is your reason for your side on it.")
    citations: tuple[Citation, ...] = Field((), max_length=MAX_CITATIONS)
    check: ClaimCheck | None = Field(None, description="For a problem that a command can show.")
    leans: Leaning = "neutral"
    """For or against o1. Seats are not asked for it, and it only keeps opposite claims off one side of a row."""

    @model_validator(mode="before")
    @classmethod
    def _title_alone(cls, data: object) -> object:
        return {"text": data["title"]} | data if isinstance(data, dict) and data.get("title") else data


class Packet(Written):
    choice: Words = Field(description='An option id such as "o1", another answer in your own words, or "unsure".')
    conditions: tuple[Words, ...] = Field(
        (), max_length=MAX_CLAIMS, description="What must be done or hold for you to back that choice."
    )
    summary: Annotated[Text, BeforeValidator(lambda value: value or "")] = Field(description="Why, in a few sentences.")
    claims: tuple[Claim, ...] = Field(max_length=MAX_CLAIMS)
    confidence: Probability | None = Field(None, description="How likely your choice is to be right.")
    cruxes: dict[Text, Side] = Field({}, description='Your side on each crux, such as {"x1": "for"}.')
    unknowns: tuple[Words, ...] = Field((), max_length=MAX_CLAIMS, description="Questions the evidence left open.")
    notes: tuple[Words, ...] = Field((), max_length=MAX_CLAIMS, description="What you could not do or see.")
    would_change_mind: Text = Field("", description="The finding that would make you choose otherwise.")
