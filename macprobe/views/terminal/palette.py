"""The named styles. Each meaning also has a word or a sign, so none depends on colour."""

from typing import NamedTuple

from rich.theme import Theme


class Palette(NamedTuple):
    text: str
    muted: str
    faint: str
    accent: str
    red: str
    amber: str
    green: str
    violet: str
    background: str
    surface: str
    raised: str

    def styles(self) -> Theme:
        colours = {
            "muted": self.muted,
            "faint": self.faint,
            "accent": self.accent,
            "bad": self.red,
            "caution": self.amber,
            "good": self.green,
            "violet": self.violet,
        }
        buckets = {"disagree": self.red, "unknown": self.amber, "agree": self.green, "out": self.muted}
        buckets |= {"settled": self.accent, "questions": self.muted}
        return Theme(
            colours
            | {f"{name}.bold": f"bold {colour}" for name, colour in colours.items()}
            | {bucket: f"bold {colour}" for bucket, colour in buckets.items()}
            | {"removed": f"strike {self.red}", "added": f"underline {self.green}"}
            | {"key": f"bold reverse {self.accent}", "cursor": f"bold on {self.raised}", "cited": f"on {self.raised}"}
        )


DARK = Palette(
    "#dfe3ea",
    "#939cab",
    "#4d5564",
    "#6cb6ff",
    "#ff8189",
    "#e9b65c",
    "#7fd490",
    "#c8a2ff",
    "#12151b",
    "#1a1e26",
    "#2a3140",
)
LIGHT = Palette(
    "#1e232b",
    "#5a6472",
    "#b3bac4",
    "#0b5fc4",
    "#bf2433",
    "#8a5a00",
    "#1a7334",
    "#7a3dc2",
    "#fcfcfa",
    "#f0f1f2",
    "#dbe4f0",
)
TERMINAL = Palette(
    "default", "dim", "dim", "blue", "red", "yellow", "green", "magenta", "default", "default", "default"
)
