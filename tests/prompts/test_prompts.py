"""Every word that models are sent, against the files in golden/. `--rewrite-golden` writes them afresh."""

import json
import re
from pathlib import Path

import pytest

from tests.support.building import FIX, judges, orders, ready
from tests.support.clerk import clerk
from tests.support.hardening import author, judge
from tests.support.planning import STEPS, decided, drafts
from tests.support.provider import Call, Say
from tests.support.shop import BRIEF, FILES, IN_SETTLE, PACKETS, claim, files, packet

pytestmark = pytest.mark.sandboxed  # seats are told that they can run commands

GOLDEN = Path(__file__).with_name("golden")
RFC = "# Caching\n\nCaches are always faster.\n\nWe will use Redis.\n"
CHECK = "grep -c UPDATE jobs/settle.py"


def transcript(request):
    """The request's whole body: its settings, each message, and each tool."""
    settings = dict(request.body)
    messages, tools = settings.pop("messages"), settings.pop("tools", [])
    parts = [("settings", json.dumps(settings, sort_keys=True))]
    for message in messages:
        rest = {key: value for key, value in message.items() if key not in ("role", "content")}
        content = message.get("content") or []
        blocks = [content] if isinstance(content, str) else [block.get("text", block) for block in content]
        parts += [(message["role"], block) for block in [*blocks, *([rest] if rest else [])]]
    parts += [("tool on offer", tool) for tool in tools]
    return "\n".join(
        f"======== {title}\n{part if isinstance(part, str) else json.dumps(part, indent=2, ensure_ascii=False)}\n"
        for title, part in parts
    )


@pytest.fixture
def golden(shop, request):
    def compare(name, sent):
        text = sent if isinstance(sent, str) else transcript(sent)
        for commit in shop.git("rev-list", "HEAD").split():
            text = re.sub(f"{commit[:7]}[0-9a-f]*", "COMMIT", text)
        text = re.sub(r"call_[0-9a-f]{12}", "CALL", text)
        text = re.sub(r"(with no network), and has .*?\. (?=Files that)", r"\1, and has PROGRAMS. ", text)
        path = GOLDEN / f"{name}.txt"
        if request.config.getoption("rewrite_golden"):
            path.write_bytes(text.encode())
        assert text == path.read_text(encoding="utf-8"), f"If {path.name} is meant to change, pass --rewrite-golden."

    return compare


def on_each_item(tool, **fields):
    def reply(request):
        items = re.findall(r'<item id="(i\d+)"', request.text)
        return Call(tool, {"answers": [{"item": item, "reasoning": "I checked.", **fields} for item in items]})

    return reply


def last(provider, seat):
    return provider.requests_for(seat)[-1]


def test_tier_1_and_the_clerk(shop, provider, golden):
    shop.seat("abcd", top="panel = 3", clerk='"d"')
    settings = (shop.root / "macprobe.toml").read_text()
    shop.write({"macprobe.toml": settings.replace('name = "c"', 'name = "c"\ntools = false\nlens = "On call"')})
    shop.run("trust")
    lookups = [
        Call("list_evidence", {}),
        Call("search_evidence", {"text": "orders"}),
        Call("read_evidence", {"source": "jobs/settle.py"}),
    ]
    # So near to the crux that the clerk gets the same pair with or without the encoder.
    provider.script("a", *lookups, files(packet("o1", claim("Every write of an order goes through OrderRepo."))))
    provider.script("b", files({"summary": "I forgot to choose."}), files(packet("o2")))
    provider.script("c", Say(json.dumps(packet())))
    provider.script("d", clerk())
    assert shop.dive().status == 0

    golden("preflight", min(provider.preflights, key=lambda request: request.model))
    golden("tier1", provider.requests_for("a")[0])
    golden("tier1-after-lookups", last(provider, "a"))
    golden("tier1-repair", last(provider, "b"))
    golden("tier1-without-tools", last(provider, "c"))
    golden("clerk", last(provider, "d"))
    golden("exported-brief", shop.run("export", "brief", shop.folder.name, "--lens", "On call").stdout)


def test_tier_1_on_a_diff_with_search(shop, provider, golden):
    shop.commit({"jobs/settle.py": FILES["jobs/settle.py"].replace("nightly", "hourly"), ".env": "DEBUG=1\n"})
    assert shop.dive("--search", "--seat", "a", brief=f"{BRIEF}- diff: HEAD~1..HEAD\n").status == 0
    golden("tier1-diff", last(provider, "a"))


def test_stressing_the_map(shop, provider, golden):
    shop.seat("abcd", top="panel = 3")
    for seat, answer in PACKETS.items():
        provider.script(seat, files(answer | {"choice": "o1"}))
    shop.dive()
    for stage, seats, fields in [
        ("ballot", "abc", {"side": "unsure"}),
        ("advocate", "d", {}),
        ("debate", "abc", {"move": "hold"}),
    ]:
        for seat in seats:
            provider.script(seat, on_each_item(f"submit_{stage}", **fields))
        assert shop.then(stage).status == 0
        golden(stage, last(provider, seats[0]))


def test_a_specialist_and_the_auditor(shop, provider, golden):
    shop.seat("abcde", top="panel = 3")
    shop.write({"skills/writes/SKILL.md": "---\nname: writes\ndescription: Who writes.\n---\nFind every writer.\n"})
    verdict = {"outcome": "killed", "reasoning": "The job bypasses it.", "citations": [IN_SETTLE]}
    verdict["checks"] = [{"command": CHECK, "exit_status": 0, "output": "1"}]
    provider.script("d", Call("run_check", {"command": CHECK}), Call("submit_verdict", verdict))
    shop.dive()
    for seat in "abce":
        provider.script(seat, Call("submit_audit", {"borne_out": True, "reasoning": "So the output says."}))
    shop.then("map staff", "x1", "--skill", "writes", "--seat", "d")
    assert shop.then("specialists").status == 0
    golden("specialist", last(provider, "d"))
    golden("auditor", provider.requests[-1])

    provider.script("d", Call("submit_audit", {"borne_out": True, "reasoning": "So the output says."}))
    shop.then("map rule", "decision", "--side", "o2", "--why", "Only the binlog sees every write.")
    shop.then("map park", shop.then("show").row("rehearsed")["id"], "--why", "Later.")
    shop.then("plan write")
    shop.then("plan add", "Settle in one statement", "--check", CHECK)
    assert shop.then("plan done", "w-1").status == 0
    golden("auditor-of-work", provider.requests[-1])


def test_the_planner(shop, provider, golden):
    decided(shop, provider)
    provider.script("d", drafts(*STEPS))
    assert shop.then("plan draft", "--seat", "d").status == 0
    golden("planner", last(provider, "d"))


def test_the_builder_and_its_auditor(shop, provider, golden):
    row = ready(shop, f"{FIX}; echo x > notes.txt; case $order in *'attempt 2'*) echo y > notes.txt; esac")
    provider.script("a", judges("false", "It only renames a word."), judges("true"))
    assert shop.then("build", row).status == 0
    golden("builder", orders(shop)[-1].replace(shop.state.builds[0].id, "BUILD") + "\n")
    golden("auditor-of-patch", last(provider, "a"))


def test_an_audit_and_its_overlay(shop, provider, golden):
    shop.commit({"doctrine.md": "- Every write goes through OrderRepo.\n- Prices are kept in whole cents.\n"})
    shop.dive()
    shop.then("map rule", "decision", "--side", "o2", "--why", "Only the binlog sees every write.")
    shop.seat("abcd", top="panel = 3", clerk='"d"')
    for seat in "abc":
        provider.script(seat, files(packet("o2", *[claim("The job bypasses OrderRepo.", IN_SETTLE)] * (seat == "a"))))
    provider.script("d", clerk())
    assert shop.then("audit", "--doctrine", "doctrine.md").status == 0
    golden("tier1-audit", last(provider, "a"))
    provider.script("d", Call("submit_overlay", {"bearings": []}))
    assert shop.then("overlay").status == 0
    golden("overlay", last(provider, "d"))


def test_a_hardening_and_its_comparison(shop, provider, golden):
    shop.write({"rfc.md": RFC})
    shop.seat("abcdef")
    finding = claim("Misses cost time.", {"source": "document.md", "quote": "always faster"})
    provider.script("a", files(packet("o2", finding)), files(packet("o1", claim("Eviction is unspecified."))))
    for seat in "bc":
        provider.script(seat, files(packet()))
    provider.script("d", author())
    provider.script("e", judge(False), judge(True))
    assert shop.run("harden", "rfc.md", "--not", "Not spelling", "--author", "d").status == 0
    for name, seat in {"hardening-review": "a", "hardening-author": "d", "hardening-judge": "e"}.items():
        for number, request in enumerate(provider.requests_for(seat), 1):
            golden(f"{name}-{number}", request)
        assert number == 2

    def rules(request):
        criteria = request.body["tools"][0]["function"]["parameters"]["required"]
        ruling = {"better": "A", "reason": "So.", "quotes": [{"document": "A", "text": "Caching"}]}
        return Call("submit_rulings", dict.fromkeys(criteria, ruling))

    provider.requests.clear()
    polished = {"changes": [{"old": "", "new": f"{RFC}\nPolished.\n"}], "answers": []}
    provider.script("d", Call("submit_revision", polished, usage=(600, 100)))
    provider.script("f", rules)
    assert shop.then("compare").status == 0
    golden("compare-one-pass", provider.requests_for("d")[0])
    golden("compare-refinement", provider.requests_for("d")[1])
    golden("compare-judge", provider.requests_for("f")[0])
