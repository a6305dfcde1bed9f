"""A seat's answer, as the seat writes it. The descriptions here are the schema that models see."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from macprobe.records.base import Record, Text
from macprobe.records.text import plain

MAX_CLAIMS = 200
MAX_CITATIONS = 200
UNSURE = "unsure"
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


Words = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000),
    BeforeValidator(lambda value: plain(value) if isinstance(value, str) else value),
]
Severity = Annotated[Literal["blocker", "major", "minor"], BeforeValidator(_lower)]
Side = Annotated[Literal["for", "against", "unsure"], BeforeValidator(_lower)]
Leaning = Annotated[Literal["for", "against", "neutral"], BeforeValidator(_lower)]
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


class Claim(Written):
    text: Words = Field(description="One self-contained statement that could be shown true or false.")
    severity: Severity = Field("major", description="A blocker must be settled before anyone decides.")
    leans: Leaning = Field(
        "neutral", description="Whether this speaks for or against the proposal, as the task names it."
    )
    probability: Probability | None = Field(None, description="How likely the claim is to be true.")
    crux: Text | None = Field(None, description="A crux id, if this claim is your reason for your side on it.")
    citations: tuple[Citation, ...] = Field((), max_length=MAX_CITATIONS)


class Packet(Written):
    choice: Words = Field(description='An option id such as "o1", another answer in your own words, or "unsure".')
    summary: Annotated[Text, BeforeValidator(lambda value: value or "")] = Field(description="Why, in a few sentences.")
    claims: tuple[Claim, ...] = Field(max_length=MAX_CLAIMS)
    confidence: Probability | None = Field(None, description="How likely your choice is to be right.")
    cruxes: dict[Text, Side] = Field({}, description='Your side on each crux, such as {"x1": "for"}.')
    unknowns: tuple[Words, ...] = Field((), max_length=MAX_CLAIMS, description="Questions the evidence left open.")
    would_change_mind: Text = Field("", description="The finding that would make you choose otherwise.")
