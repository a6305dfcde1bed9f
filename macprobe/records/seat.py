"""A seat as the settings describe it, and as a dive remembers it."""

import re
import shlex
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)

from macprobe.errors import BadInput
from macprobe.records.base import Record, Text, explain
from macprobe.records.family import UNKNOWN_FAMILY, family_of
from macprobe.records.headers import Headers, described
from macprobe.records.vendors import AGENT_LABS, VENDORS, Vendor

MAX_PANEL = 8
USUAL_PANEL = 3
THIS_MACHINE = "this machine"

Effort = Literal["low", "medium", "high", "xhigh", "max"]
USUAL_EFFORT: Effort = "high"


def _file_safe(name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    if not re.fullmatch(r"\w([\w .-]{0,38}\w)?", name):
        raise ValueError("a seat's name is 1 to 40 letters, digits, spaces, dots or dashes")
    return name


SeatName = Annotated[str, AfterValidator(_file_safe)]


class Panelist(Record):
    """Who sat. It holds no address or key, so a dive from someone else cannot direct a call."""

    name: SeatName
    family: Text
    model: Text | None = None
    destination: Text | None = None
    trial: bool = False
    called: bool = True
    lens: Text | None = None
    effort: Text | None = None


class Seat(Record):
    name: SeatName = Field(description="What the map and --seat call it.")
    model: Text = Field("", description="A litellm model as PROVIDER/NAME, or gguf/ and a file.")
    agent: Text | None = Field(None, description="A coding agent's preset.", json_schema_extra={"enum": [*AGENT_LABS]})
    command: tuple[Text, ...] | None = Field(None, min_length=1, description="Any program that answers a prompt.")
    acp: bool = Field(False, description="Whether the command speaks the Agent Client Protocol.")
    env: tuple[Text, ...] = Field((), description="More environment variables that it needs.")
    folders: tuple[Text, ...] = Field((), description="More folders that an agent's program needs to read.")
    family: Text | None = Field(None, description="The lab that made the model, where its name does not tell.")
    api_base: Text | None = Field(None, description="Another host. It gets no key unless the seat names one.")
    api_key_env: str | None = Field(None, description="The environment variable that holds its key.")
    api_key_command: tuple[Text, ...] | None = Field(None, min_length=1, description="Prints its key.")
    headers: Headers = Field({}, repr=False, description="More HTTP headers. A value may hold ${VARIABLE}.")
    input_price: float | None = Field(None, ge=0, description="Dollars per million tokens.")
    output_price: float | None = Field(None, ge=0, description="Dollars per million tokens.")
    context: PositiveInt | None = Field(None, description="The tokens that the model can hold.")
    max_tokens: PositiveInt | None = Field(None, description="The longest reply, in tokens.")
    effort: Effort | None = Field(None, description="How hard it thinks. Unless set, high where the model takes it.")
    timeout: PositiveFloat = Field(600, description="Seconds for one call.")
    tools: bool | None = Field(None, description="Whether it calls tools, if litellm's list is wrong.")
    vision: bool | None = Field(None, description="Whether it sees pictures, if litellm's list is wrong.")
    lens: Text | None = Field(None, description="A point of view, added to this seat's prompt alone.")

    @field_validator("command", "api_key_command", mode="before", json_schema_input_type=str | list[str])
    @classmethod
    def _words(cls, command: object) -> object:
        return shlex.split(command) if isinstance(command, str) else command

    @model_validator(mode="after")
    def _one_way_to_reach_it(self) -> Self:
        if not (self.model or self.runs):
            raise ValueError("it needs a model, an agent or a command")
        if self.agent and self.command:
            raise ValueError("give an agent or a command, not both")
        if self.acp and not self.command:
            raise ValueError("acp needs the command that starts the agent")
        if self.api_key_env and self.api_key_command:
            raise ValueError("give api_key_env or api_key_command, not both")
        if self.headers and (self.runs or self.embedded):
            raise ValueError("headers are for a model on a server, not for an agent, a command or a GGUF file")
        if self.agent and self.agent not in AGENT_LABS:
            raise ValueError(f'there is no agent "{self.agent}". There are: {", ".join(AGENT_LABS)}')
        return self

    @field_validator("api_base")
    @classmethod
    def _plain_url(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("must be a URL that starts with http:// or https://")
        if "@" in parts.netloc:
            raise ValueError("must not hold a user name or password; name the key's variable in api_key_env")
        return url

    @field_validator("api_key_env")
    @classmethod
    def _variable_name(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Za-z_]\w*", name):
            raise ValueError("must be the name of an environment variable, not the key itself")
        return name

    _key_folder: Path | None = PrivateAttr(None)

    @property
    def key_folder(self) -> Path | None:
        """Where its key command runs, if not in the working folder. No settings file can say."""
        return self._key_folder

    def getting_key_in(self, folder: Path) -> Self:
        seat = self.model_copy()
        seat._key_folder = folder
        return seat

    @property
    def provider(self) -> str:
        prefix, slash, _ = self.model.partition("/")
        return prefix if slash else family_of(self.model)

    @property
    def trial(self) -> bool:
        return self.provider == "trial" and not self.runs

    @property
    def embedded(self) -> bool:
        return self.provider in ("trial", "gguf") and not self.runs

    @property
    def ollama(self) -> bool:
        return self.provider in ("ollama", "ollama_chat") and not self.runs

    @property
    def is_agent(self) -> bool:
        """Whether it reads the evidence with tools of its own."""
        return bool(self.agent) or self.acp

    @property
    def runs(self) -> str | None:
        """The program, for a seat that is one."""
        return self.agent or (shlex.join(self.command) if self.command else None)

    @property
    def program(self) -> str:
        """The agent or command that it runs, if any."""
        files = [word for n, word in enumerate(self.command or ()) if n == 0 or PurePath(word).is_absolute()]
        return self.agent or " ".join(PurePath(file).name for file in files)

    @property
    def label(self) -> str:
        """What weights are kept under."""
        return ": ".join(filter(None, (self.program, self.model)))

    @property
    def lab(self) -> str:
        if self.family:
            return self.family.strip().lower()
        named = family_of(self.model)
        return AGENT_LABS[self.agent] if named == UNKNOWN_FAMILY and self.agent and not self.api_base else named

    @property
    def vendor(self) -> Vendor | None:
        return None if self.api_base or self.runs else VENDORS.get(self.provider)

    @property
    def key_variable(self) -> str | None:
        """A vendor's usual key is only ever sent to that vendor's own host."""
        return self.api_key_env or (self.vendor.key_variable if self.vendor and not self.api_key_command else None)

    @property
    def destination(self) -> str:
        if self.embedded:
            return THIS_MACHINE
        if self.api_base:
            return urlsplit(self.api_base).netloc
        if self.runs:
            return f"wherever {self.program} sends it"
        return self.vendor.host if self.vendor else f"the {self.provider} provider's own host"

    def permissions(self) -> list[str]:
        """What sitting makes macprobe run or send."""
        getting_key = [f"Run {shlex.join(self.api_key_command)} to get a key"] if self.api_key_command else []
        if self.embedded:
            return getting_key + [f"Load and run the model {self.model} on this machine"] * (not self.trial)
        terms = [
            f"at {self.api_base}" if self.runs and self.api_base else "",
            *(f"with ${name}" for name in self.env),
            *(f"able to read {folder}" for folder in self.folders),
            "with that key" if getting_key else f"with the key in ${self.key_variable}" if self.key_variable else "",
            *(described(name, value) for name, value in self.headers.items()),
            # The budget is only as good as the prices.
            f"counted at ${self.input_price:g} in" if self.input_price is not None else "",
            f"counted at ${self.output_price:g} out" if self.output_price is not None else "",
        ]
        running = f"Run {self.runs} {self.model}".strip() + " on a copy of the evidence"
        sending = f"Send briefs and evidence to {self.model} at {self.api_base or self.destination}"
        return [*getting_key, ", ".join(filter(None, [running if self.runs else sending, *terms]))]

    @property
    def panelist(self) -> Panelist:
        return Panelist(
            name=self.name,
            family=self.lab,
            model=self.label,
            destination=self.destination,
            trial=self.trial,
            lens=self.lens,
        )


TRIAL_SEATS = (
    Seat(name="granite", model="trial/granite-4.0-350m"),
    Seat(name="smollm", model="trial/smollm2-360m"),
)


def families(panelists: Iterable[Panelist]) -> list[str]:
    """The distinct labs. An unknown one is no evidence of diversity."""
    return sorted({panelist.family for panelist in panelists} - {UNKNOWN_FAMILY})


def outsider(name: str, model: str | None, family: str | None, lens: str | None = None) -> Panelist:
    """The author of a packet that was written elsewhere."""
    try:
        lab = (family or family_of(model or "")).strip().lower()
        return Panelist(name=name, model=model, family=lab, called=False, lens=lens)
    except ValidationError as error:
        raise BadInput(f'Seat "{name}": {explain(error)}.') from None
