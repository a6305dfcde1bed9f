"""A workspace for the tour of the verbs, and instant seats for every role, at some multiple of the usual size."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.soak.models import BROKEN, MENDED, TWICE
from benchmarks.speed import material
from benchmarks.speed.models import Models, Step
from benchmarks.speed.processes import MACPROBE, Command
from macprobe.records.comparison import CRITERIA
from tests.support.clerk import clerk, lines_of
from tests.support.hardening import author, by_tool, judge
from tests.support.planning import STEPS, drafts
from tests.support.proposals import CHECK, DRAFT
from tests.support.provider import Call, Received
from tests.support.shop import claim, files, packet

CLAIMS = sum(len(each["claims"]) for each in material.PACKETS)
SECTIONS, TENETS, CHANGED_FILES = 6, 10, 5
REVIEWERS = "abc"
_RFC = "# Caching\n\n## Context\n\nPages are slow.\n\n## Proposal\n\nWe will use Redis.\n"
_CITED = {"source": "macprobe/store/journal.py", "quote": "class Journal:"}


def furnish(root: Path, models: Models, times: int, browser: Path) -> None:
    sections = (f"### Part {number}\n\nCache {number} is always faster.\n" for number in range(times * SECTIONS))
    tenets = [f"- {each['text']}\n" for each in material.made_up_claims(times * TENETS)]
    _write(root, {"rfc.md": "\n".join([_RFC, *sections]), "packet.json": json.dumps(_packet(times, "a"))})
    _write(root, {"doctrine.md": "".join(tenets[::2]), "more-doctrine.md": "".join(tenets[1::2])})
    material.workspace(root, models, "abcde")
    _branch(root, times)
    _settle(root, browser)
    for name in [*"abcde", "clerk"]:
        models.script(name, _roles(times))


def _settle(root: Path, browser: Path) -> None:
    """The usual settings, the same with no clerk, and the same with a seat that builds."""
    common = f'browser = "{browser}"\nsearch = false\npanel = 3\ntoken_budget = 100_000_000\n'
    usual = common + (root / "macprobe.toml").read_text()
    mending = "".join(f"printf '{text}' > {name}; " for name, text in MENDED.items())
    mason = f'[[seat]]\nname = "mason"\nfamily = "meta"\ncommand = {json.dumps(["sh", "-c", f"{mending}echo Done."])}'
    _write(root, {"macprobe.toml": usual, "builder.toml": f"{usual}\n{mason}"})
    _write(root, {"no-clerk.toml": usual.replace('clerk = "clerk"', "clerk = false")})
    Command([MACPROBE, "trust"], root).output()


def _write(root: Path, contents: dict[str, str]) -> None:
    for name, text in contents.items():
        (root / name).write_text(text)


def _branch(root: Path, times: int) -> None:
    lines = "".join(f"RATE_{number} = {number}\n" for number in range(100))
    change = BROKEN | {f"rates_{number}.py": lines for number in range(times * CHANGED_FILES)}
    _write(root, change)
    for words in (["checkout", "-qb", "change"], ["add", *change], ["commit", "-qm", "Add refunds"]):
        Command(["git", *words], root).output()


def _packet(times: int, seat: str) -> dict[str, Any]:
    place = REVIEWERS.find(seat)
    claims = material.made_up_claims(times * CLAIMS)[place % 3 :: 3]
    return material.packet_of(claims) if times > 1 else material.PACKETS[place]


def _review(times: int, request: Received) -> Call:
    seat, text = request.model, request.text
    if "Can the crate ship?" in text:  # the doctor's, which needs a lookup
        seal = re.search(r"seal reads \w+", text)
        return files(packet(summary=seal[0])) if seal else Call("read_evidence", {"source": "crate.txt"})
    if "document.md" in text:
        parts = range(REVIEWERS.find(seat) % 3, times * SECTIONS, 3)
        lacks = "a source" if "Mended" in text else "figures"
        cited = {number: {"source": "document.md", "quote": f"Cache {number} is"} for number in parts}
        return files(packet("o2", *(claim(f"Part {number} lacks {lacks}.", cited[number]) for number in parts)))
    filed = _packet(times, seat)
    if "Merge teammates' edits" in text and "This has shipped" not in text:
        return files(filed)
    return files(packet("o2", *filed["claims"], *[TWICE] * ("paid twice" in text)))


def _on_items(tool: str, say: Callable[[int, str], dict[str, Any]]) -> Step:
    def answer(request: Received) -> Call:
        items = enumerate(re.findall(r'<item id="(i\d+)"', request.text))
        said = [{"item": item, "reasoning": "I checked.", **say(place, request.model)} for place, item in items]
        return Call(tool, {"answers": said})

    return answer


def _overlay(request: Received) -> Call:
    pairs = zip(lines_of(request.text, "t"), lines_of(request.text, "f"), strict=False)
    return Call("submit_overlay", {"bearings": [{"tenet": tenet, "broken_by": [row]} for tenet, row in pairs]})


def _revise(request: Received) -> Call:
    if "<finding" in request.text:
        return author(leave=["Part 0 ", "Part 1 "])(request)
    alone = {"old": "# Caching", "new": "# Caching, polished"}
    return Call("submit_revision", {"changes": [alone], "answers": []})


def _rule(request: Received) -> Call:
    label = re.findall(r'<document label="(.)"', request.text)[0]
    ruling = {"better": label, "reason": "So.", "quotes": [{"document": label, "text": "Cache 0 is always faster."}]}
    return Call("submit_rulings", dict.fromkeys(CRITERIA, ruling))


def _roles(times: int) -> Step:
    verdict = {"outcome": "confirmed", "reasoning": "So it reads.", "citations": [_CITED]}
    return by_tool(
        submit_packet=lambda request: _review(times, request),
        submit_groups=clerk(same=[["paid twice"]]),
        submit_ballot=_on_items("submit_ballot", lambda place, _: {"side": "for" if place % 5 else "against"}),
        submit_advocate=_on_items("submit_advocate", lambda *_: {"citations": [_CITED]}),
        submit_debate=_on_items("submit_debate", lambda *_: {"move": "hold", "citations": [_CITED]}),
        submit_verdict=Call("submit_verdict", verdict),
        submit_audit=Call("submit_audit", {"borne_out": True, "reasoning": "So it reads.", "citations": [_CITED]}),
        submit_answer=Call("submit_answer", {"answer": "It says so.", "citations": [_CITED]}),
        submit_overlay=_overlay,
        submit_revision=_revise,
        submit_convergence=judge(False),
        submit_rulings=_rule,
        submit_steps=drafts(*STEPS),
        submit_draft=DRAFT,
        submit_check=CHECK,
    )
