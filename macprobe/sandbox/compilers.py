"""Go and Rust: the compiler, and the dependencies that this machine has already fetched."""

import os
from pathlib import Path

from macprobe.sandbox.locating import paths_from
from macprobe.sandbox.projects import Projects
from macprobe.sandbox.views import Tools

OFFLINE = {"GOPROXY": "off", "CARGO_NET_OFFLINE": "true", "npm_config_offline": "true"}
_IN_CARGOS = {"registry": "index", "git": "db"}


def compilers(projects: Projects) -> list[Path]:
    """Only for a project in that language, since the caches hold what other projects fetched too."""
    root, found = projects.root, []
    if projects.holding("go.mod"):
        found += paths_from("go", ("env", "GOROOT", "GOMODCACHE"), root)
    if projects.holding("Cargo.toml"):
        home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo").absolute()
        found += [*paths_from("rustc", ("--print", "sysroot"), root), home / "registry", home / "git"]
    return found


def add_cache(tools: Tools, folder: Path) -> bool:
    """Whether it is Go's or Cargo's. Neither's settings or logins are shown, nor Go's clones with their addresses."""
    if (folder / "cache/download").is_dir():
        modules = [part for part in folder.iterdir() if part.name != "cache" and not part.is_symlink()]
        tools.folders |= {part: part for part in (*modules, folder / "cache/download")}
        tools.variables["GOMODCACHE"] = str(folder)
    elif folder.name in _IN_CARGOS and (folder / _IN_CARGOS[folder.name]).is_dir():
        tools.folders[folder] = folder
        tools.variables["CARGO_HOME"] = str(folder.parent)
    else:
        return False
    return True
