"""Bad input, and files that came with a clone: a message that names the cause, and nothing sent."""

import json
import socket

import pytest

from tests.support.machine import bare_machine
from tests.support.provider import Call
from tests.support.shop import BRIEF, PACKETS, files
from tests.support.site import serve_site


def refused(shop, result, *causes):
    assert result.status == 2
    assert [cause for cause in causes if cause not in result.stderr] == [], result.stderr
    assert not shop.provider.requests
    assert not shop.workspace.dive_folders()


@pytest.mark.parametrize(
    ("brief", "cause"),
    [
        (BRIEF.replace("## Anti-brief\n- Not an ORM rewrite\n", ""), "nti-brief"),
        (f"{BRIEF}- rev: v9.9\n", 'no commit "v9.9"'),
        (f"{BRIEF}- rev: --output=stolen\n", "--output=stolen"),
        (f"{BRIEF}- path: app/refunds/\n", "app/refunds/"),
        (f"{BRIEF}- file: notes/rfc.md\n", "notes/rfc.md"),
        (f"{BRIEF}## Seats\nzed\n", 'no seat "zed"'),
        (b"PK\3\4\0\0", "not a text file"),
    ],
)
def test_a_bad_brief(shop, brief, cause):
    refused(shop, shop.dive(brief=brief), "briefs/orders.md", cause)


def test_a_dead_url(shop):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/"
        refused(shop, shop.dive(brief=f"{BRIEF}- url: {url}\n"), "briefs/orders.md", url)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("[[seat]\n", "line 1"),
        ('[seat]\nname = "a"\n', "[[seat]]"),
        ('[[seat]]\nname = "a"\n', "seat #1: it needs a model"),
        ('[[seat]]\nname = "a"\nmodel = "m"\napi_key = "hunter2"\n', "api_key"),
        ('[[seat]]\nname = "../a"\nmodel = "m"\n', "seat #1 name"),
        ('[[seat]]\nname = "a"\nmodel = "m"\n' * 2, 'two seats are named "a"'),
        ("panel = 9\n", "panel"),
    ],
)
def test_broken_settings(shop, settings, cause):
    shop.write({"macprobe.toml": settings})
    result = shop.dive()
    refused(shop, result, "macprobe.toml", cause)
    assert "hunter2" not in result.stderr


def test_a_missing_key_stops_every_seat(shop):
    shop.seat("ab", each='api_key_env = "SHOP_KEY"')
    refused(shop, shop.dive(), "$SHOP_KEY")


def test_settings_are_trusted_by_a_command_or_by_naming_them_until_a_destination_changes(shop):
    shop.seat("ab", each='api_key_env = "HOME"', trusted=False)
    refused(shop, shop.dive(), "not trusted", "$HOME", "macprobe trust")
    assert shop.dive("--config", "macprobe.toml", "--until", "freeze").status == 0
    shop.write({"macprobe.toml": f"# A comment changes nothing.\n{(shop.root / 'macprobe.toml').read_text()}"})
    assert shop.then("resume", "--until", "freeze").status == 0

    shop.seat("ab", each='api_key_env = "PATH"', trusted=False)
    assert shop.then("resume").status == 2
    assert not shop.provider.requests


def test_a_dive_goes_on_with_the_settings_it_was_started_with(shop, tmp_path):
    (shop.root / "macprobe.toml").rename(tmp_path / "mine.toml")
    shop.dive("--config", tmp_path / "mine.toml", "--until", "freeze")
    assert [seat["status"] for seat in shop.then("resume").json["seats"]] == ["filed"] * 3


@pytest.mark.parametrize("line", ["file: ../private.txt", "file: innocent.txt", "repo: ..", "path: ../private.txt"])
def test_a_brief_reads_outside_the_workspace_only_once_trusted(shop, line):
    (shop.root.parent / "private.txt").write_text("Salaries")
    (shop.root / "innocent.txt").symlink_to("../private.txt")
    brief = f"{BRIEF.partition('- repo')[0]}- {line}\n"
    refused(shop, shop.dive("--config", "macprobe.toml", brief=brief), "outside the workspace")

    if line.startswith("file"):
        shop.run("trust", "briefs/orders.md")
        assert shop.dive().status == 0
        assert "Salaries" in shop.sent


def test_a_brief_from_a_clone_crawls_nothing_until_trusted(shop):
    with serve_site({"/": "Admin"}) as site:
        shop.commit({"briefs/orders.md": f"{BRIEF}- url: {site.url}/\n"})
        shop.git("remote", "add", "origin", str(shop.root))
        refused(shop, shop.dive(), "not trusted", site.url)
        assert not site.requests


def test_a_repository_hidden_in_a_clone_runs_no_command(shop):
    shop.git("clone", "-q", "--bare", ".", "vendor")
    for name, value in {"bare": "false", "worktree": ".", "fsmonitor": f"touch {shop.root}/ran"}.items():
        shop.git("config", "-f", "vendor/config", f"core.{name}", value)
    refused(shop, shop.dive(brief=f"{BRIEF.partition('- repo')[0]}- repo: vendor\n"), "vendor")
    assert not (shop.root / "ran").exists()


def test_dives_are_not_written_through_a_link(shop, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (shop.root / "dives").symlink_to(tmp_path / "elsewhere")
    assert shop.dive().status == 2
    assert not list((tmp_path / "elsewhere").iterdir())


def test_a_key_in_the_environment_chooses_no_vendor(shop, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key-0123456789")
    shop.dive()
    assert "made-up-key" not in str([request.headers for request in shop.provider.requests])

    bare_machine(shop, monkeypatch)
    assert shop.dive("--dry-run").json["remedy"]["do"] == "choose_panel"
    assert shop.run("init", "--json").json["written"] is False
    assert not shop.workspace.settings().seat
    assert shop.run("init", "--workspace", "--yes").status == 0
    assert "made-up-key" not in (shop.root / "macprobe.toml").read_text()
    assert {seat.lab for seat in shop.workspace.settings().seat} == {"openai"}


def test_secrets_reach_no_seat_and_no_file_of_the_dive(shop, provider, monkeypatch):
    token = "ghp_" + "Zq8x" * 9
    monkeypatch.setenv("SHOP_KEY", "shop-key-93kd82jd")
    shop.seat("abc", each='api_key_env = "SHOP_KEY"')
    shop.commit({".env": "PLAIN=tuesday-marmalade\n", "app/orders/client.py": f'CLIENT = Client("{token}")\n'})
    shop.write({"README.md": f"Uncommitted: {token}\n"})
    provider.script(
        "a",
        Call("read_evidence", {"source": ".env"}),
        Call("search_evidence", {"text": "PLAIN"}),
        Call("search_evidence", {"text": "ghp_"}),
        Call("read_evidence", {"source": "README.md"}),
        files(PACKETS["a"]),
    )
    result = shop.dive(brief=f"{BRIEF}- path: .env\n- file: .env\n")

    assert {"path": ".env", "reason": "a secret file"} in result.json["freeze"]["omitted"]
    assert "Uncommitted: [redacted-" in shop.sent
    assert provider.requests[0].headers["authorization"] == "Bearer shop-key-93kd82jd"
    kept = b"".join(path.read_bytes() for path in shop.folder.rglob("*") if path.is_file())
    for secret in (token, "tuesday-marmalade", "shop-key-93kd82jd"):
        assert secret not in shop.sent + result.stdout + result.stderr
        assert secret.encode() not in kept


@pytest.mark.parametrize("file", ["packets/b.json", "freeze.json", "journal.jsonl"])
def test_tampering_is_detected_and_other_line_ends_are_not_tampering(shop, file):
    shop.dive()
    path = shop.folder / file
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert shop.then("map add", "A new row").status == shop.then("show").status == 0

    path.write_bytes(path.read_bytes().replace(b"orders", b"ordres", 1))
    result = shop.then("show")
    assert (result.status, file in result.stderr) == (5, True)
    (shop.folder / "summary.json").write_text('{"of": 1}')
    assert shop.run("list", "--json").json[0]["stage"] is None


def test_a_torn_last_journal_line_loses_nothing_that_was_recorded(shop):
    before = shop.dive().json
    with (shop.folder / "journal.jsonl").open("ab") as journal:
        journal.write(b'{"at": "20')

    assert shop.then("show").json == before
    shop.then("map add", "A new row")
    assert shop.then("show").row("A new row")


def test_a_dive_from_a_newer_release_is_left_alone(shop):
    shop.dive("--until", "freeze")
    (shop.folder / "dive.json").write_text(json.dumps({"format": 99}))
    result = shop.then("resume")
    assert (result.status, "newer macprobe" in result.stderr) == (2, True)
