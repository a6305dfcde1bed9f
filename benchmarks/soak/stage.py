"""A workspace, a home and a loopback provider for real macprobe processes."""

import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from benchmarks.soak import command_seat, models
from tests.support.provider import Provider
from tests.support.shop import BRIEF, FAMILIES, FILES

RFC = "# Caching\n\nCaches are always faster.\n\nWe will use Redis.\n\nNothing can go wrong.\n"
PATIENCE_SECONDS = 300
HOME_CLONE = "shop"


class Fault(Exception):
    """A promise was broken."""


class Stage(Provider):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.clone = folder, HOME_CLONE
        self._numbering = threading.Lock()
        places = {"XDG_CONFIG_HOME": "config", "XDG_STATE_HOME": "state", "TMPDIR": "tmp"}
        self._env = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
        self._env |= {name: str(folder / place) for name, place in places.items()}
        (folder / "tmp").mkdir()
        self._furnish()

    @property
    def root(self):
        """Of the clone that is being worked in."""
        return self.folder / self.clone

    def step_for(self, received):
        with self._numbering:
            self.requests.append(received)
            serial = len(self.requests)
        return models.answer(received, serial)

    def start(self, *arguments, **pipes):
        command = [sys.executable, "-m", "macprobe", *arguments, "--json"]
        with (self.folder / "stdout").open("w") as stdout, (self.folder / "stderr").open("w") as stderr:
            return subprocess.Popen(command, cwd=self.root, env=self._env, **{"stdout": stdout} | pipes, stderr=stderr)

    def outcome(self, process, expected=0):
        stdout = self.folder / "stdout"
        if process.wait(PATIENCE_SECONDS) != expected:
            said = stdout.read_text()[:600] + (self.folder / "stderr").read_text()[-600:]
            raise Fault(f"{' '.join(process.args[2:])} ended with {process.returncode}: {said}")
        return None if process.stdout else json.loads(stdout.read_text())

    def run(self, *arguments, expected=0):
        return self.outcome(self.start(*arguments), expected)

    def dives(self, word):
        return [marker.parent for marker in self.root.glob(f"dives/*{word}*/dive.json")]

    def dive(self, word):
        return next(iter(self.dives(word)), None)

    def git(self, *arguments, clone=HOME_CLONE):
        done = subprocess.run(["git", *arguments], cwd=self.folder / clone, capture_output=True, text=True)
        if done.returncode:
            raise Fault(f"git {' '.join(arguments)}: {done.stdout}{done.stderr}")

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def _furnish(self):
        self.write(FILES | {"briefs/orders.md": BRIEF, "rfc.md": RFC})
        for words in ("init -q -b main", "config user.name Integrator", "config user.email i@example.com", "add ."):
            self.git(*words.split())
        self.git("commit", "-qm", "Open the shop")
        shutil.copy(command_seat.__file__, self.root)
        self.write({"macprobe.toml": self._settings(), "README.md": "# Shop\n\nNot committed.\n"})
        self.run("trust")

    def _settings(self):
        seats = {name: f'model = "openai/{name}"\nfamily = "{FAMILIES[name]}"' for name in "abcdef"}
        seats[models.COMMAND_SEAT] = f'command = "python3 {Path(command_seat.__file__).name}"\nfamily = "ibm"'
        tables = [f'[[seat]]\nname = "{name}"\n{kind}\napi_base = "{self.url}/v1"\n' for name, kind in seats.items()]
        return "\n".join(['clerk = "f"\nsearch = false', *tables])
