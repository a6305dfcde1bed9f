"""A workspace to dive in, and the command line run inside it."""

import asyncio
import json
import subprocess
import sys
from dataclasses import dataclass

from click.testing import CliRunner

from macprobe.cli import main
from macprobe.cli.invocation import Invocation
from macprobe.seats.backends import Backends
from macprobe.store.workspace import Workspace
from tests.support.loaded import share_what_is_slow_to_load
from tests.support.provider import Call

FILES = {
    "app/orders/repo.py": 'class OrderRepo:\n    """The one writer."""\n\n    def save(self, order):\n'
    '        self.db.execute("INSERT INTO orders VALUES (?)", order)\n',
    "jobs/settle.py": "def settle(cur):\n    # Runs nightly.\n    cur.execute(\"UPDATE orders SET state = 'paid'\")\n",
    "README.md": "# Shop\n",
}

BRIEF = """\
# Move orders to Postgres
## Question
How should orders move off MySQL?
## Options
- Dual-write from the application
- Change data capture
## Cruxes
- Every write goes through OrderRepo.
## Anti-brief
- Not an ORM rewrite
## Evidence
- repo: .
- path: app/orders/
"""

FAMILIES = dict(
    zip("abcdefgh", ["openai", "anthropic", "google", "xai", "deepseek", "meta", "ibm", "mistral"], strict=True)
)
IN_REPO = {"source": "app/orders/repo.py", "lines": [4, 4], "quote": "def save(self, order):"}
IN_SETTLE = {"source": "jobs/settle.py", "lines": [3, 3], "quote": "UPDATE orders SET state"}


def claim(text, *citations, **fields):
    return {"text": text, "citations": list(citations), **fields}


def packet(choice="o1", *claims, summary="Because.", **fields):
    return {"choice": choice, "summary": summary, "claims": list(claims), **fields}


PACKETS = {
    "a": packet(
        "o1",
        claim("One class handles all writes.", IN_REPO, crux="x1", probability=0.8),
        claim("Integer ids will run out within two years.", severity="minor"),
        summary="There is a single writer, so dual-writing is cheap.",
        cruxes={"x1": "for"},
        confidence=0.7,
        would_change_mind="A second writer.",
    ),
    "b": packet(
        "o2",
        claim("The nightly job writes raw SQL.", IN_SETTLE, crux="x1", probability=0.9),
        claim("Nobody has rehearsed a rollback of the schema migration.", severity="blocker"),
        summary="Only the binlog sees every write.",
        cruxes={"x1": "against"},
        confidence=0.85,
    ),
    "c": packet(
        "o1",
        claim("Refunds open their own connection.", {"source": "refund.py", "lines": [40, 41]}, crux="x1"),
        summary="Fewer moving parts.",
        cruxes={"x1": "against"},
        unknowns=["What is the peak write rate?"],
    ),
}


def files(answer, **options):
    return Call("submit_packet", answer, **options)


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    def row(self, words):
        (row,) = [row for row in self.json["rows"] if words == row["id"] or words in row["text"]]
        return row

    def seat(self, name):
        return next(seat for seat in self.json["seats"] if seat["name"] == name)


class Shop:
    def __init__(self, root, provider, gateway, monkeypatch):
        self.root, self.provider = root, provider
        # Loading litellm takes seconds, so the tests share one worker.
        self.backends = Backends(gateway, retry_seconds=(0, 0))
        share_what_is_slow_to_load(monkeypatch)
        root.mkdir()
        monkeypatch.chdir(root)
        self.git("init", "-q", "-b", "main")
        with (root / ".git/config").open("a") as config:
            config.write("[user]\nname = Integrator\nemail = integrator@example.com\n")
        self.commit(FILES)
        self.write({"briefs/orders.md": BRIEF})
        self.seat("abc")
        for name, answer in PACKETS.items():
            provider.script(name, files(answer))

    def git(self, *arguments):
        return subprocess.run(
            ["git", *arguments], cwd=self.root, check=True, capture_output=True, text=True
        ).stdout.strip()

    def write(self, contents):
        for name, content in contents.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, contents):
        self.write(contents)
        self.git("add", "-f", "--", *contents)
        self.git("commit", "-qm", "Change")

    def seat(self, names, top="", each="", trusted=True, clerk="false"):
        """Write macprobe.toml with these seats. Each one's model has the seat's name."""
        seats = [
            f'[[seat]]\nname = "{name}"\nmodel = "openai/{name}"\nfamily = "{FAMILIES[name]}"\n'
            f'api_base = "{self.provider.url}/v1"\n{each}\n'
            for name in names
        ]
        self.write({"macprobe.toml": "\n".join([f"clerk = {clerk}", top, *seats])})
        if trusted:
            assert self.run("trust").status == 0

    def run(self, *arguments, keys=None):
        """With `keys`, somebody is at the terminal and types them."""
        invocation = Invocation(self.backends, at_terminal=keys is not None)
        result = CliRunner().invoke(main, list(map(str, arguments)), keys, catch_exceptions=False, obj=invocation)
        return Result(result.exit_code, result.stdout, result.stderr)

    def dive(self, *options, brief=None):
        if brief is not None:
            self.write({"briefs/orders.md": brief})
        return self.run("dive", "briefs/orders.md", "--json", *options)

    async def dive_aside(self, *options, brief=None):
        """From a test that has an event loop of its own."""
        return await asyncio.to_thread(self.dive, *options, brief=brief)

    def then(self, verb, *arguments):
        """Run a verb on the newest dive."""
        return self.run(*verb.split(), self.folder.name, *arguments, "--json")

    def file(self, seat, answer, how="--blind", *options):
        self.write({"packet.json": json.dumps(answer)})
        return self.then("file", "packet.json", "--seat", seat, how, *options)

    def spawn(self, *arguments):
        command = [sys.executable, "-m", "macprobe", *arguments]
        return subprocess.Popen(command, cwd=self.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    @property
    def workspace(self):
        return Workspace(self.root)

    @property
    def folder(self):
        return max(self.workspace.dive_folders(), key=lambda folder: (folder / "dive.json").stat().st_mtime_ns)

    @property
    def state(self):
        return self.workspace.open_any(self.folder.name).state

    @property
    def sent(self):
        return "\n".join(request.text for request in self.provider.requests)

    def tier1_requests(self, seat):
        return [request for request in self.provider.requests_for(seat) if "submit_packet" in request.text]
