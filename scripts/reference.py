"""Write the settings' schema and the manual's generated parts. With --check, fail if they have drifted."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import get_args

import click
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from macprobe.cli.verbs import SECTIONS, VERBS
from macprobe.records.dive import STAGE_NAMES
from macprobe.records.map.appendix import Stress
from macprobe.records.seat import Seat
from macprobe.records.settings import ReviewSettings, Settings
from macprobe.tui.keys import key_name
from macprobe.tui.keys.table import GROUPS
from macprobe.views.terminal.method import METHOD

DOCS = Path(__file__).parent.parent / "docs"
SCHEMA = DOCS.parent / "macprobe" / "macprobe.schema.json"
COMMON = ("as_json", "config", "verbose")


def flow() -> Iterator[str]:
    yield from ("```mermaid", "flowchart TD")
    yield from (f'    {stage}["<b>{STAGE_NAMES[stage]}</b><br>{does}"]' for stage, does in METHOD.items())
    yield from (f"    {one} --> {other}" for one, other in pairwise(METHOD))
    yield f"    map <-. optional .-> stress([{', '.join(get_args(Stress))}])"
    yield from ("    map -. skip .-> plan", "    retro -- lessons and weights --> brief", "```")


def keys() -> Iterator[str]:
    for name, group in GROUPS.items():
        yield from (f"### Keys: {group.title}", "", "| Key | Does | Id |", "|---|---|---|")
        for key in group.keys:
            names = " ".join(f"`{key_name(each)}`" for each in key.keys.split(","))
            yield f"| {names} | {key.does} | `{name}.{key.name}` |"
        yield ""


def settings() -> Iterator[str]:
    tables: dict[str, type[BaseModel]] = {"Setting": Settings, "In `[[seat]]`": Seat, "In `[review]`": ReviewSettings}
    for title, model in tables.items():
        yield from (f"| {title} | Default | Meaning |", "|---|---|---|")
        for name, field in model.model_fields.items():
            default = f"`{json.dumps(field.default)}`" if isinstance(field.default, int | float) else ""
            yield f"| `{name}` | {default} | {field.description} |"
        yield ""


def commands() -> Iterator[str]:
    for title, names in SECTIONS.items():
        yield from (f"### {title}", "")
        for name in names:
            yield from described(VERBS[name], "macprobe")


def described(command: click.Command, prefix: str) -> Iterator[str]:
    name, context = f"{prefix} {command.name}", click.Context(command)
    if isinstance(command, click.Group):
        for each in command.commands.values():
            yield from described(each, name)
        return
    usage = " ".join([name, *command.collect_usage_pieces(context)[1:]])
    yield from (f"#### `{usage}`", "", " ".join((command.help or "").split()), "")
    own = [each for each in command.params if isinstance(each, click.Option) and each.name not in COMMON]
    records = [record for each in own if (record := each.get_help_record(context))]
    yield from (f"- `{flags}` {' '.join(words.split())}".rstrip() for flags, words in records)
    yield from [""] * bool(records)


class ForToml(GenerateJsonSchema):
    """TOML has no null: a setting is left out instead."""

    def nullable_schema(self, schema):
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema):
        return {word: value for word, value in super().default_schema(schema).items() if value is not None}

    def field_title_should_be_set(self, schema):
        return False


def settings_schema() -> str:
    """In draft 7, which the most editors read."""
    schema = Settings.model_json_schema(ref_template="#/definitions/{model}", schema_generator=ForToml)
    schema["definitions"] = schema.pop("$defs")
    about = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "macprobe.toml"}
    return json.dumps(about | schema | about, indent=2) + "\n"


def filled(page: Path, *parts: Callable[[], Iterator[str]]) -> str:
    """The page, with one part in each of its generated places, in order."""
    text = page.read_text()
    places = list(re.finditer(r"(?s)<!-- generated[^>]*>\n(.*?)<!-- end -->", text))
    for place, part in reversed(list(zip(places, parts, strict=True))):
        generated = "\n".join(part()).strip()
        text = f"{text[: place.start(1)]}\n{generated}\n\n{text[place.end(1) :]}"
    return text


def main(check: bool) -> int:
    pages = {DOCS / "method.md": (flow,), DOCS / "reference.md": (settings, commands, keys)}
    wanted = {page: filled(page, *parts) for page, parts in pages.items()} | {SCHEMA: settings_schema()}
    drifted = [path for path, text in wanted.items() if path.read_text() != text]
    if check and drifted:
        print(f"Out of date: {', '.join(path.name for path in drifted)}. Run scripts/reference.py.", file=sys.stderr)
        return 1
    for path in drifted:
        path.write_text(wanted[path])
    return 0


if __name__ == "__main__":
    sys.exit(main("--check" in sys.argv))
