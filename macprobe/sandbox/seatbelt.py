"""The walls on macOS, which can deny a path but cannot move one. In a profile, the last rule that matches wins."""

from collections.abc import Iterable
from pathlib import Path

from macprobe.sandbox.limits import CheckLimits
from macprobe.sandbox.views import AgentView, CheckView, registry_settings

PROGRAM = "/usr/bin/sandbox-exec"
INSTALL = "It comes with macOS; without it, run macprobe on Linux."
MEND = "It cannot start inside another sandbox, so run macprobe from an ordinary terminal."
ENDS_EVERY_PROCESS = False
"""One that leaves its session and its parent can live on, with its files open."""
SYSTEM = (
    *("/usr", "/bin", "/sbin", "/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes"),
    *("/Library/Frameworks", "/Library/Developer", "/Library/Apple", "/Applications/Xcode.app", "/nix/store"),
    *("/opt/homebrew/bin", "/opt/homebrew/lib", "/opt/homebrew/opt", "/opt/homebrew/Cellar"),
    *("/private/var/db/dyld", "/private/var/db/timezone", "/private/var/select", "/dev/random", "/dev/urandom"),
)
# To find and trust a host, and the settings that an administrator manages for each agent.
FOR_AGENTS = (
    *("/dev", "/private/etc", "/private/var/run/resolv.conf", "/private/var/db/mds", "/Library/Keychains"),
    *("/Library/Preferences", "/Library/Managed Preferences"),
    *(f"/Library/Application Support/{agent}" for agent in ("ClaudeCode", "GeminiCli", "opencode")),
)
PRIVATE_IN_SYSTEM = ("/usr/local/etc", "/usr/local/var")
DEVICES = ("/dev/null", "/dev/zero", "/dev/fd", "/dev/dtracehelper")
BASICS = """(deny default) (allow process-exec process-fork sysctl-read file-read-metadata)
(deny sysctl-read (sysctl-name-prefix "kern.proc")) (allow signal process-info* (target same-sandbox))
(allow file-read* (literal "/")) (allow ipc-posix-sem)"""


class _Profile:
    """Paths go in as parameters, so that no name is read as a rule."""

    def __init__(self, start: str) -> None:
        self._rules = ["(version 1)", start]
        self._parameters: list[str] = []

    def add(self, rule: str, paths: Iterable[Path | str]) -> None:
        for path in paths:
            name = f"P{len(self._rules)}"
            self._parameters += ["-D", f"{name}={path}"]
            self._rules.append(f'({rule} (subpath (param "{name}")))')

    @property
    def words(self) -> list[str]:
        return [PROGRAM, *self._parameters, "-p", "\n".join(self._rules)]


def for_check(view: CheckView, limits: CheckLimits) -> list[str]:
    profile = _Profile(BASICS)
    profile.add("allow file-read* file-map-executable", SYSTEM)
    profile.add("deny file-read-data", filter(None, (*PRIVATE_IN_SYSTEM, view.checkout)))
    profile.add("allow file-read-data file-read-xattr file-map-executable", view.tools.folders.values())
    profile.add(
        "deny file-read-data", (at / name for at in view.tools.folders.values() for name in registry_settings(at))
    )
    profile.add("allow file-read* file-write* file-map-executable", (view.tree, view.scratch, *DEVICES))
    # macOS's sh counts in blocks of 512 bytes or of 1,024, by its mode. The larger keeps within the limit.
    return [*profile.words, "/bin/sh", "-c", f'ulimit -c 0 -f {limits.file_bytes // 1024} && exec "$@"', "sh"]


def check_environment(view: CheckView) -> dict[str, str]:
    """The tree cannot take the checkout's place, so Node is told where the modules are."""
    return {
        "PWD": str(view.tree),
        "HOME": str(view.scratch / "tmp"),
        "TMPDIR": str(view.scratch / "tmp"),
        "NODE_PATH": ":".join(str(folder) for folder in view.tools.folders if folder.name == "node_modules"),
    }


def for_agent(view: AgentView) -> list[str]:
    system = (Path("/"),) if view.sees_the_rest else tuple(map(Path, (*SYSTEM, *FOR_AGENTS)))
    profile = _Profile('(allow default) (deny file-write* file-read-data) (allow file-read-data (literal "/"))')
    profile.add("allow file-read-data", system)
    profile.add("deny file-read-data", (*view.hidden_among(system), *(() if view.sees_the_rest else PRIVATE_IN_SYSTEM)))
    profile.add("allow file-read-data", (*view.readable, *view.writable))
    profile.add("allow file-write*", (*view.writable, *DEVICES))
    return profile.words
