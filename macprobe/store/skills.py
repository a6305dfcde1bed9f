"""Finding skills: folders with a SKILL.md in the Agent Skills format."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import yaml

from macprobe.errors import BadFile, BadInput
from macprobe.records.skill import Origin, Skill
from macprobe.records.text import clip, one_line, plain
from macprobe.store import places
from macprobe.store.base import Base
from macprobe.store.files import read_text

MAX_SKILL_BYTES = 200_000

_FRONT_MATTER = re.compile(r"(\s*---[^\S\n]*\n.*?)^---[^\S\n]*$(.*)", re.DOTALL | re.MULTILINE)
_NAME = re.compile(r"(?=.{1,64}$)[^\W_]+(?:-[^\W_]+)*")


@dataclass
class Shelf:
    skills: dict[str, Skill] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def find_skills(workspace_root: Path, base: Base | None = None) -> Shelf:
    """The workspace's skills override the user's, which override the built-in ones."""
    shelf = Shelf()
    built_in, own = places.bundled("skills"), workspace_root / "skills"
    is_macprobe = own.is_dir() and built_in.is_dir() and own.samefile(built_in)
    _stock(shelf, _files(base.original(own) if base and is_macprobe else built_in), "built-in")
    _stock(shelf, _files(places.config_home() / "skills"), "user")
    if base and not is_macprobe:
        committed = base.original(own)
        _stock(shelf, _files(committed), "workspace", within=committed.parent)
        _stock(shelf, base.own(_files(own)), "workspace", within=workspace_root)
    elif not is_macprobe:
        _stock(shelf, _files(own), "workspace", within=workspace_root)
    shelf.skills = dict(sorted(shelf.skills.items()))
    return shelf


def _files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/[Ss][Kk][Ii][Ll][Ll].md"))


def _stock(shelf: Shelf, files: list[Path], origin: Origin, within: Path | None = None) -> None:
    for path in files:
        try:
            if skill := _parse(_read(path, within), path.parent.name, origin):
                shelf.skills[skill.name] = skill
        except BadFile as error:
            shelf.problems.append(plain(str(error)))
        except BadInput as cause:
            shelf.problems.append(plain(f"{path}: {cause}"))
        except OSError as error:
            shelf.problems.append(plain(f"{path}: {error.strerror}."))


def _read(path: Path, within: Path | None) -> str:
    size = path.stat().st_size
    # A skill is sent to a model, so a link in a cloned repository must not reach the operator's other files.
    if within and not (path.resolve().is_relative_to(within.resolve()) and path.resolve().suffix == ".md"):
        raise BadInput("it links outside the workspace, or to something other than Markdown.")
    if size > MAX_SKILL_BYTES or not path.is_file():
        raise BadInput(f"it must be a file of at most {MAX_SKILL_BYTES:,} bytes.")
    return read_text(path)


@lru_cache
def _parse(text: str, folder: str, origin: Origin) -> Skill | None:
    """None for the skill that `connect` installs, since people link one folder of skills into every tool."""
    if not (parts := _FRONT_MATTER.match(text)):
        raise BadInput('it must begin with a name and a description between two "---" lines.')
    fields = _fields(plain(parts[1]).replace("\xa0", " "))  # as pasted from a terminal or a web page
    if isinstance(metadata := fields.get("metadata"), dict) and metadata.get("audience") == "macprobe-callers":
        return None
    if not (body := parts[2].strip()):
        raise BadInput("there are no instructions after the front matter.")
    name, description = _name(fields, folder), _words(fields, "description")
    return Skill(name=name, description=description, body=body, origin=origin, keywords=_keywords(fields))


def _fields(front_matter: str) -> dict[str, object]:
    try:
        # This loader gives only strings, lists and maps: a skill named "no" or "2024" keeps its name.
        fields = yaml.load(front_matter, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise BadInput(f'{line}{error.problem}. A value that holds ": " needs quotes.') from None
    except (yaml.YAMLError, RecursionError):
        raise BadInput("the front matter is not valid YAML.") from None
    if not isinstance(fields, dict):
        raise BadInput('the front matter must be lines of "key: value".')
    return fields


def _words(fields: dict[str, object], key: str) -> str:
    value = fields.get(key)
    if not isinstance(value, str) or not value.strip():
        raise BadInput(f'the front matter needs a "{key}" in plain text.')
    return one_line(value)


def _name(fields: dict[str, object], folder: str) -> str:
    name = _words(fields, "name")
    if not _NAME.fullmatch(name) or name != name.lower():
        raise BadInput(f'the name "{clip(name, 70)}" must be at most 64 lower-case letters, digits and hyphens.')
    if name != folder:
        raise BadInput(f'the name "{name}" must be the same as its folder\'s, "{folder}".')
    return name


def _keywords(fields: dict[str, object]) -> tuple[str, ...]:
    metadata = fields.get("metadata") or {}
    written = metadata.get("keywords", "") if isinstance(metadata, dict) else None
    words = written.split(",") if isinstance(written, str) else written
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise BadInput('"metadata" must hold "keywords" as words separated by commas.')
    return tuple(filter(None, map(one_line, words)))
