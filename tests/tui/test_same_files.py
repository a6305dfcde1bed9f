"""The console and the command line leave the same files for the same actions."""

import asyncio
import json
import re
import shutil

from tests.support.console import console
from tests.support.hardening import author, judge
from tests.support.provider import Call
from tests.support.shop import IN_SETTLE, PACKETS, claim, files, packet

VARYING = {
    "TIME": r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:[\d.]+)?(Z|\+00:00)?",
    "DIVE": r"\d{4}-\d\d-\d\d-[a-z-]+-[0-9a-f]{4}",
    "LINE_MARKS": r"(?<=macprobe-checksum \w{16} )\S+(?= -->)",  # They cover the lines that hold a time.
    "HASH": r"\b[0-9a-f]{12,64}\b",
    "SECONDS": r'(?<=seconds": )[\d.]+',
}


def steady(text):
    for name, pattern in VARYING.items():
        text = re.sub(pattern, name, text)
    return text


def in_order(journal):
    """Seats work at once, so what they cause is sorted. All else keeps its order."""
    entries = [json.dumps(json.loads(line), indent=1) for line in journal.splitlines()]
    racing = [entry for entry in entries if json.loads(entry)["what"]["kind"] in ("called", "filed")]
    return "\n".join([*(entry for entry in entries if entry not in racing), *sorted(map(steady, racing))])


def take_files(shop, *exported):
    """Reads the dive and its exports, and removes them, so that the next front end starts as this one did."""
    folder, found = shop.folder, {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and "raw" not in (name := path.relative_to(folder)).parts:
            found[str(name)] = steady(in_order(path.read_text()) if path.suffix == ".jsonl" else path.read_text())
    for name in exported:
        found[name] = steady((shop.root / name).read_text())
        (shop.root / name).unlink()
    shutil.rmtree(folder.parent)
    return found


def assert_same(typed, pressed):
    assert list(pressed) == list(typed)
    for name in typed:
        assert pressed[name] == typed[name], name


def file_in_turn(shop, packets):
    """Views list packets as they came in, so each seat waits for those before it."""

    def answer(request):
        while len(list(shop.root.glob("dives/**/packets/*.json"))) < list(packets).index(request.model):
            if shop.provider.closed.wait(0.01):
                break
        return files(packets[request.model])

    for seat in packets:
        shop.provider.script(seat, answer)


def type_all(shop, *commands):
    for command in commands:
        result = shop.then(*command)
        assert result.status == 0, result.stderr


def a_dive_by_commands(shop):
    rollback = shop.dive().row("rehearsed")["id"]
    type_all(
        shop,
        ("map rule", "decision", "--side", "o2", "--why", "The binlog is complete."),
        ("map staff", "x1"),
        ("map reword", rollback, "No rollback was rehearsed."),
        ("map undo",),
        ("map park", rollback, "--why", "Operations owns this."),
        ("map add", "The replica lags."),
        ("map sign",),
        ("specialists",),
        ("plan write",),
        ("plan add", "Write the runbook", "--row", "decision", "--path", "RUNBOOK.md"),
        ("plan edit", "w-1", "--check", "test -f RUNBOOK.md"),
        ("plan start", "w-1"),
        ("export html", "--to", "report.html"),
        ("retro", "--rate", "a=2", "--exclude", "Not the replica"),
    )


async def a_dive_by_keys(user):
    await user.sees("See who sits")
    await user.press("enter")
    await user.sees("Launch 3 seats")
    await user.press("enter")
    await user.sees("DISAGREE 2")
    await user.press("g", "down")
    await user.type("The binlog is complete.", "enter")
    await user.press("s", "enter", "enter")
    await user.sees("staffed")
    await user.press("e", "ctrl+u")
    await user.type("No rollback was rehearsed.", "enter")
    await user.press("z", "p")
    await user.type("Operations owns this.", "enter")
    await user.press("plus")
    await user.type("The replica lags.", "enter")
    await user.press("g")

    await user.sees("Run 1 specialist")
    await user.press("enter")
    await user.sees("Run the specialists?")
    await user.press("y")
    await user.sees("KILLED", "Write the plan")
    await user.press("enter")

    await user.sees("Dissent")
    await user.press("plus")
    await user.type("Write the runbook", "enter", "enter")
    await user.type("RUNBOOK.md", "enter")
    await user.sees("Write the runbook")
    await user.click("Write the runbook")
    await user.press("e")
    await user.type("Check command", "enter")
    await user.type("test -f RUNBOOK.md", "enter")
    await user.press("s", "x", "down", "enter", "ctrl+u")
    await user.type("report.html", "enter")
    await user.sees("Wrote report.html")
    await user.press("right_square_bracket")

    await user.sees("How did the contested rows turn out?")
    await user.press("down", "down", "2", "down", "down", "down", "enter")
    await user.type("Not the replica", "enter")
    await user.press("s")
    await user.sees("Retro recorded")


async def test_a_dive_from_its_brief_to_its_retro(shop, provider):
    shop.seat("abcd", top="panel = 3")
    file_in_turn(shop, PACKETS)
    verdict = {"outcome": "killed", "reasoning": "The nightly job bypasses it.", "citations": [IN_SETTLE]}
    provider.script("d", Call("submit_verdict", verdict))
    await asyncio.to_thread(a_dive_by_commands, shop)
    typed = take_files(shop, "report.html")

    async with console(shop, brief=shop.root / "briefs/orders.md") as user:
        await a_dive_by_keys(user)

    assert "The nightly job bypasses it." in typed["plan.md"]
    assert_same(typed, take_files(shop, "report.html"))


def a_hardening_by_commands(shop):
    assert shop.run("harden", "rfc.md", "--not", "Not spelling", "--no-search").status == 0
    type_all(
        shop,
        ("document reject", "1.1"),
        ("document accept", "1.2"),
        ("document save", "rfc.hardened.md"),
        ("document save", "rfc.log.md", "--log"),
    )


async def a_hardening_by_keys(user, log):
    await user.press("h")
    await user.type("rfc.md", "enter")
    await user.type("Not spelling", "enter")
    await user.sees("Let seats search the web?")
    await user.press("enter")
    await user.sees("Run round 1")
    await user.press("enter")
    await user.sees("Run round 1?")
    await user.press("y")
    await user.sees("Export the document")
    await user.press("n", "y", "x", "enter", "enter")
    await user.press("x", "down", "enter", "enter")
    await user.until(log.exists)


async def test_a_hardening_and_its_saving(shop, provider):
    shop.write({"rfc.md": "# Caching\n\nCaches are always faster.\n\nWe will use Redis.\n"})
    shop.seat("abcde")
    findings = {"a": [claim("Misses cost time.")], "b": [claim("Nobody owns the invalidation.")], "c": []}
    file_in_turn(shop, {seat: packet("o2", *claims) for seat, claims in findings.items()})
    provider.script("d", author())
    provider.script("e", judge(True))
    await asyncio.to_thread(a_hardening_by_commands, shop)
    typed = take_files(shop, "rfc.hardened.md", "rfc.log.md")

    async with console(shop) as user:
        await a_hardening_by_keys(user, shop.root / "rfc.log.md")

    assert re.findall("Mended f.", typed["rfc.hardened.md"]) == ["Mended f2"]
    assert_same(typed, take_files(shop, "rfc.hardened.md", "rfc.log.md"))
