"""Terminals that do not speak UTF-8 get the nearest signs that they have."""

import codecs
import io
import sys
import unicodedata

import click

_SIGNS = {
    "-": "─━╌═–—−▔▁▬╸╺",
    "|": "│┃║▌▐▏▕▎▊",
    "+": "┌┐└┘├┤┬┴┼╭╮╰╯┏┓┗┛⊕✓",
    "*": "•●◉▪‣±⠇⠋⠏⠙⠦⠧⠴⠸⠹⠼",
    "o": "○◦",
    ".": "·…⋯",
    "x": "×✗",
    "~": "≈",
    "<": "←",
    ">": "→▶",
    "^": "↑▲",
    "v": "↓▼",
    "#": "█▀▄▂▃▅▆▇▉▋▍",
    "'": "‘’",
    '"': "“”",
}
_NEAREST = {sign: plain for plain, signs in _SIGNS.items() for sign in signs} | {"⊖": "-"}
_HANDLER = "macprobe-nearest"


def _nearest(error: UnicodeError) -> tuple[str, int]:
    """One character for one, so that columns stay in line."""
    assert isinstance(error, UnicodeEncodeError)
    sign = error.object[error.start]
    unaccented = unicodedata.normalize("NFKD", sign).encode("ascii", "ignore").decode()[:1]
    return _NEAREST.get(sign) or unaccented or "?", error.start + 1


def fit_output() -> None:
    codecs.register_error(_HANDLER, _nearest)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and codecs.lookup(stream.encoding).name != "utf-8":
            stream.reconfigure(errors=_HANDLER)


def print_document(text: str) -> None:
    """Into a pipe or a file it goes as UTF-8, with nothing replaced."""
    click.echo(text if sys.stdout.isatty() else text.encode(), nl=False)
