"""The bundled cases. Each is one text in two forms, which differ only where the flaw is."""

import tomllib
from importlib.resources import files
from typing import Literal

from macprobe.records.base import Record
from macprobe.records.brief import Brief, Evidence

Form = Literal["flawed", "fixed"]
FORMS: tuple[Form, ...] = ("flawed", "fixed")
_GAP = "{{}}"
_NEAR_LINES = 3


class Case(Record):
    name: str
    kind: str
    title: str
    file: str
    text: str
    flawed: str
    fixed: str

    @property
    def brief(self) -> Brief:
        """The same for both forms."""
        return Brief(
            title=self.title,
            question=f"Should {self.file} ship as it is, or be held? Ship it if it is sound. "
            "Hold it if it has a defect that must be mended first.",
            options=("Ship", "Hold"),
            anti_brief=("Not about style, tests, extra features or anything outside this file",),
            kind=self.kind,
            evidence=Evidence(files=(self.file,)),
        )

    def written(self, form: Form) -> str:
        return self.text.replace(_GAP, self.flawed if form == "flawed" else self.fixed)

    def points_at_flaw(self, lines: tuple[int, int]) -> bool:
        """The lines touch the flaw and stay near it: to cite the whole file is to point at nothing."""
        first = self.text.partition(_GAP)[0].count("\n") + 1
        last = first + self.flawed.count("\n")
        return first - _NEAR_LINES <= lines[0] <= last and first <= lines[1] <= last + _NEAR_LINES


def bundled_cases() -> list[Case]:
    text = files(__package__).joinpath("cases.toml").read_text(encoding="utf-8")
    return [Case.model_validate(case) for case in tomllib.loads(text)["case"]]
