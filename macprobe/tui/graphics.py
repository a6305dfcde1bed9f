"""Pictures outside the character cells: in a terminal that can draw them, or in the system's viewer."""

import fcntl
import logging
import os
import select
import struct
import termios
import tty
import webbrowser
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.app import App

from macprobe.errors import BadInput

if TYPE_CHECKING:
    from textual_image.widget._base import Image

LATE_SECONDS = 1


@cache
def image_widget(app: App[Any]) -> "type[Image] | None":
    """The widget for real images, if the terminal draws them. It is asked when the first picture is shown."""
    if app.is_headless or not _may_draw_images():
        return None
    # The library asks the terminal as it is imported, and Textual would take the answers for keys.
    with app.suspend():
        try:
            widgets = _import_asking()
        except Exception:
            logging.getLogger(__name__).debug("The terminal could not be asked about images", exc_info=True)
            return None
    drawn = {widgets.SixelRenderable: widgets.SixelImage, widgets.TGPRenderable: widgets.TGPImage}
    return drawn.get(widgets.AutoRenderable)


def _may_draw_images() -> bool:
    """One that does tells its size in pixels. tmux and screen answer for themselves, not for the terminal."""
    if "TMUX" in os.environ or "STY" in os.environ or not (os.isatty(0) and os.isatty(1)):
        return False
    return all(struct.unpack("4H", fcntl.ioctl(1, termios.TIOCGWINSZ, bytes(8))))


def _import_asking() -> Any:
    mode = termios.tcgetattr(0)
    tty.setcbreak(0)
    try:
        return import_module("textual_image.widget")
    finally:
        _discard_late_answers()
        termios.tcsetattr(0, termios.TCSANOW, mode)


def _discard_late_answers() -> None:
    """Over a slow link they come after the library has given up. A terminal answers in order, so one more ends them."""
    os.write(1, b"\r\x1b[2K\x1b[5n")
    heard = b""
    while b"\x1b[0n" not in heard and select.select([0], [], [], LATE_SECONDS)[0] and (more := os.read(0, 1)):
        heard += more


def open_outside(app: App[Any], picture: Path) -> None:
    with app.suspend():  # the system's viewer may be a text browser
        opened = webbrowser.open(picture.as_uri())
    if not opened:
        raise BadInput(f"No viewer was found. The picture is {picture}")
