"""What the programs that macprobe starts can see of the user's home and environment."""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from macprobe.evidence.site import Limits, crawl
from macprobe.records.seat import Seat
from macprobe.sandbox import sandbox_problem, seatbelt
from macprobe.sandbox.views import AgentView
from macprobe.seats.agents import Workplace, ask_agent
from macprobe.seats.backends import Backends
from macprobe.seats.embedded.child import Child
from macprobe.seats.provider_variables import provider_variables
from macprobe.seats.wire import Fault, Request
from tests.support.site import Reply, serve_site

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
sandboxed = pytest.mark.skipif(sys.platform != "linux" or bool(sandbox_problem()), reason="needs bubblewrap")

PRIVATE = ["notes.txt", "Documents/tax.txt", ".config/shop/token", ".local/bin/other", ".local/lib/x", ".claude/past"]
LOOK = """seen=$(find {home} -type f -exec grep -l 'privat[e]' {{}} + | tr '\\n' ' ')
echo '{{"type": "result", "result": "'"$(cat {needs}) $seen"'"}}'
"""
NVM = ".nvm/versions/node/v24"
# Files, with SCRIPT for the agent and -> for a link. The first is what the agent must be able to read.
INSTALLATIONS = {
    "native": {
        ".local/share/claude/versions/2": "#!/bin/sh\nSCRIPT",
        ".local/bin/claude": "->../share/claude/versions/2",
    },
    "nvm": {
        f"{NVM}/lib/node_modules/agent/data": "",
        f"{NVM}/lib/node_modules/agent/cli.js": "#!/usr/bin/env node\nSCRIPT",
        f"{NVM}/bin/node": '#!/bin/sh\nexec sh "$@"',
        f"{NVM}/bin/claude": "->../lib/node_modules/agent/cli.js",
        ".nvm/current": "->versions/node/v24",
    },
    "pnpm": {"pnpm/global/5/agent": "SCRIPT", "pnpm/claude": '#!/bin/sh\nexec sh "${0%/*}/global/5/agent"'},
    "volta": {".volta/tools/agent": "SCRIPT", ".volta/bin/claude": '#!/bin/sh\nexec sh "$VOLTA_HOME/tools/agent"'},
    "folders": {"own/agent": "SCRIPT", ".local/bin/claude": '#!/bin/sh\nexec sh "${0%/*}/../../own/agent"'},
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """It is not hidden as a temporary folder, as a real home would not be."""
    monkeypatch.setattr("macprobe.seats.agents.launch.temporary_folders", tuple)
    home = tmp_path / "home"
    folders = [str(home / name) for name in (".local/bin", ".nvm/current/bin", "pnpm", ".volta/bin")]
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", ":".join([*folders, "/usr/bin", "/bin"]))
    for name in ("CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "VOLTA_HOME"):
        monkeypatch.delenv(name, raising=False)
    write(home, dict.fromkeys([*PRIVATE, "../disk/backup"], "private"))
    return home


def write(home, files):
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        if text.startswith("->"):
            (home / name).symlink_to(text[2:])
        else:
            (home / name).write_text(text)
            (home / name).chmod(0o755)


async def answer(**fields):
    seat = Seat(name="s", agent="claude-code", **fields)
    return (await ask_agent(seat, "", Workplace(None, ()), None, lambda _: None, search=False)).text.split()


@sandboxed
@pytest.mark.parametrize("how", INSTALLATIONS)
async def test_a_preset_sees_its_program_its_login_and_its_certificates_alone(home, how, monkeypatch):
    files = INSTALLATIONS[how]
    write(home, {".claude/.credentials.json": "login ", "company.pem": "certificate"})
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", str(home / "company.pem"))
    look = LOOK.format(home=home.parent, needs="~/.claude/.credentials.json $NODE_EXTRA_CA_CERTS")
    script = f"test -r {home / next(iter(files))} || exit 9\n{look}"
    write(home, {name: text.replace("SCRIPT", script) for name, text in files.items()})
    assert await answer(folders=("~/own",) * (how == "folders")) == ["login", "certificate"]


@sandboxed
async def test_a_preset_runs_in_a_virtual_environment(home):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "env"], check=True)
    said = f"str(__import__('os').path.exists('{home}/notes.txt'))"
    script = f"#!{home}/env/bin/python\nimport json\nprint(json.dumps({{'type': 'result', 'result': {said}}}))"
    write(home, {".local/bin/claude": script})
    assert await answer() == ["False"]


def test_on_macos_a_preset_reads_only_what_is_listed():
    program, room = Path("/Users/ada/.local/bin/claude"), Path("/private/tmp/room")
    words = seatbelt.for_agent(AgentView(room, False, (Path("/Users/ada"),), (program,), {}, (room,)))
    paths = [word.partition("=")[2] for word in words[2:-2:2]]
    assert "(deny file-write* file-read-data)" in words[-1]
    assert [path for path in paths if path.startswith("/Users") or path == "/"] == [str(program)]


@pytest.mark.parametrize(
    ("seat", "has_key", "expected"),
    [
        ({"model": "openai/m"}, True, set()),
        ({"model": "groq/m"}, False, {"GROQ_API_KEY"}),
        ({"model": "groq/m", "api_base": "http://gateway.test"}, False, set()),
        ({"model": "together_ai/m", "env": ["TEAM"]}, False, {"TOGETHERAI_API_KEY", "TEAM"}),
        ({"model": "azure/m"}, False, {"AZURE_API_KEY", "AZURE_API_BASE"}),
        ({"model": "bedrock/m"}, False, {"AWS_SECRET_ACCESS_KEY", "AWS_CONFIG_FILE"}),
        ({"model": "vertex_ai/m"}, False, {"GOOGLE_APPLICATION_CREDENTIALS"}),
    ],
)
def test_a_provider_gets_its_own_variables_alone(monkeypatch, seat, has_key, expected):
    names = "OPENAI_API_KEY GROQ_API_KEY TOGETHERAI_API_KEY STRIPE_API_KEY TEAM AZURE_API_KEY AZURE_API_BASE"
    names += " AZURE_STORAGE_KEY AWS_SECRET_ACCESS_KEY AWS_CONFIG_FILE GOOGLE_APPLICATION_CREDENTIALS"
    monkeypatch.setattr("os.environ", dict.fromkeys(names.split(), "set"))
    assert set(provider_variables(Seat(name="s", **seat), has_key=has_key)) == expected


async def test_a_seated_providers_variables_reach_litellm_and_are_scrubbed(gateway, monkeypatch):
    quiet = SimpleNamespace(said=lambda _: None)
    request = Request(model="azure/m", messages=[{"role": "user", "content": "."}], max_tokens=9)
    refusal = Reply(json.dumps({"error": {"message": "Not made-up-for-azure"}}), 401, {"Content-Type": "text/json"})
    with serve_site({"*": refusal}) as azure:
        monkeypatch.setenv("AZURE_API_BASE", azure.url)
        monkeypatch.setenv("AZURE_API_KEY", "made-up-for-azure")
        with pytest.raises(Fault, match=r"Not \[key\]"):
            await Backends(gateway).complete(Seat(name="s", model="azure/m"), request, Workplace(None, ()), quiet)
    assert azure.requests[0].headers["api-key"] == "made-up-for-azure"


def environments_below(process):
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        for child in listing.read_text().split():
            yield Path(f"/proc/{child}/environ").read_bytes()


@linux
async def test_neither_the_browsers_driver_nor_a_model_server_gets_a_key(monkeypatch, tmp_path):
    monkeypatch.setenv("STRIPE_API_KEY", "made-up-for-stripe")
    monkeypatch.setenv("TZ", "Etc/GMT+11")
    seen, server = [], Child(f"gguf/{tmp_path}/none.gguf", 512)
    seen += environments_below("self")
    server.stop()
    with serve_site({"/": lambda _: seen.extend(environments_below("self")) or "Hello"}) as site:
        await crawl([site.url], Limits(), browser=None, progress=lambda *_: None)
    assert sum(b"Etc/GMT+11" in each for each in seen) >= 2
    assert not any(b"made-up-for-stripe" in each for each in seen)
