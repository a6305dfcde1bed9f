"""What macprobe.toml can say."""

from typing import Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from macprobe.records.base import Record, Text
from macprobe.records.seat import MAX_PANEL, TRIAL_SEATS, USUAL_PANEL, Seat

SEARCH_PERMISSION = "Let seats search the web, with words from the brief and the evidence"
Keys = str | list[str]


class Budget(Record):
    dollars: float = Field(20.0, ge=0, allow_inf_nan=False)
    tokens: PositiveInt = Field(2_000_000, description="Bounds the calls whose price is unknown.")

    def permissions(self, usual: "Budget | None" = None) -> list[str]:
        """Each limit that is above the usual one needs the operator's trust. With no usual one, both."""
        lines = {
            f"Spend up to ${self.dollars:g} on a dive": not usual or self.dollars > usual.dollars,
            f"Use up to {self.tokens:,} tokens of unknown price on a dive": not usual or self.tokens > usual.tokens,
        }
        return [line for line, raised in lines.items() if raised]


class ReviewSettings(Record):
    anti_brief: tuple[Text, ...] = Field((), description="What no review is about, in place of the usual lines.")
    anti_brief_file: Text | None = Field(None, description="A file in the workspace that lists more such lines.")
    guidelines: Text = Field("", description="What every review should know or look for.")
    guidelines_file: Text | None = Field(None, description="A file in the workspace with more guidelines.")

    @field_validator("anti_brief", mode="before", json_schema_input_type=str | list[str])
    @classmethod
    def _listed(cls, written: object) -> object:
        return written.splitlines() if isinstance(written, str) else written


class Settings(Record):
    seat: tuple[Seat, ...] = Field((), description="One [[seat]] for each reviewer. `macprobe init` proposes some.")
    panel: int | None = Field(None, ge=1, le=MAX_PANEL, description="How many seats sit in Tier 1.")
    clerk: bool | Text = Field(True, description="A seat's name, or false for none. True lets macprobe choose.")
    budget: float = Field(Budget().dollars, ge=0, allow_inf_nan=False, description="Dollars for one dive.")
    token_budget: PositiveInt = Field(Budget().tokens, description="Tokens of unknown price for one dive.")
    mcp_budget: float = Field(10.0, ge=0, allow_inf_nan=False, description="Dollars for `macprobe mcp` in 24 hours.")
    mcp_token_budget: PositiveInt = Field(2_000_000, description="Tokens of unknown price for it in 24 hours.")
    search: bool = Field(False, description="Let seats use their provider's web search.")
    max_rounds: int = Field(3, ge=1, le=20, description="The most rounds in a debate.")
    live_checks: bool = Field(True, description="Let seats run commands, and macprobe their checks, in the sandbox.")
    check_folders: tuple[Text, ...] = Field((), description="More folders to mount read-only for live checks.")
    browser: Text | None = Field(None, description="A Chromium to crawl with.")
    review: ReviewSettings = Field(default_factory=ReviewSettings, description="What `macprobe review` tells seats.")
    keys: dict[str, Keys] = Field(
        {}, description="The console's keys, by id. Only in your own settings, never in a workspace's."
    )

    @field_validator("keys", mode="before", json_schema_input_type=dict[str, Keys | dict[str, Keys]])
    @classmethod
    def _by_whole_id(cls, written: object) -> object:
        """TOML reads map.rule = "R" as a table in a table."""
        if not isinstance(written, dict):
            raise ValueError('write a [keys] table, with lines such as map.rule = "R"')
        flat = {name: keys for name, keys in written.items() if not isinstance(keys, dict)}
        if misplaced := [name for name in flat if name in cls.model_fields]:
            raise ValueError(f'"{misplaced[0]}" is a setting and not a key. Move it above [keys]')
        for group in (name for name in written if name not in flat):
            flat |= {f"{group}.{name}": keys for name, keys in written[group].items()}
        for name, keys in flat.items():
            if not all(isinstance(key, str) for key in (keys if isinstance(keys, list) else [keys])):
                raise ValueError(f'{name} takes a key in quotes, such as "R", or a list of them')
        return flat

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        names = [seat.name.casefold() for seat in self.seat]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f'two seats are named "{repeated[0]}"')
        return self

    def over(self, lower: "Settings") -> "Settings":
        """These settings where they speak, and the lower ones elsewhere. A list of seats is replaced whole."""
        return lower.model_copy(update={name: getattr(self, name) for name in self.model_fields_set})

    def clerk_problem(self) -> str | None:
        if isinstance(self.clerk, str) and self.clerk not in self.seats:
            return f'clerk: there is no seat "{self.clerk}"'
        if isinstance(self.clerk, str) and self.seats[self.clerk].trial:
            return "clerk: a trial-size model cannot be the clerk"
        return None

    @property
    def seats(self) -> dict[str, Seat]:
        return {seat.name: seat for seat in self.seat or TRIAL_SEATS}

    @property
    def reviewers(self) -> list[Seat]:
        """A seat that is named as the clerk stays off the panel, unless it is the only one."""
        return [seat for seat in self.seats.values() if seat.name != self.clerk or len(self.seats) == 1]

    @property
    def panel_size(self) -> int:
        listed = len(self.reviewers)
        return min(listed, self.panel or (listed if listed <= MAX_PANEL else USUAL_PANEL))

    @property
    def limits(self) -> Budget:
        return Budget(dollars=self.budget, tokens=self.token_budget)

    def permissions(self, lower: "Settings | None" = None) -> list[str]:
        """What these settings make macprobe send, run or spend beyond the lower ones. The operator trusts each line."""
        lower = lower or Settings()
        both = self.over(lower)
        loosened = {
            SEARCH_PERMISSION: self.search,
            f"Let agents spend up to ${both.mcp_budget:g} a day": both.mcp_budget > lower.mcp_budget,
            f"Let agents use up to {both.mcp_token_budget:,} tokens of unknown price a day": both.mcp_token_budget
            > lower.mcp_token_budget,
            f"Run {self.browser} as the browser": self.browser,
            "Let specialists run commands in the sandbox": both.live_checks and not lower.live_checks,
            "Send claims to a clerk of its choosing": lower.clerk is not True
            and both.clerk not in (False, lower.clerk),
        }
        return [
            *(line for seat in self.seat for line in seat.permissions()),
            *(line for line, applies in loosened.items() if applies),
            *(f"Let specialists read {folder} in the sandbox" for folder in self.check_folders),
            *both.limits.permissions(lower.limits),
        ]
