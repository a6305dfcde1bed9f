"""An outside answer as it was read, and the filer's corrections to that reading."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pydantic import ValidationError

from macprobe.errors import BadInput
from macprobe.records.base import explain
from macprobe.records.brief import Brief, option_chosen
from macprobe.records.packet import Claim, Packet
from macprobe.records.text import counted

CHOICE = "choice"
SIDES = ("for", "against", "unsure")


def claim_id(place: int) -> str:
    return f"c{place + 1}"


@dataclass(frozen=True)
class Review:
    packet: Packet
    original: str | None = None
    """The prose that it was read from. None for JSON."""
    doubts: Mapping[str, str] = field(default_factory=dict)
    """What the rules could not tell, by "choice", crux id or claim id. The packet has the reading that claims least."""
    corrected: tuple[str, ...] = ()
    """Which of those keys the filer changed."""
    dropped: tuple[str, ...] = ()
    """What its JSON held that could not be filed."""

    @property
    def claims(self) -> dict[str, Claim]:
        return {claim_id(place): claim for place, claim in enumerate(self.packet.claims)}

    @property
    def blockers(self) -> list[str]:
        return [key for key, claim in self.claims.items() if claim.severity == "blocker"]

    def with_choice(self, choice: str, brief: Brief) -> "Review":
        chosen = option_chosen(f"o{choice}" if choice.isdigit() else choice, brief)
        if not chosen and re.fullmatch(r"o?\d+", choice.strip(), re.IGNORECASE):
            raise BadInput(f'The brief has no option "{choice}". It has: {", ".join(brief.options_by_id) or "none"}.')
        return self._changed(CHOICE, choice=chosen or choice)

    def with_side(self, crux: str, side: str, brief: Brief) -> "Review":
        if crux not in brief.cruxes_by_id:
            raise BadInput(f'The brief has no crux "{crux}". It has: {", ".join(brief.cruxes_by_id) or "none"}.')
        if side not in SIDES:
            raise BadInput(f'A side on {crux} is for, against or unsure, and not "{side}".')
        return self._changed(crux, cruxes={**self.packet.cruxes, crux: side})

    def with_blocker(self, key: str, blocks: bool) -> "Review":
        claims, key = self.claims, f"c{key}" if key.isdigit() else key
        if key not in claims:
            raise BadInput(f'The review has no claim "{key}". It has {counted(len(claims), "claim")}, from c1 on.')
        if blocks != (key in self.blockers):
            claims[key] = claims[key].model_copy(update={"severity": "blocker" if blocks else "major"})
        return self._changed(key, claims=tuple(claims.values()))

    def as_typed(self, correction: str, brief: Brief) -> "Review":
        """With "choice o2", "o2", "x1 against", or "c3", which makes that claim a blocker or no longer one."""
        key, words = [*re.split(r"[\s:=]+", correction.strip(), maxsplit=1), ""][:2]
        key = key.lower()
        if key == CHOICE or (re.fullmatch(r"o\d+|unsure", key) and not words):
            return self.with_choice(words if key == CHOICE else key, brief)
        if re.fullmatch(r"x\d+", key):
            return self.with_side(key, words.lower(), brief)
        if re.fullmatch(r"c\d+", key) and not words:
            return self.with_blocker(key, key not in self.blockers)
        raise BadInput(f'"{correction}" is none of the corrections above.')

    def report(self) -> dict[str, object]:
        return {
            "choice": self.packet.choice,
            "cruxes": self.packet.cruxes,
            "blockers": self.blockers,
            "claims": [{"id": key, "severity": each.severity, "text": each.text} for key, each in self.claims.items()],
            "doubts": dict(self.doubts),
            "dropped": list(self.dropped),
            "corrected": list(self.corrected),
        }

    def _changed(self, key: str, **fields: object) -> "Review":
        try:
            packet = Packet.model_validate(dict(self.packet) | fields)
        except ValidationError as error:
            raise BadInput(f"{explain(error)}.") from None
        corrected = self.corrected if packet == self.packet else tuple(dict.fromkeys((*self.corrected, key)))
        doubts = {about: why for about, why in self.doubts.items() if about != key}
        return replace(self, packet=packet, doubts=doubts, corrected=corrected)
