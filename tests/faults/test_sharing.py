"""One dive in two places: two processes, or two machines."""

import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from macprobe.method.gate.editor import MapEditor
from tests.support.console import console
from tests.support.shop import BRIEF, PACKETS, files


def opened(shop):
    return shop.workspace.open_any(shop.folder.name)


def test_edits_made_at_the_same_time_are_all_kept(shop):
    shop.dive()
    texts = [f"Row {number}." for number in range(12)]
    processes = [shop.spawn("map", "add", shop.folder.name, text) for text in texts[:3]]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda dive, text: MapEditor(dive).add(text, ""), [opened(shop) for _ in texts[3:]], texts[3:]))

    assert [(process.communicate()[1], process.returncode) for process in processes] == [("", 0)] * 3
    assert {row.text for row in shop.state.map.rows.values()} >= set(texts)
    assert shop.then("verify").status == 0


async def test_a_console_keeps_what_another_process_did_meanwhile(shop):
    await shop.dive_aside()
    async with console(shop, (120, 40), dive=opened(shop)) as user:
        await user.sees("DISAGREE")
        MapEditor(opened(shop)).add("From the other one", "")
        await user.press("z")
        await user.until(lambda: len(shop.state.map_log) == 2)
    assert [what.partition(" ")[0] for _, what in shop.state.map_log] == ["add", "undo:"]


def test_a_second_process_pays_for_no_call_that_the_first_is_making(shop, provider):
    release = threading.Event()
    for seat in "abc":
        provider.script(seat, files(PACKETS[seat], wait=release))
    shop.dive("--until", "freeze")
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(shop.then, "resume")
        while len(provider.requests) < 3 and not first.done():
            time.sleep(0.01)
        second = shop.spawn("resume", shop.folder.name, "--json")
        _, said = second.communicate()
        release.set()

    assert (first.result().status, second.returncode, "already running" in said) == (0, 2, True)
    assert len(provider.requests) == len(provider.preflights) == 3


def test_a_last_line_torn_at_any_byte_is_whole_or_absent(shop):
    shop.dive()
    journal = shop.folder / "journal.jsonl"
    start, entries = journal.stat().st_size, opened(shop).entries
    MapEditor(opened(shop)).add("Größe", "")
    whole = journal.read_bytes()
    for end in (start + 1, whole.index("ö".encode(), start) + 1, len(whole) - 2, len(whole) - 1):
        journal.write_bytes(whole[:end])
        MapEditor(opened(shop)).add("Next", "")
        assert opened(shop).entries == entries + 1 + (end == len(whole) - 1)
        assert shop.then("verify").status == 0


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_a_teammate_goes_on_from_a_clone(shop, provider, tmp_path, monkeypatch, autocrlf):
    shop.write({"notes.md": "Kept in raw.\n"})
    mapped = shop.dive(brief=f"{BRIEF}- file: notes.md\n").json
    shop.dive("--until", "freeze", brief=BRIEF.replace("Move orders", "Halfway"))
    shop.git("add", "dives", "macprobe.toml")
    shop.git("commit", "-qm", "Dives")
    clone = tmp_path / "else where"
    subprocess.run(["git", "clone", "-q", "-c", f"core.autocrlf={autocrlf}", shop.root, clone], check=True)
    shop.root.rename(tmp_path / "gone")
    monkeypatch.chdir(clone)
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "fresh home"))
    assert (b"\r\n" in (clone / "dives" / mapped["dive"] / "journal.jsonl").read_bytes()) == (autocrlf == "true")

    verified = shop.run("verify", "move-orders", "--json")
    assert (verified.status, len(verified.json["notes"])) == (0, 2)
    assert shop.run("show", "move-orders", "--json").json["rows"] == mapped["rows"]
    assert shop.run("map", "add", "move-orders", "A new row").status == shop.run("verify", "move-orders").status == 0

    assert "not trusted yet" in shop.run("resume", "halfway").stderr
    shop.run("trust")
    assert shop.run("resume", "halfway", "--json").json["rows"] == mapped["rows"]
    verified = shop.run("verify", "halfway", "--json").json
    assert (verified["problems"], verified["notes"]) == ([], [])


def test_a_newer_format_is_not_called_damage_and_hides_no_other_dive(shop):
    shop.dive("--until", "freeze")
    newer = shop.folder
    shop.dive("--until", "freeze")
    (newer / "dive.json").write_text('{"format": 99}')
    (newer / "journal.jsonl").write_text("something else\n")

    refused = shop.run("verify", newer.name)
    assert (refused.status, "Upgrade" in refused.stderr) == (2, True)
    assert {dive["stage"] for dive in shop.run("list", "--json").json} == {None, "tier1"}
