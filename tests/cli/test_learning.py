import shutil

from tests.support.provider import Call
from tests.support.shop import PACKETS, files, packet


def sharpness(shop):
    return {each["model"][-1]: each["sharpness"]["value"] for each in shop.run("weights", "--json").json["weights"]}


def test_a_retro_changes_the_next_panel_tier_2_seat_and_brief(shop, provider):
    shop.seat("abcd", top="panel = 3")
    provider.script("d", files(packet()))
    first = shop.dive("--until", "plan")
    rollback = first.row("rehearsed")["id"]
    assert first.json["open_outcomes"] == ["decision", "x1"]
    before = shop.dive("--seat", "d")
    assert {route["row"]: route["seat"] for route in shop.then("routes").json}["x1"] == "a"

    outcomes = [f"--outcome={mark}" for mark in ("decision=o2", "x1=against", f"{rollback}=for")]
    notes = ["--exclude", "Not the reporting replica", "--note", "Ask about refunds", "--missing", "jobs/settle.py"]
    marked = shop.run("retro", first.json["dive"], *outcomes, "--rate", "a=1", "--rate", "b=5", *notes, "--json")
    assert marked.json["open_outcomes"] == []
    route = {each["row"]: each for each in shop.run("routes", before.json["dive"], "--json").json}["x1"]
    assert (route["seat"], "sharpest" in route["why"]) == ("b", True)

    offered = {lesson["text"]: lesson["id"] for lesson in shop.run("lessons", "briefs/orders.md", "--json").json}
    provider.requests.clear()
    second = shop.dive("--accept", offered["Not the reporting replica"], "--accept", offered["jobs/settle.py"])

    assert {seat["name"] for seat in second.json["seats"]} == {"b", "c", "d"}
    assert all(words in provider.requests[0].text for words in ("n2: Not the reporting replica", "Runs nightly"))
    assert "Ask about refunds" in second.stderr
    assert not [words for words in ("Ask about refunds", "Integer ids", "Only the binlog") if words in shop.sent]


def test_a_ruling_scores_nobody_and_correcting_a_retro_corrects_the_weights(shop):
    shop.dive()
    shop.then("map rule", "decision", "--side", "o1", "--why", "I like it.")
    shop.then("retro", "--note", "Nothing is known yet")
    assert len(set(sharpness(shop).values())) == 1

    shop.then("retro", "--outcome", "decision=o2")
    assert max(sharpness(shop), key=sharpness(shop).get) == "b"
    shop.then("retro", "--outcome", "decision=o1")
    assert min(sharpness(shop), key=sharpness(shop).get) == "b"
    assert shop.then("retro", "--outcome", "decision=o7").status == 2


def test_a_lost_dissent_that_forced_a_check_costs_its_author_nothing(shop, provider):
    shop.seat("abcd", top="panel = 3")
    ids = shop.dive().row("Integer ids")["id"]
    shop.then("retro", "--outcome", "x1=against", "--outcome", f"{ids}=for")
    punished = sharpness(shop)["a"]
    verdict = {"outcome": "killed", "reasoning": "No.", "citations": PACKETS["b"]["claims"][0]["citations"]}
    provider.script("d", Call("submit_verdict", verdict))
    shop.then("map staff", "x1")
    shop.then("specialists")
    assert sharpness(shop)["a"] > punished


def test_two_teammates_retros_merge_in_git_and_both_count(shop):
    shop.git("add", ".")
    shop.git("commit", "-qm", "Set up")
    for branch in ("one", "two"):
        shop.git("switch", "-qc", branch, "main")
        shutil.rmtree(shop.root / "dives", ignore_errors=True)
        shop.dive()
        shop.then("retro", "--outcome", "decision=o2")
        shop.git("add", "dives")
        shop.git("commit", "-qm", "Dive")
    shop.git("merge", "-q", "one", "-m", "Merge")
    assert {each["dives"] for each in shop.run("weights", "--json").json["weights"]} == {2}


def test_family_diversity_comes_before_weight(shop):
    shop.seat("abc")
    shop.dive()
    shop.then("retro", "--rate", "a=5", "--rate", "b=5", "--rate", "c=1")
    shop.write(
        {"macprobe.toml": "panel = 2\n" + (shop.root / "macprobe.toml").read_text().replace("anthropic", "openai")}
    )
    assert sorted(seat["family"] for seat in shop.dive("--dry-run").json["seats"]) == ["google", "openai"]


def test_a_tainted_echo_takes_nothing_from_a_blind_seat(shop):
    rollback = shop.dive().row("rehearsed")["id"]
    shop.then("retro", "--outcome", "decision=o2", "--outcome", f"{rollback}=for")
    before = shop.run("weights", "--json").json["weights"]

    echoed = shop.file("Priya", PACKETS["b"], "--saw-others")
    assert set(echoed.row(rollback)["stances"]) == {"b", "Priya"}
    assert shop.run("weights", "--json").json["weights"] == before
    assert f"Alone, {rollback}:" in shop.run("retro", shop.folder.name).stdout


def test_a_blocker_is_offered_to_the_next_brief_until_it_is_settled(shop, provider):
    def offered():
        return any("rehearsed" in lesson["text"] for lesson in shop.run("lessons", "briefs/orders.md", "--json").json)

    rollback = shop.dive().row("rehearsed")["id"]
    shop.then("retro", "--note", "n")
    shop.then("map staff", rollback)
    assert offered()

    for seat in "abc":
        provider.script(seat, Call("submit_verdict", {"outcome": "inconclusive", "reasoning": "Nothing shows it."}))
    assert shop.then("specialists").row(rollback)["status"] == "inconclusive"
    assert offered()

    shop.then("map rule", rollback, "--side", "for", "--why", "Rehearse it.")
    assert not offered()
