"""A version manager's shim says nothing about where a program is installed, so the program is asked."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

from macprobe.environment import BASICS, XDG_FOLDERS, variables

_FOR_SHIMS = r"(PYENV|NODENV|GOENV|ASDF|MISE|VOLTA)_(\w+_)?(ROOT|HOME|DIR|VERSION)"
_FOR_COMPILERS = "GO(ROOT|PATH|MODCACHE|ENV)|CARGO_HOME|RUSTUP_(HOME|TOOLCHAIN)"
_FETCH_NOTHING = {"GOTOOLCHAIN": "local", "RUSTUP_AUTO_INSTALL": "0"}


def paths_from(program: str, arguments: tuple[str, ...], root: Path) -> list[Path]:
    """The paths that it prints. It is asked outside the clone at `root`, and never if it came with that clone."""
    found = shutil.which(program)
    if not found or Path(found).absolute().is_relative_to(root):
        return []
    env = variables(BASICS, XDG_FOLDERS, _FOR_SHIMS, _FOR_COMPILERS) | _FETCH_NOTHING
    try:
        said = _said((found, *arguments), tuple(env.items()))
    except (OSError, subprocess.SubprocessError):
        return []
    return [path for path in map(Path, said.splitlines()) if path.is_absolute()]


@functools.cache
def _said(command: tuple[str, ...], env: tuple[tuple[str, str], ...]) -> str:
    return os.fsdecode(
        subprocess.run(command, cwd="/", env=dict(env), capture_output=True, check=True, timeout=10).stdout
    )
