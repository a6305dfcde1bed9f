import json
import re
import shutil
import sys
from functools import cache

import pytest

from macprobe.evidence.site import browser
from macprobe.sandbox import mending, sandbox_problem
from tests import test_live
from tests.support.provider import Call, Fail, Say
from tests.support.shop import FILES, files, packet

LOOKUP = Call("read_evidence", {"source": "crate.txt"})
PLAYWRIGHT_ASKED_ONCE = cache(browser._playwrights_own)  # Asking starts Node.
AS_COMMAND = f"print({json.dumps(packet())!r})"


def with_the_seal(received):
    return files(packet(summary=re.search(r"seal reads (\w+)", received.text)[1]))


@pytest.fixture(autouse=True)
def bare(shop, tmp_path, monkeypatch):
    """The doctor finds only git, and a home of the test's own."""
    for folder in ("bin", "home"):
        (tmp_path / folder).mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(mending, "ROOT", tmp_path / "root")
    monkeypatch.setattr(browser, "_playwrights_own", PLAYWRIGHT_ASKED_ONCE)
    sandbox_problem.cache_clear()
    yield
    sandbox_problem.cache_clear()


def parts(result):
    return {checkup["part"]: checkup for checkup in result.json}


def test_it_says_where_each_conversation_failed_and_sends_nothing_of_the_workspace(shop, provider):
    shop.seat("abcde", each='lens = "our secret plans"')
    provider.script("a", LOOKUP, with_the_seal)
    provider.script("b", Fail(400, "Bad tool schema"))
    provider.script("c", files(packet()))
    provider.script("d", LOOKUP, Fail(400, "Missing signature"))
    provider.script("e", LOOKUP, Say("It looks fine."))
    result = shop.run("doctor", "--converse", "--json")

    found = {name: parts(result)[f"conversation {name}"] for name in "abcde"}
    assert (result.status, found["a"]["status"]) == (3, "ok")
    for name, stage in zip("bcde", ["first turn", "lookup", "second turn", "packet"], strict=True):
        assert found[name]["finding"].startswith(f"It failed at the {stage}.")
    assert "Missing signature" in found["d"]["finding"]
    assert ["seal reads" in request.text for request in provider.requests_for("a")] == [False, True]
    assert [word for word in (*FILES, "secret plans", str(shop.root), "Integrator") if word in shop.sent] == []
    assert not (shop.root / "dives").exists()


@pytest.mark.parametrize(("keys", "calls"), [(None, 0), ("\n", 0), ("y\n", 2)])
def test_the_cost_comes_first_and_nothing_more_is_spent_unless_agreed(shop, provider, keys, calls):
    shop.seat("a", each="input_price = 3\noutput_price = 15")
    provider.script("a", LOOKUP, with_the_seal)
    result = shop.run("doctor", keys=keys)
    assert (result.status, len(provider.preflights), len(provider.requests)) == (0, 1, calls)
    assert "made-up evidence: $0." in result.stderr.partition("Hold them?")[0]


def test_the_budget_holds(shop, provider):
    shop.seat("a", top="budget = 0.001", each="input_price = 3\noutput_price = 15")
    found = parts(shop.run("doctor", "--converse", "--json"))["conversation a"]
    assert ("failed at the budget" in found["public"], provider.requests) == (True, [])


def test_a_program_without_its_key_stops_no_other_seat(shop, provider):
    shop.seat("a", each=f'[[seat]]\nname = "p"\ncommand = ["{sys.executable}"]\napi_key_env = "NOT_SET"')
    result = shop.run("doctor", "--json")
    assert (result.status, "$NOT_SET" in parts(result)["seat p"]["finding"]) == (3, True)
    assert "made-up evidence" in result.stderr


def test_the_report_holds_nothing_private(shop, provider, tmp_path, monkeypatch):
    private = ["k3y-0f-0ur-0wn", "h3ader-value", "llm.corp.example", str(tmp_path), "wanda", "127.0.0.1"]
    monkeypatch.setenv("OUR_KEY", private[0])
    seat = f'api_base = "{provider.url}/v1"\napi_key_env = "OUR_KEY"\nheaders = {{ X-Team = "{private[1]}" }}'
    command = json.dumps([sys.executable, "-c", AS_COMMAND, str(tmp_path / "home/wanda")])
    shop.write(
        {
            "own.toml": f'[[seat]]\nname = "wanda"\nmodel = "openai/wanda-tuned"\nfamily = "wanda"\n{seat}\n'
            f'[[seat]]\nname = "wanda 2"\nmodel = "openai/gpt-4o-mini"\n{seat}\n'
            f'[[seat]]\nname = "wanda 3"\ncommand = {command}\n'
        }
    )
    provider.script("wanda-tuned", LOOKUP, Fail(403, " ".join(private)))
    provider.script("gpt-4o-mini?", Fail(401, " ".join(private)))
    above, _, report = shop.run("doctor", "--converse", "--config", "own.toml").stdout.partition("Safe to paste")

    assert "llm.corp.example" in above
    assert provider.requests[0].headers["x-team"] == private[1]
    assert [word for word in private if word in report] == []
    assert "seat 2: broken (openai/gpt-4o-mini with api_base, api_key_env, headers, auth, HTTP 401)" in report
    assert re.search(r"conversation 1: broken \(failed at the second turn, \w+, HTTP 403", report)
    assert "conversation 3: ok (a packet" in report


def test_the_live_test_passes_and_fails_with_its_seats(shop, provider, gateway, tmp_path, monkeypatch):
    shop.seat("a")
    live = test_live.test_each_seat_holds_a_conversation
    provider.script("a", LOOKUP, with_the_seal, files(packet()))
    live(shop.root / "macprobe.toml", gateway, tmp_path / "home", monkeypatch)
    with pytest.raises(AssertionError):
        live(shop.root / "macprobe.toml", gateway, tmp_path / "home", monkeypatch)


APPARMOR = {"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n"}
FETCH = "sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/"
LOAD = "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"


@pytest.mark.skipif(sys.platform != "linux", reason="replaces bubblewrap")
@pytest.mark.parametrize(
    ("program", "machine", "ends"),
    [
        ("bwrap", APPARMOR, ["install apparmor-profiles", FETCH, LOAD]),
        ("bwrap", APPARMOR | {"etc/apparmor.d/bwrap-userns-restrict": ""}, [LOAD]),
        ("bwrap", APPARMOR | {".dockerenv": ""}, ["--security-opt systempaths=unconfined ..."]),
        ("bwrap", {"proc/sys/user/max_user_namespaces": "0\n"}, ["99-userns.conf", "sudo sysctl --system"]),
        ("apt-get", APPARMOR, ["install bubblewrap", "install apparmor-profiles", FETCH, LOAD]),
        ("dnf", {}, ["sudo dnf install bubblewrap"]),
    ],
)
def test_it_prints_the_commands_that_mend_the_sandbox_each_on_one_line(shop, tmp_path, program, machine, ends):
    refusing = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n"
    shop.write({f"../root/{name}": text for name, text in machine.items()} | {f"../bin/{program}": refusing})
    (tmp_path / "bin" / program).chmod(0o755)
    shop.seat("")
    printed = shop.run("doctor", "--no-converse").stdout
    commands = printed.partition("To mend the sandbox")[2].partition("\n\n")[0].splitlines()[1:]
    assert [line[-len(end) :] for line, end in zip(commands, ends, strict=True)] == ends
