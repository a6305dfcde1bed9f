"""Write the parts of the manual that come from the code. With --check, fail if they have drifted."""

import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import get_args

import click
from textual.binding import Binding
from textual.keys import format_key

from macprobe.cli import SECTIONS
from macprobe.records.dive import STAGE_NAMES
from macprobe.records.map.appendix import Stress
from macprobe.tui import navigator
from macprobe.tui.app import ConsoleApp
from macprobe.tui.screens.doctrine import DoctrineScreen
from macprobe.tui.screens.home import HomeScreen
from macprobe.views.terminal.method import METHOD

DOCS = Path(__file__).parent.parent / "docs"
SCREENS = {
    "Everywhere": ConsoleApp,
    "Home": HomeScreen,
    "Brief": navigator.BriefScreen,
    "Every screen of a dive": navigator.DiveScreen,
    "Freeze": navigator.FreezeScreen,
    "Before launch": navigator.LaunchScreen,
    "Tier 1": navigator.Tier1Screen,
    "Map": navigator.MapScreen,
    "An audit's doctrine": DoctrineScreen,
    "Tier 2": navigator.Tier2Screen,
    "Plan": navigator.PlanScreen,
    "Retro": navigator.RetroScreen,
    "Hardening": navigator.HardenScreen,
}


def flow() -> Iterator[str]:
    yield from ("```mermaid", "flowchart TD")
    yield from (f'    {stage}["<b>{STAGE_NAMES[stage]}</b><br>{does}"]' for stage, does in METHOD.items())
    yield from (f"    {one} --> {other}" for one, other in pairwise(METHOD))
    yield f"    map <-. optional .-> stress([{', '.join(get_args(Stress))}])"
    yield from ("    map -. skip .-> plan", "    retro -- lessons and weights --> brief", "```")


def keys() -> Iterator[str]:
    for title, screen in SCREENS.items():
        yield from (f"## {title}", "", "| Key | Does |", "|---|---|")
        for binding in screen.BINDINGS:
            if isinstance(binding, Binding) and binding.tooltip:
                names = (key if key in ("enter", "escape") else format_key(key) for key in binding.key.split(","))
                yield f"| {' '.join(f'`{name}`' for name in names)} | {binding.tooltip} |"
        yield ""


def commands() -> Iterator[str]:
    for title, verbs in SECTIONS.items():
        yield from (f"## {title}", "")
        for verb in verbs:
            yield from described(verb, "macprobe")


def described(command: click.Command, prefix: str) -> Iterator[str]:
    name, context = f"{prefix} {command.name}", click.Context(command)
    if isinstance(command, click.Group):
        for each in command.commands.values():
            yield from described(each, name)
        return
    usage = " ".join([name, *command.collect_usage_pieces(context)[1:]])
    yield from (f"### `{usage}`", "", " ".join((command.help or "").split()), "")
    own = [each for each in command.params if isinstance(each, click.Option) and each.name not in ("as_json", "config")]
    records = [record for each in own if (record := each.get_help_record(context))]
    yield from (f"- `{flags}` {' '.join(words.split())}".rstrip() for flags, words in records)
    yield from [""] * bool(records)


def main(check: bool) -> int:
    drifted = []
    for name, part in {"method.md": flow, "keys.md": keys, "commands.md": commands}.items():
        text, generated = (DOCS / name).read_text(), "\n".join(part()).strip()
        start, end = re.search(r"(?s)<!-- generated[^>]*>\n(.*)<!-- end -->", text).span(1)
        if text[start:end] != f"\n{generated}\n\n":
            drifted.append(name)
            if not check:
                (DOCS / name).write_text(f"{text[:start]}\n{generated}\n\n{text[end:]}")
    if check and drifted:
        print(f"Out of date: {', '.join(drifted)}. Run scripts/reference.py.", file=sys.stderr)
    return int(check and bool(drifted))


if __name__ == "__main__":
    sys.exit(main("--check" in sys.argv))
