"""The walls on Linux. Each function gives the words that go before a command."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.sandbox.limits import CheckLimits
from macprobe.sandbox.views import SYSTEM_FOLDERS, AgentView, CheckView, registry_settings, within

PROGRAM = "bwrap"
INSTALL = "Install bubblewrap; `macprobe doctor` gives the command."
MEND = "It needs unprivileged user namespaces; `macprobe doctor` looks for what refuses them."
ENDS_EVERY_PROCESS = True
"""They die with their namespace."""
TREE = Path("/tree")
# The kernel's limit counts threads, and only backs up the watch on processes.
THREADS_PER_PROCESS = 8
PUBLIC_ETC = (
    *("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "localtime", "os-release", "fonts"),
    *("protocols", "services", "mime.types", "ssl/certs", "pki/ca-trust/extracted", "java-*", "python3*"),
)
# To find and trust a host, and the settings that an administrator manages for each agent.
AGENTS_ETC = (
    *("resolv.conf", "hosts", "host.conf", "nsswitch.conf", "gai.conf", "passwd", "group", "crypto-policies"),
    *("ssl/cert.pem", "ssl/openssl.cnf", "pki/tls/certs", "pki/tls/cert.pem", "ca-certificates", "static/ssl"),
    *("claude-code", "codex", "gemini-cli", "opencode"),
)
# An agent may start a sandbox of its own, which root cannot do once its capabilities are gone.
AS_NOBODY = ("--unshare-user", "--uid", "65534", "--gid", "65534")
NODE_CACHES = (".cache", ".tmp", ".vite", ".vite-temp", ".vitest")
PRIVATE_IN_SYSTEM = (Path("/usr/local/etc"), Path("/usr/etc"), Path("/usr/src"))


def for_check(view: CheckView, limits: CheckLimits) -> list[str]:
    return [
        *_isolated(),
        *("--hostname", "sandbox"),
        *_system(view),
        *("--bind", str(view.scratch / "tmp"), "/tmp", "--bind", str(view.scratch / "tmp"), "/dev/shm"),
        *_project(view),
        # These are in memory, where no limit would count what is written.
        *(word for folder in ("/dev", "/", *_masked(view)) for word in ("--remount-ro", str(folder))),
        *("--chdir", str(TREE), "--"),
        *("prlimit", f"--nproc={limits.processes * THREADS_PER_PROCESS}", f"--fsize={limits.file_bytes}"),
        *("--core=0", "--"),
    ]


def check_environment(view: CheckView) -> dict[str, str]:
    return {"PWD": str(TREE), "HOME": "/tmp", "TMPDIR": "/tmp"}


def for_agent(view: AgentView) -> list[str]:
    system = (Path("/"),) if view.sees_the_rest else (*SYSTEM_FOLDERS, *_in_etc(*PUBLIC_ETC, *AGENTS_ETC))
    return [
        *_isolated(),
        *(AS_NOBODY if os.getuid() == 0 else ()),
        "--share-net",
        *(word for path in system for word in ("--ro-bind-try", str(path), str(path))),
        *("--proc", "/proc", "--dev", "/dev", "--dir", "/tmp"),
        *_agents_own(view, system),
        *("--chdir", str(view.cwd), "--"),
    ]


def _agents_own(view: AgentView, system: tuple[Path, ...]) -> Iterator[str]:
    """From the outside in, since each mount covers what lies beneath it."""
    private = () if view.sees_the_rest else PRIVATE_IN_SYSTEM
    hidden = [*view.hidden_among((*system, *view.readable)), *private]
    shown = dict.fromkeys(system, True)
    for path in sorted({*hidden, *view.readable, *view.links, *view.writable}, key=lambda path: path.parts):
        in_view = next((shown[above] for above in (path, *path.parents) if above in shown), False)
        if path in view.writable:
            yield from ("--bind", str(path), str(path))
        elif path in hidden and in_view and path.exists():
            yield from ("--tmpfs", str(path)) if path.is_dir() else ("--ro-bind", "/dev/null", str(path))
        elif path in view.links and not in_view:
            yield from ("--symlink", str(view.links[path]), str(path))
        elif path in view.readable and not in_view:
            yield from ("--ro-bind", str(path), str(path))
        shown[path] = path not in hidden


def _in_etc(*patterns: str) -> list[Path]:
    return [found for pattern in patterns for found in Path("/etc").glob(pattern)]


def _isolated() -> list[str]:
    program = shutil.which(PROGRAM) or PROGRAM
    return [program, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]


def _system(view: CheckView) -> Iterator[str]:
    yield from ("--proc", "/proc", "--dev", "/dev")
    for path in (*SYSTEM_FOLDERS, *_in_etc(*PUBLIC_ETC)):
        yield from ("--ro-bind-try", str(path), str(path))
    for folder in _masked(view):
        yield from ("--tmpfs", str(folder))
    for name, text in _made_up_etc().items():
        (view.scratch / name).write_text(text)
        yield from ("--ro-bind", str(view.scratch / name), f"/etc/{name}")


def _masked(view: CheckView) -> list[Path]:
    private = (folder for folder in (*PRIVATE_IN_SYSTEM, Path.home().resolve()) if folder != view.checkout)
    return [folder for folder in private if folder.is_dir() and within(folder.parent, SYSTEM_FOLDERS)]


def _made_up_etc() -> dict[str, str]:
    return {
        "passwd": f"check:x:{os.getuid()}:{os.getgid()}::/tmp:/bin/sh\n",
        "group": f"check:x:{os.getgid()}:\n",
        "hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
    }


def _project(view: CheckView) -> Iterator[str]:
    checkout = (view.checkout,) if view.checkout else ()
    folders = view.tools.folders.items()
    inner = {at.relative_to(root): real for root in checkout for at, real in folders if at.is_relative_to(root)}
    outer = {at: real for at, real in folders if not within(at, checkout)}
    # Node looks in every folder above the tree.
    modules = [(Path("/node_modules"), real) for at, real in outer.items() if at.name == "node_modules"][:1]
    for at, real in (*outer.items(), *modules):
        yield from _toolchain(real, at)
    for link, target in view.tools.links.items():
        yield from ("--symlink", str(target), str(link))
    for place in (TREE, *checkout):
        yield from ("--bind", str(view.tree), str(place))
        for name, real in inner.items():
            at = place / _mount_point(view.tree, name)
            if name.name == "node_modules" and place == TREE:
                _link_modules(real, view.tree / name)
            else:
                yield from _toolchain(real, at)


def _link_modules(real: Path, folder: Path) -> None:
    """Vite and others write their caches into node_modules, so it is a writable folder of links to the real one."""
    if folder.exists():
        return
    folder.mkdir(parents=True)
    for entry in (entry for entry in real.iterdir() if entry.name not in NODE_CACHES):
        if entry.is_symlink():  # a workspace's own package, which must stay the copy's
            (folder / entry.name).symlink_to(entry.readlink())
        elif entry.name.startswith("@") and entry.is_dir():
            _link_modules(entry, folder / entry.name)
        else:
            (folder / entry.name).symlink_to(entry)


def _toolchain(real: Path, at: Path) -> Iterator[str]:
    yield from ("--ro-bind", str(real), str(at))
    for name in registry_settings(real):
        yield from ("--dev-bind", "/dev/null", str(at / name))


def _mount_point(tree: Path, name: Path) -> Path:
    # An earlier check may have left a link here, and bubblewrap would follow it.
    if os.path.realpath(tree / name) != str(tree / name) or (tree / name).is_file():
        raise BadInput(f"{name} in the check's folder is a link or a file, so the toolchain cannot go there.")
    return name
