"""The commands that get bubblewrap running on this kind of Linux."""

import shutil
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path("/")
_INSTALLERS = {
    "apt-get": "sudo apt-get update && sudo apt-get install bubblewrap",
    "dnf": "sudo dnf install bubblewrap",
    "pacman": "sudo pacman -S bubblewrap",
    "zypper": "sudo zypper install bubblewrap",
    "apk": "sudo apk add bubblewrap",
}
_CONTAINERS = {
    "run/.containerenv": "podman run --security-opt unmask=ALL --security-opt label=disable ...",
    ".dockerenv": "docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined "
    "--security-opt systempaths=unconfined ...",
}
_SWITCHES = {"kernel.unprivileged_userns_clone": 1, "user.max_user_namespaces": 15000}
_PROFILE = "etc/apparmor.d/bwrap-userns-restrict"


class Mending(NamedTuple):
    advice: str = ""
    commands: tuple[str, ...] = ()


def how_to_mend() -> Mending:
    """For a sandbox that does not start. It is empty where the cause is not known."""
    if sys.platform != "linux":
        return Mending()
    # A container sees its host's kernel settings and cannot change them, so it is looked for first.
    refusal = _container() or _apparmor() or _switched_off() or Mending()
    if shutil.which("bwrap"):
        return refusal
    install = [command for program, command in _INSTALLERS.items() if shutil.which(program)][:1]
    return Mending(refusal.advice, (*install, *refusal.commands))


def _container() -> Mending | None:
    advice = "This is a container. Run macprobe outside it, or start it with these options, which loosen its own walls."
    return next((Mending(advice, (run,)) for marker, run in _CONTAINERS.items() if (ROOT / marker).exists()), None)


def _apparmor() -> Mending | None:
    if _sysctl("kernel.apparmor_restrict_unprivileged_userns") != "1":
        return None
    # Later releases ship the profile in place, and a second one for the same program would void both.
    fetch = (
        "sudo apt-get update && sudo apt-get install apparmor-profiles",
        "sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/",
    )
    return Mending(
        "AppArmor restricts user namespaces here. Ubuntu's own profile allows them to /usr/bin/bwrap alone.",
        (*(() if (ROOT / _PROFILE).exists() else fetch), f"sudo apparmor_parser -r /{_PROFILE}"),
    )


def _switched_off() -> Mending | None:
    if not (lines := [f"{name}={value}" for name, value in _SWITCHES.items() if _sysctl(name) == "0"]):
        return None
    keep = (f"echo {line} | sudo tee -a /etc/sysctl.d/99-userns.conf" for line in lines)
    return Mending(
        "User namespaces are switched off. This switches them on for every user.", (*keep, "sudo sysctl --system")
    )


def _sysctl(name: str) -> str | None:
    try:
        return (ROOT / "proc/sys" / name.replace(".", "/")).read_text(encoding="ascii").strip()
    except OSError:
        return None
