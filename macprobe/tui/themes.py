"""The light and dark themes, and which one the operator last chose."""

from textual.theme import Theme

from macprobe.store import places
from macprobe.store.files import write_whole
from macprobe.views.terminal.palette import DARK, LIGHT, Palette

PALETTES = {"dark": DARK, "light": LIGHT}


def textual_theme(name: str, palette: Palette) -> Theme:
    return Theme(
        name=name,
        dark=name == "dark",
        primary=palette.accent,
        secondary=palette.violet,
        accent=palette.accent,
        success=palette.green,
        warning=palette.amber,
        error=palette.red,
        foreground=palette.text,
        background=palette.background,
        surface=palette.surface,
        panel=palette.raised,
        variables={
            "border-blurred": palette.faint,
            "footer-background": palette.surface,
            "footer-key-foreground": palette.accent,
            "footer-description-foreground": palette.muted,
            "scrollbar": palette.faint,
            "scrollbar-background": palette.background,
        },
    )


def chosen_theme() -> str:
    path = places.state_home() / "theme"
    return "light" if path.exists() and path.read_bytes() == b"light" else "dark"


def remember_theme(name: str) -> None:
    write_whole(places.state_home() / "theme", name)
