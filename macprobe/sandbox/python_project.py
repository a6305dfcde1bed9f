"""Makes the copy's own Python code import as if it were installed, ahead of any other copy of the same package."""

import os
import re
import shutil
import tomllib
from pathlib import Path

from macprobe.sandbox import python_startup
from macprobe.sandbox.limits import MB
from macprobe.sandbox.projects import Projects

MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
SOURCE_FOLDERS = ("src", "lib", "python")


def own_code_first(tree: Path, seen_at: Path, folder: Path, folder_seen_at: Path) -> dict[str, str]:
    """Fills the new `folder`, and gives the variables that make Python use it. A check finds both under other paths."""
    projects = list(dict.fromkeys([tree, *Projects(tree).holding(*MANIFESTS)]))
    (folder / "metadata").mkdir(parents=True)
    shutil.copyfile(python_startup.__file__, folder / "sitecustomize.py")
    for project in projects:
        _write_metadata(project / "pyproject.toml", folder / "metadata")
    roots = [seen_at / root.relative_to(tree) for project in projects for root in _import_roots(project)]
    return {
        "PYTHONPATH": str(folder_seen_at),
        "MACPROBE_IMPORT_FIRST": os.pathsep.join(map(str, roots)),
        "MACPROBE_IMPORT_LAST": str(folder_seen_at / "metadata"),
    }


def _import_roots(project: Path) -> list[Path]:
    inner = (project / name for name in SOURCE_FOLDERS)
    return [*(root for root in inner if root.is_dir() and not (root / "__init__.py").exists()), project]


def _write_metadata(manifest: Path, folder: Path) -> None:
    """Many packages ask for their own version as they are imported, which fails where they were never installed."""
    if os.path.realpath(manifest) != str(manifest) or not manifest.is_file() or manifest.stat().st_size > MB:
        return
    try:
        settings = tomllib.loads(manifest.read_text(encoding="utf-8-sig"))
        declared = settings.get("project") or settings["tool"]["poetry"]
        name, version = re.sub(r"\W+", "_", declared["name"]), declared.get("version", "0")
        (folder / f"{name}-0.dist-info").mkdir()
        (folder / f"{name}-0.dist-info/METADATA").write_text(f"Name: {declared['name']}\nVersion: {version}\n")
    except (ValueError, KeyError, TypeError, OSError, RecursionError):  # the project's own tools will say what is wrong
        return
