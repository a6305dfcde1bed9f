"""Where macprobe keeps what belongs to no workspace. The XDG folders are used on every system."""

import os
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def config_home() -> Path:
    return _xdg("XDG_CONFIG_HOME", ".config")


def state_home() -> Path:
    return _xdg("XDG_STATE_HOME", ".local/state")


def cache_home() -> Path:
    return _xdg("XDG_CACHE_HOME", ".cache")


def bundled(name: str) -> Path:
    """A folder that ships with macprobe: inside the package in a wheel, beside it in a checkout."""
    packed = PACKAGE / "bundled"
    return (packed if packed.is_dir() else PACKAGE.parent) / name


def under(base: Path, name: str) -> Path:
    """Where a path that someone typed leads. Unlike Path's, this does not raise on "~Documents"."""
    return base / os.path.expanduser(name)  # noqa: PTH111


def from_root(root: Path, name: Path | str) -> str:
    """A path as a brief writes it."""
    return os.path.relpath(under(root, str(name)), root)


def _xdg(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default) / "macprobe"
