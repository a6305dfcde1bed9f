"""What a confined program may see, apart from how a system enforces it."""

from dataclasses import dataclass, field
from pathlib import Path

SYSTEM_FOLDERS = tuple(map(Path, ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")))
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"


@dataclass
class Tools:
    """Read-only toolchains and dependencies."""

    folders: dict[Path, Path] = field(default_factory=dict)
    """The real folder, by the path at which programs look for it."""
    links: dict[Path, Path] = field(default_factory=dict)
    """Symbolic links on the way from a virtual environment to its interpreter."""
    bins: list[Path] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    """They tell a compiler where its dependencies are."""

    @property
    def path(self) -> str:
        return ":".join([*map(str, self.bins), SYSTEM_PATH])


def registry_settings(folder: Path) -> list[str]:
    """Package managers' settings, which may hold a registry's password."""
    return [name for name in ("pip.conf", "uv.toml", ".npmrc", "etc/npmrc") if _is_plain_file(folder / name)]


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


@dataclass(frozen=True)
class CheckView:
    """Nothing but the system's programs and these."""

    tree: Path
    scratch: Path
    tools: Tools
    checkout: Path | None


@dataclass(frozen=True)
class AgentView:
    """The network, the system's programs, and these."""

    cwd: Path
    sees_the_rest: bool
    """Whether all that is not hidden can be read."""
    hidden: tuple[Path, ...]
    readable: tuple[Path, ...]
    """Shown even if inside a hidden folder."""
    links: dict[Path, Path]
    """Symbolic links on the way to those, with their targets."""
    writable: tuple[Path, ...]

    def hidden_among(self, shown: tuple[Path, ...]) -> list[Path]:
        """What is hidden anyway needs no rule."""
        return [path for path in self.hidden if within(path, shown) and path != path.parent]


def within(path: Path, folders: tuple[Path, ...]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)
