"""What a Tier 2 specialist and its auditor answer. The descriptions here are the schema that models see."""

from typing import Literal

from pydantic import Field

from macprobe.records.base import Text
from macprobe.records.packet import Citation, Words, Written

Outcome = Literal["proved", "killed", "inconclusive"]
MAX_CHECKS = 5


class ClaimedCheck(Written):
    command: Words = Field(description="The whole shell command. It will be run again in a fresh copy.")
    exit_status: int | None = Field(None, description="The status that it ended with.")
    output: Text = Field("", description="The part of its output that matters.")


class Finding(Written):
    outcome: Outcome = Field(description="proved: the evidence shows it true. killed: the evidence shows it false.")
    reasoning: Words = Field(description="What you checked and what you saw.")
    citations: tuple[Citation, ...] = Field((), max_length=20)
    checks: tuple[ClaimedCheck, ...] = Field(
        (), max_length=MAX_CHECKS, description="The commands your verdict rests on."
    )
    fix: Text = Field("", description="If something must change, what, in one line.")
    paths: tuple[Text, ...] = Field((), max_length=20, description="The files that the fix would touch.")
    acceptance: Text = Field("", description="A shell command that fails now, and passes once the fix is in.")


class Parts(Written):
    holds: Text = Field("", description='With "partly": the part that holds.')
    fails: Text = Field("", description='With "partly": the part that does not.')

    def before(self, reasoning: str) -> str:
        parts = {"Holds": self.holds, "Does not hold": self.fails}
        return " ".join([*(f"{name}: {part.rstrip('.')}." for name, part in parts.items() if part), reasoning])


class Judgement(Parts):
    borne_out: Literal["true", "partly", "false"] = Field(
        description="true only if what you were shown, or read yourself, establishes all of it."
    )
    reasoning: Words
    citations: tuple[Citation, ...] = Field((), max_length=20)
