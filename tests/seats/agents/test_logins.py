import asyncio
import json

import pytest

from macprobe.records.seat import Seat
from macprobe.seats.wire import Fault
from tests.support.coding_agents import EVENTS, either_way, printing


async def test_copilot_borrows_its_login_and_cannot_change_it(ask, install, tmp_path, monkeypatch):
    monkeypatch.setenv("COPILOT_GITHUB_TOKEN", "subscription")
    saved = tmp_path / "home/.copilot/config.json"
    saved.parent.mkdir(parents=True)
    saved.write_text("// mine")
    lent = 'cd ~/.copilot; grep -q mine config.json && test "$COPILOT_GITHUB_TOKEN" = subscription || exit 9'
    install("copilot", f"{lent}\necho changed > config.json\n{printing(EVENTS['copilot'])}")
    reply = await ask(Seat(name="s", agent="copilot"))
    assert (reply.text, reply.answered_by, reply.effort, reply.defect) == ("Yes.", "m-1", None, None)
    assert saved.read_text() == "// mine"


def login(access="a1", refresh="r1", **more):
    return json.dumps({"tokens": {"access_token": access, "refresh_token": refresh, **more}})


@pytest.fixture
def saved_login(tmp_path):
    (tmp_path / "home/.codex").mkdir(parents=True)
    (tmp_path / "home/.codex/auth.json").write_text(login(scope="all"))
    return tmp_path / "home/.codex/auth.json"


saving = pytest.mark.parametrize("save", ["> auth.json", "> next; mv next auth.json"])


@either_way
@saving
async def test_an_agent_keeps_its_login_and_leaves_no_session(ask, install, saved_login, walls, save):
    saved_login.with_name("history").touch()
    checks = "cd ~/.codex && grep -q r1 auth.json && test ! -e history && touch session"
    install("codex", f"{checks} || exit 9\nprintf %s '{login('a2', 'r2')}' {save}\n{printing(EVENTS['codex'])}")
    assert (await ask(Seat(name="s", agent="codex"))).text == "Yes."
    assert (saved_login.read_text(), saved_login.stat().st_mode & 0o777) == (login("a2", "r2"), 0o600)
    assert sorted(path.name for path in saved_login.parent.iterdir()) == ["auth.json", "history"]


@saving
@pytest.mark.parametrize(
    "left", ["", " ", "{}", "null", "Error", login()[:-3], login("", ""), login("a2", None), '{"error": "expired"}']
)
async def test_a_failed_renewal_leaves_the_good_login(ask, install, saved_login, save, left):
    install("codex", f"cd ~/.codex; printf %s '{left}' {save}; exit 1")
    with pytest.raises(Fault):
        await ask(Seat(name="s", agent="codex"))
    assert saved_login.read_text() == login(scope="all")


async def test_a_renewal_reaches_the_user_and_other_seats_while_the_calls_run(ask, install, saved_login):
    renew = f"printf %s '{login('a2', 'r2')}' > auth.json; sleep 60"
    wait = "until grep -q r2 auth.json; do sleep 0.05; done"
    install("codex", f"cd ~/.codex; if grep -q renew; then {renew}; fi; {wait}\n{printing(EVENTS['codex'])}")
    seat = Seat(name="s", agent="codex", timeout=30)
    waiting, renewing = asyncio.create_task(ask(seat)), asyncio.create_task(ask(seat, "renew"))
    assert (await waiting).text == "Yes."
    assert saved_login.read_text() == login("a2", "r2")
    renewing.cancel()
    await asyncio.wait([renewing])


async def test_the_login_is_not_lent_to_a_seat_with_another_address(ask, install, tmp_path, monkeypatch):
    (tmp_path / "home/.claude").mkdir(parents=True)
    (tmp_path / "home/.claude/.credentials.json").touch()
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "subscription")
    lent = 'test -e ~/.claude/.credentials.json -o -n "$CLAUDE_CODE_OAUTH_TOKEN" && exit 9'
    install("claude-code", f"{lent}\n{printing(EVENTS['claude-code'])}")
    assert (await ask(Seat(name="s", agent="claude-code", api_base="http://gateway.test"))).text == "Yes."
    with pytest.raises(Fault, match="status 9"):
        await ask(Seat(name="s", agent="claude-code"))
