"""Finds a project's interpreters and dependencies. Whatever a clone could have brought is believed only so far."""

import os
import re
import subprocess
import threading
from collections.abc import Iterable
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.sandbox.compilers import add_cache, compilers
from macprobe.sandbox.locating import paths_from
from macprobe.sandbox.projects import Projects
from macprobe.sandbox.views import SYSTEM_FOLDERS, SYSTEM_PATH, Tools, within

IN_WORKSPACE = (".venv", "venv", "node_modules")
WHERE_IS = {"python3": ("-I", "-c", "import sys; print(sys.executable)"), "node": ("-p", "process.execPath")}
INSTALLATION_PARTS = ("bin", "lib", "lib64", "include")


def toolchains(root: Path) -> list[Path]:
    """The usual `read_only` folders of a workspace, in their order on PATH."""
    root = root.resolve()
    projects = Projects(root)
    found = [project / name for project in projects.holding(*IN_WORKSPACE) for name in IN_WORKSPACE]
    found += [Path(active).absolute()] if (active := os.environ.get("VIRTUAL_ENV")) else []
    found += filter(None, (_prefix_on_path(program, root) for program in WHERE_IS))
    found += compilers(projects)
    return list(dict.fromkeys(folder.resolve() for folder in found if _usable(folder, root)))


def locate_early(root: Path) -> None:
    """A version manager's shim can take a second to answer, which would hold up the first request."""
    for program, arguments in WHERE_IS.items():
        threading.Thread(target=paths_from, args=(program, arguments, root.resolve()), daemon=True).start()


def tools_in(folders: Iterable[Path], checkout: Path | None) -> Tools:
    tools = Tools()
    for folder in (folder.absolute() for folder in folders):
        if problem := _objection(folder, checkout):
            raise BadInput(f"{folder} cannot be shown to a check: {problem}. Name the toolchain's own folder.")
        _add(tools, folder.resolve())
    return tools


def python_behind(venv: Path) -> list[Path]:
    """A virtual environment, and the installation that it was made from."""
    tools = Tools()
    _add(tools, venv)
    return list(tools.folders)


def _usable(folder: Path, root: Path) -> bool:
    if _objection(folder, root):
        return False
    if folder.is_relative_to(root):
        return (folder.name == "node_modules" or _is_venv(folder) or _is_python(folder)) and not _tracked(folder, root)
    return str(folder.resolve() / "bin") not in SYSTEM_PATH.split(":")


def _objection(folder: Path, checkout: Path | None) -> str | None:
    if not folder.is_dir():
        return "it is not a folder"
    real = folder.resolve()
    if folder.is_symlink() or (checkout and folder.is_relative_to(checkout) and real != folder):
        return "it is reached through a symbolic link"
    if is_personal(real):
        return "it is, or holds, a home folder"
    return "it is, or holds, the live checkout" if checkout and checkout.is_relative_to(real) else None


def is_personal(folder: Path) -> bool:
    home = Path.home().resolve()
    homes = (Path("/home"), Path("/Users"))
    return (home / ".local").is_relative_to(folder) or folder in (*homes, Path("/root")) or folder.parent in homes


def _tracked(folder: Path, root: Path) -> bool:
    name = f":(literal,icase){folder.relative_to(root)}"
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(root), "ls-files", "--", name]
    return bool(subprocess.run(command, capture_output=True, check=False).stdout)


def _prefix_on_path(program: str, root: Path) -> Path | None:
    if not (said := paths_from(program, WHERE_IS[program], root)):
        return None
    executable = said[-1]
    prefix = executable.parent.parent if _is_venv(executable.parent.parent) else executable.resolve().parent.parent
    return prefix if _is_venv(prefix) or _is_python(prefix) or (prefix / "bin/node").is_file() else None


def _add(tools: Tools, folder: Path) -> None:
    if add_cache(tools, folder):
        return
    tools.bins += [folder / name for name in ("bin", ".bin") if (folder / name).is_dir()]
    if _is_python(folder):
        _add_installation(tools, folder, folder)
        return
    tools.folders[folder] = folder
    if _is_venv(folder):
        _add_base_interpreter(tools, folder)


def _add_base_interpreter(tools: Tools, venv: Path) -> None:
    named = re.search(r"^home\s*=\s*(/.*?)\s*$", (venv / "pyvenv.cfg").read_text(errors="replace"), re.MULTILINE)
    home = Path(named[1]) if named else venv / "bin"
    candidates = (Path(os.path.realpath(path)) for path in (venv / "bin/python", home / "python3"))
    python = next((path for path in candidates if path.is_file() and _is_python(path.parent.parent)), None)
    if python is None or is_personal(prefix := python.parent.parent):
        return
    _add_installation(tools, prefix, prefix)
    if home.parent.resolve() == prefix and ".." not in home.parts:  # uv names a link to the newest patch release
        _add_installation(tools, prefix, home.parent)
    for hop in (link.readlink() for link in (venv / "bin").glob("python*") if link.is_symlink()):
        outside = hop.is_absolute() and ".." not in hop.parts and not within(hop, (*SYSTEM_FOLDERS, *tools.folders))
        if outside and hop.resolve() == python:
            tools.links[hop] = python


def _add_installation(tools: Tools, prefix: Path, at: Path) -> None:
    """Only the parts that an interpreter needs: a conda prefix also holds settings and other environments."""
    for part in INSTALLATION_PARTS:
        if (prefix / part).is_dir() and not (prefix / part).is_symlink() and not within(at / part, SYSTEM_FOLDERS):
            tools.folders[at / part] = prefix / part


def _is_venv(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").is_file()


def _is_python(prefix: Path) -> bool:
    return any(prefix.glob("lib/py*/os.py")) and any(prefix.glob("bin/py*"))
