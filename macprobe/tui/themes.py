"""The light and dark themes."""

from textual.theme import Theme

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
