"""Terminals that lack our signs, and files nested far too deep."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.faults.test_format_1 import FIXTURES


def printed(shop, encoding, *arguments):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    command = [sys.executable, "-m", "macprobe", *arguments]
    return subprocess.run(command, cwd=shop.root, env=environment, capture_output=True, check=True).stdout


@pytest.mark.parametrize("encoding", ["latin-1", "ascii"])
def test_a_narrow_encoding_gets_the_map_and_exports_lose_nothing(shop, encoding):
    shutil.copytree(FIXTURES, shop.root / "dives")
    shop.run("map", "add", "dive", "Café → 東京")
    assert ("Café > ??" if encoding == "latin-1" else "Cafe > ??") in printed(shop, encoding, "show", "dive").decode(
        encoding
    )
    assert "Café → 東京" in [
        row["text"] for row in json.loads(printed(shop, encoding, "export", "json", "dive"))["rows"]
    ]


@pytest.mark.parametrize(
    "text",
    [
        "a = " + "[" * 5000 + "]" * 5000,
        "a = " + "{a = " * 5000 + "1" + "}" * 5000,
        "[[seat]]\nname = 'a'\nmodel = 'x'\n[seat" + ".a" * 3000 + "]\n",
    ],
    ids=["arrays", "tables", "dots"],
)
def test_deep_settings_are_refused(shop, text):
    shop.write({"macprobe.toml": text})
    refused = shop.dive()
    assert (refused.status, "macprobe.toml: it is nested more than 100" in refused.stderr) == (2, True)


@pytest.mark.parametrize("name", ["dive.json", "journal.jsonl", "freeze.json", "packets/a.json", "summary.json"])
def test_a_deep_file_in_a_dive_hides_no_other_dive(shop, name):
    shutil.copytree(FIXTURES, shop.root / "dives")
    (shop.root / "dives/dive" / name).write_text("[" * 5000 + "]" * 5000 + "\n")
    assert len(shop.run("list", "--json").json) == 3
    assert shop.run("verify", "dive").status == (0 if name == "summary.json" else 5)


def test_a_deep_skill_is_named(shop):
    shop.write({"skills/deep/SKILL.md": "---\nname: " + "[" * 5000 + "]" * 5000 + "\n---\nDo it."})
    listed = shop.run("skills")
    assert "deep/SKILL.md: the front matter is not valid" in " ".join((listed.stdout + listed.stderr).split())
