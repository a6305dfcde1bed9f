"""A job's work as it happens."""

import json
import re
import time

from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.text import Text

from macprobe.records.text import clip, plain
from macprobe.tui.visit import JobView
from macprobe.views.terminal.layout import stack

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)(?:"(\s*:)?|\\?$)', re.DOTALL)
_SHOWN_CHARS = 2_500


def spinner(job: JobView) -> Text:
    elapsed = time.monotonic() - job.started
    return Text.assemble((_SPINNER[int(elapsed * 10) % len(_SPINNER)], "accent"), (f" {elapsed:.0f} s", "muted"))


def working(job: JobView, chars: int = _SHOWN_CHARS) -> Group:
    """What the job has said so far, and under that what it is doing."""
    doing = Text.assemble(spinner(job), (f"  {clip(plain(job.doing), 160)}", "muted"))
    bar: RenderableType | None = None
    if job.total:
        bar = ProgressBar(job.total, job.done, width=60, style="faint", complete_style="accent", finished_style="good")
        doing.append(f" {job.done / job.total:.0%}", "muted")
    return stack([Text(readable(job.said)[-chars:]) if job.said else None, doing, bar])


def readable(stream: str) -> str:
    """An answer arrives as JSON that is not yet whole. Its strings are the part worth watching."""
    prose, brace, rest = stream.partition("{")
    strings = (_unescaped(found[1]) for found in _STRING.finditer(rest) if not found[2]) if brace else ()
    return plain("\n".join(filter(None, [prose.replace("```json", "").strip(), *strings])))


def _unescaped(body: str) -> str:
    try:
        return str(json.loads(f'"{body}"', strict=False))
    except ValueError:  # cut in the middle of an escape
        return body
