"""Test runners, each with a probe: a quick command that fails, naming the cause, if the tests could not start."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from macprobe.sandbox.projects import Projects
from macprobe.sandbox.python_project import MANIFESTS

_LOAD_UNITTESTS = """
import sys, unittest
loader = unittest.TestLoader()
found = loader.discover(".").countTestCases() or loader.discover("tests", top_level_dir="tests").countTestCases()
sys.exit(loader.errors[0] if loader.errors else 0 if found else "No test was found.")
"""
_FIND_MODULES = """
const { scripts, dependencies, devDependencies } = require("./package.json");
const has = name => module.paths.some(folder => fs.existsSync(path.join(folder, name)));
const missing = Object.keys({ ...dependencies, ...devDependencies }).filter(name => !has(name));
const problem = missing.length ? `Not in node_modules: ${missing.join(", ")}` : !scripts?.test && "No test script.";
if (problem) { console.log(problem); process.exit(1); }
"""
_PYTHON = (*MANIFESTS, "requirements.txt", "pytest.ini")
_IN_VENV = "Install the project's test dependencies in .venv."


class Runner(NamedTuple):
    name: str
    manifests: tuple[str, ...]
    probe: str
    shown: str
    """What a probe that passes has shown."""
    remedy: str


_PYTEST = Runner("pytest", _PYTHON, "python3 -m pytest --collect-only -qx", "collects its tests", _IN_VENV)
_RUNNERS = (
    Runner("unittest", _PYTHON, f"python3 -c {shlex.quote(_LOAD_UNITTESTS)}", "loads its tests", _IN_VENV),
    Runner(
        "npm test",
        ("package.json",),
        f"npm --version >/dev/null && node -e {shlex.quote(_FIND_MODULES)}",
        "has its dependencies",
        "It needs node, a test script and `npm install`.",
    ),
    Runner(
        "go test",
        ("go.mod",),
        "go list -deps -test ./... >/dev/null",
        "has its modules",
        "It needs go on PATH, and `go mod download`.",
    ),
    Runner(
        "cargo test",
        ("Cargo.toml",),
        "cargo tree --quiet >/dev/null",
        "has its crates",
        "It needs cargo on PATH, and `cargo fetch`.",
    ),
)


def runners_in(tree: Path) -> list[tuple[Runner, Path]]:
    """For each language, its runner and the folder of its first project."""
    projects = Projects(tree)
    found = [(runner, project) for runner in _RUNNERS for project in projects.holding(*runner.manifests)[:1]]
    return [
        (_PYTEST if runner.manifests == _PYTHON and _uses_pytest(project) else runner, project.relative_to(tree))
        for runner, project in found
    ]


def _uses_pytest(project: Path) -> bool:
    """Tests that do not import unittest are plain functions, which only pytest finds."""
    settings = (path for name in (*_PYTHON, "tox.ini") for path in project.glob(name))
    tests = (path for pattern in ("test*.py", "*/test*.py", "*/*/test*.py") for path in project.glob(pattern))
    return _any_holds(settings, b"pytest") or not _any_holds(tests, b"unittest")


def _any_holds(paths: Iterable[Path], word: bytes) -> bool:
    return any(word in path.read_bytes() for path in paths if path.is_file())
