"""The files that an installed program needs in order to run, besides the system's."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from macprobe.sandbox.toolchain import is_personal, python_behind
from macprobe.sandbox.views import within

# Version managers' shims find their installations through HOME, which a preset changes.
SHIM_HOMES = {"VOLTA_HOME": ".volta", "ASDF_DATA_DIR": ".asdf", "MISE_DATA_DIR": ".local/share/mise"}
# Wrapper scripts call these without naming them in their first line, and agents search with rg.
_HELPERS = ("node", "asdf", "rg")
_LIBRARIES = ("lib", "lib64", "libexec")
_HOMEBREW = ("Cellar", "opt", "lib", "etc/openssl@3", "etc/ca-certificates")
# Where npm's local installs, and pnpm's global ones, keep the packages that a wrapper script starts.
_BESIDE_A_WRAPPER = ("node_modules", "global", ".pnpm")


def shim_homes() -> dict[str, str]:
    return {name: os.environ.get(name) or str(Path.home() / folder) for name, folder in SHIM_HOMES.items()}


def runtime_of(program: Path, path: str, live: tuple[Path, ...]) -> list[Path]:
    """The program, its interpreters and their packages, given its PATH. Nothing in `live` is shown on a guess."""
    helpers = (shutil.which(name, path=path) for name in _HELPERS)
    programs = [program, *map(Path, filter(None, helpers))]
    for each in programs:  # The list grows as it is walked.
        programs += [found for found in _interpreters(each, path) if found not in programs]
    folders = [folder for each in programs for folder in _installation(each)]
    folders += [
        folder for each in programs for folder in _likely_parts(each.resolve()) if not within(folder.resolve(), live)
    ]
    return [*programs, *(folder for folder in folders if folder.is_dir() and not is_personal(folder.resolve()))]


def links_on_the_way(path: Path) -> dict[Path, Path]:
    """Each symbolic link that leads to `path`, with its target as written."""
    links: dict[Path, Path] = {}
    for step in (path, *path.parents):
        if step.is_symlink() and step.exists():
            link = step.parent.resolve() / step.name
            links |= {link: link.readlink()} | links_on_the_way(link.parent / link.readlink())
    return links


def _interpreters(program: Path, path: str) -> list[Path]:
    if not os.access(program, os.R_OK):
        return []
    with program.open("rb") as file:
        line = file.readline(512)
    words = os.fsdecode(line[2:]).split() if line.startswith(b"#!") else []
    return [Path(found).absolute() for word in words if (found := shutil.which(word, path=path))]


def _likely_parts(program: Path) -> Iterator[Path]:
    yield from (program.parent / name for name in _BESIDE_A_WRAPPER)
    if program.parent.name == "bin" and not is_personal(program.parent.parent):
        yield from (program.parent.parent / name for name in _LIBRARIES)
    if program.suffix in (".js", ".mjs", ".cjs"):
        yield from [folder for folder in program.parents if (folder / "package.json").is_file()][:1]


def _installation(program: Path) -> Iterator[Path]:
    yield from (Path(home) for home in shim_homes().values() if program.is_relative_to(home))
    for folder in (*program.parents, *program.resolve().parents):
        if folder.name == "node_modules":
            yield folder
        elif folder.name == "Cellar":
            yield from (folder.parent / name for name in _HOMEBREW)
        elif (folder / "pyvenv.cfg").is_file():
            yield from python_behind(folder)
