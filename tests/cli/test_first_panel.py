import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from macprobe.store.settings import user_file
from tests.support.machine import bare_machine

LISTINGS = {
    "/v1/models": {
        "data": [{"id": "gpt-old", "created": 1}, {"id": "gpt-image-9", "created": 3}, {"id": "gpt-new", "created": 2}]
    },
    "/api/tags": {
        "models": [
            {"name": "qwen3:4b", "size": 4},
            {"name": "qwen3:32b", "size": 32},
            {"name": "kimi-k2:cloud", "remote_host": "https://elsewhere.example"},
        ]
    },
}


class Lists(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        self.send_response(200 if self.path in LISTINGS else 404)
        self.end_headers()
        self.wfile.write(json.dumps(LISTINGS.get(self.path)).encode())


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Lists) as server:
        server.asked, server.host = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_agents_keys_and_servers_make_one_panel_that_is_saved_for_the_user(shop, server, monkeypatch):
    programs = bare_machine(shop, monkeypatch, "claude", "codex", GOOGLE_API_KEY="made-up", OLLAMA_HOST=server.host)
    assert shop.run("init", keys="n\n").status == 0
    assert not user_file().exists()

    said = " ".join(shop.run("init", keys="y\n").stderr.split())
    seats = shop.workspace.settings().seat
    assert [seat.lab for seat in seats] == ["google", "anthropic", "openai", "alibaba"]
    assert (seats[0].key_variable, seats[3].model) == ("GOOGLE_API_KEY", "ollama_chat/qwen3:32b")
    assert all(words in said for words in ("googleapis.com", "per million tokens", "(alibaba), clerk", "Free."))
    assert server.asked == [("/api/tags", None)] * 2
    assert not list(programs.glob("*.ran"))
    assert "made-up" not in user_file().read_text()
    assert not (shop.root / "macprobe.toml").exists()


def test_a_gateways_key_goes_only_to_the_gateway(shop, server, monkeypatch):
    gateways = {"OPENAI_BASE_URL": f"http://{server.host}/v1/", "ANTHROPIC_BASE_URL": f"http://{server.host}"}
    bare_machine(shop, monkeypatch, OPENAI_API_KEY="made-up", ANTHROPIC_API_KEY="other", **gateways)
    seats = shop.run("init", "--json").json["seats"]
    assert [seat["destination"] for seat in seats] == [server.host] * 2
    assert seats[1]["model"] == "openai/gpt-new"
    assert server.asked == [("/v1/models", "Bearer made-up")]


@pytest.mark.parametrize(("url", "why"), [("http://{}/gone", "HTTP 404"), ("http://me:pw@{}/v1", "no password")])
def test_a_gateway_that_cannot_be_used_is_not_replaced_by_the_vendor(shop, server, monkeypatch, url, why):
    bare_machine(shop, monkeypatch, OPENAI_API_KEY="made-up", OPENAI_BASE_URL=url.format(server.host))
    result = shop.run("init", "--yes")
    assert (result.status, why in result.stderr, user_file().exists()) == (2, True, False)


def test_one_family_gets_conflicting_lenses_and_the_workspace_can_hold_them(shop, monkeypatch):
    bare_machine(shop, monkeypatch, "claude")
    assert "share blind spots" in " ".join(shop.run("init", "--workspace", "--yes").stderr.split())
    assert len({seat.lens for seat in shop.workspace.settings().seat if seat.agent == "claude-code"}) == 3
    assert not user_file().exists()


def test_the_users_other_settings_are_kept_and_their_seats_never_replaced(shop, monkeypatch):
    bare_machine(shop, monkeypatch, "claude", "codex")
    mine = '# Mine\npanel = 1\n[keys]\nmap.rule = "R"'
    user_file().parent.mkdir(parents=True)
    user_file().write_text(mine)
    assert [shop.run("init", "--yes").status for _ in range(2)] == [0, 2]
    settings = shop.workspace.settings()
    assert (settings.panel, len(settings.seat), mine in user_file().read_text()) == (1, 2, True)


def test_with_no_panel_work_is_refused_off_a_terminal_and_set_up_is_offered_on_one(shop, monkeypatch):
    bare_machine(shop, monkeypatch, "claude", "codex")
    for refused in (shop.dive(), shop.run("harden", "Caches are faster.", "--not", "Not style", "--json")):
        assert (refused.status, refused.json["remedy"]["do"]) == (2, "choose_panel")
    assert not shop.workspace.dive_folders()
    assert shop.dive("--until", "freeze").status == 0
    assert shop.then("resume").json["remedy"]["do"] == "choose_panel"

    assert "claude-code" in shop.run("dive", "briefs/orders.md", "--dry-run", keys="y\n").stdout


@pytest.mark.parametrize("agrees", [False, True])
def test_the_demo_offers_the_panel_and_else_points_to_the_example(shop, monkeypatch, agrees):
    bare_machine(shop, monkeypatch, "claude")
    result = shop.run("demo", "--until", "freeze", keys="y\n" if agrees else "n\n")
    assert (result.status, user_file().exists(), "macprobe example" in result.stderr) == (0, agrees, not agrees)


def test_families_beyond_a_panel_and_its_clerk_are_only_named(shop, monkeypatch):
    bare_machine(shop, monkeypatch, "codex", OPENROUTER_API_KEY="a", XAI_API_KEY="b", MISTRAL_API_KEY="c")
    proposed = shop.run("init", "--json").json
    assert [seat["family"] for seat in proposed["seats"]] == ["xai", "mistral", "anthropic", "openai"]
    assert (proposed["clerk"], "google" in proposed["notes"][0]) == ("gpt", True)
