"""A newcomer's machine: no settings, no key, no server, and only git on PATH."""

import os
import shutil


def bare_machine(shop, monkeypatch, *agents, **variables):
    """Each agent leaves a file beside itself if it is run."""
    (shop.root / "macprobe.toml").unlink()
    programs = shop.root.parent / "bin"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    for agent in agents:
        (programs / agent).write_text('#!/bin/sh\n: > "$0.ran"\n')
        (programs / agent).chmod(0o755)
    for name in [name for name in os.environ if name.endswith(("_BASE_URL", "_API_BASE", "OLLAMA_HOST"))]:
        monkeypatch.delenv(name)
    for name, value in {"PATH": programs, "HOME": shop.root.parent, **variables}.items():
        monkeypatch.setenv(name, str(value))
    return programs
