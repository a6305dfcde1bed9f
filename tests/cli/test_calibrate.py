from difflib import SequenceMatcher

import pytest

from macprobe.modes.calibrate.cases import bundled_cases
from tests.support.provider import Fail
from tests.support.shop import claim, files, packet

CASES = bundled_cases()
SHIP = files(packet("o1"))


def flaw_in(request):
    """The case and the numbers of its flawed lines, if the request shows a flawed form."""
    for case in CASES:
        wanted = case.flawed.splitlines()
        if all(f"| {line}" in request.text for line in wanted):
            first = case.written("flawed").splitlines().index(wanted[0]) + 1
            return case, [first, first + len(wanted) - 1]
    return None


def sharp(request):
    if not (found := flaw_in(request)):
        return SHIP
    return files(packet("o2", claim("It is wrong here.", {"source": found[0].file, "lines": found[1]})))


def wary(request):
    case = next(case for case in CASES if case.file in request.text)
    return files(packet("o2", claim("Something is wrong.", {"source": case.file})))


def shares(score):
    names = "told_apart", "flaws_caught", "false_alarms", "cited_flaw"
    return [f"{score[name]['count']}/{score[name]['of']}" for name in names]


def test_only_a_seat_that_reads_scores(shop, provider):
    for name, step in {"a": sharp, "b": wary, "c": SHIP}.items():
        provider.script(name, step)
    result = shop.run("calibrate", "--json")
    assert result.status == 0
    assert shares(result.seat("a")) == ["6/6", "6/6", "0/6", "6/6"]
    assert shares(result.seat("b")) == ["0/6", "6/6", "6/6", "0/6"]
    assert shares(result.seat("c")) == ["0/6", "0/6", "0/6", "0/6"]
    assert shares(result.json["panel"]) == ["0/6", "6/6", "6/6", "6/6"]
    assert result.seat("a")["by_chance"] == pytest.approx(0.25**6, abs=1e-6)
    assert not shop.workspace.dives.exists()
    assert shop.run("show", result.json["cases"][0]["flawed"]["dive"], "--json").seat("a")["status"] == "filed"

    asked = [request.text for request in shop.tier1_requests("a")]
    for case, flawed, fixed in zip(CASES, asked[::2], asked[1::2], strict=True):
        assert case.name not in flawed
        assert "flawed" not in flawed
        differing = set(flawed.splitlines()) ^ set(fixed.splitlines())
        assert all(line.partition("| ")[2] in case.flawed + case.fixed for line in differing)
        assert SequenceMatcher(None, case.written("flawed"), case.written("fixed")).ratio() > 0.9


def test_a_failed_seat_is_not_a_wrong_one(shop, provider):
    provider.script("a", sharp)
    provider.script("b", Fail(400, "No such model."), files(packet("unsure")))
    result = shop.run("calibrate", "--seat", "a", "--seat", "b")
    rows = {line.split()[0]: line.split()[1:8] for line in result.stdout.splitlines() if line.strip()}
    assert result.status == 3
    assert "No such model." in result.stderr
    assert rows["b"] == ["0/5", "100%", "0/5", "0/6", "0/5", "11", "1"]
    assert "failed / unsure" in result.stdout
    assert not provider.requests_for("c")


def test_one_budget_covers_every_dive(shop, provider):
    shop.seat("a", each="input_price = 0\noutput_price = 1000\nmax_tokens = 1000")
    provider.script("a", files(packet("o2"), usage=(100, 1000)))
    result = shop.run("calibrate", "--budget", 3.5, "--json")
    assert (result.status, result.json["cost"], len(provider.requests)) == (4, 3, 3)
    assert shares(result.seat("a"))[:3] == ["0/1", "2/2", "1/1"]
    assert result.json["cases"][1]["fixed"]["seats"] == {"a": "not run"}
    assert "resume" not in result.stderr


@pytest.mark.parametrize("arguments", [("--seat", "nobody"), ("--budget", "nan"), ("--budget", "-1")])
def test_bad_options_send_nothing(shop, provider, arguments):
    assert (shop.run("calibrate", *arguments).status, provider.requests) == (2, [])


def test_untrusted_settings_send_nothing(shop, provider):
    shop.seat("d", trusted=False)
    assert (shop.run("calibrate").status, provider.requests) == (2, [])
