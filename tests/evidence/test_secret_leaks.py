"""Made-up secrets in ordinary places, and what becomes of them in a dive."""

import asyncio
import re
import subprocess
import sys

import pytest

from macprobe.evidence.secrets import is_secret_file, redact, secrets_in
from tests.support.console import console
from tests.support.made_up_secrets import planted
from tests.support.shop import BRIEF, claim, files, packet

SETS = ("first", "second", "third", "fourth")
OLD, NEW = "Otter" + "4471!", "Walnut" + "9902!"


def leaks(value, text):
    return any(value[start : start + 8] in text for start in range(len(value) - 7))


@pytest.mark.parametrize("name", SETS)
def test_nine_in_ten_made_up_secrets_go(name):
    cases = [case for seed in range(5) for case in planted(name, seed)]
    missed = [case.path for case in cases if not is_secret_file(case.path) and leaks(case.value, redact(case.text))]
    assert len(missed) <= len(cases) / 10, missed


def test_no_secret_reaches_a_seat_or_a_file_meant_for_git(shop, provider):
    cases = list(planted("first"))
    shop.commit({f"conf/{case.path}": case.text for case in cases[::2]})
    shop.commit({f"conf/{case.path}": case.text for case in cases[1::2]})
    shown = [case for case in cases if not is_secret_file(case.path)]
    cited = [{"source": f"conf/{case.path}", "lines": [1, case.text.count("\n")]} for case in shown]
    claims = [claim(f"Group {at} holds settings.", *cited[at : at + 5]) for at in range(0, len(cited), 5)]
    provider.script("a", files(packet("o1", *claims)))
    assert shop.dive(brief=BRIEF + "- path: conf/\n- diff: HEAD~1..HEAD\n").status == 0

    kept = shop.git("ls-files", "--others", "--exclude-standard", "--", shop.folder).splitlines()
    written = "\n".join((shop.root / path).read_text() for path in kept)
    for place in (shop.sent, written):
        assert "storePassword" in place and "BasicAWSCredentials" in place
        assert [case.path for case in cases if case.value in place] == []


def test_a_placeholder_tells_values_apart_and_nothing_else():
    def text(*values):
        return "".join(f"password = '{value}'\n" for value in values)

    assert redact(text(OLD, NEW, OLD)) == text("[redacted-1]", "[redacted-2]", "[redacted-1]")
    assert redact(text(OLD), "prod.py") == redact(text(NEW * 3), "prod.py") != redact(text(OLD), "staging.py")
    assert redact(text(NEW, "[redacted-1]")) == text("[redacted-2]", "[redacted-1]")


def test_a_diff_shows_a_changed_secret_and_not_one_that_stayed(shop):
    rules, same = "'password' => 'required|min:{}',\n", f"$secret = '{OLD}';\n"
    shop.commit({"rules.php": same + rules.format(12), "was.php": same})
    shop.git("mv", "was.php", "now.php")
    shop.commit({"rules.php": f"$api_key = '{NEW}';\n" + same + rules.format(1)})
    shop.dive("--until", "freeze", brief=BRIEF + "- diff: HEAD~1..HEAD\n")

    diff = shop.then("evidence", "diff:rules.php").json["lines"]
    removed, added = ([line[1:] for line in diff if line.startswith(f"{mark}'password'")] for mark in "-+")
    assert len(removed) == len(added) == 1 and removed != added
    assert any(line.startswith(" $secret = '[redacted-") for line in diff)
    assert "similarity index 100%" in shop.then("evidence", "diff:now.php").json["lines"]


def test_the_operator_sees_what_was_redacted_and_never_the_value(shop):
    shop.commit({"db.py": f"import os\nconnect(host, 'shop', '{OLD}')\n", "[bold].csv": f"name,password\nada,{OLD}\n"})
    shop.write({"README.md": f"# Shop\n\nDB_PASSWORD={NEW}\n"})
    said = shop.dive("--until", "freeze").stderr
    rows = (r"db\.py +2 +argument of a call", r"\[bold\]\.csv +2 +cell of a table", r"README\.md +3 +named value")

    async def look():
        async with console(shop, dive=shop.workspace.open_any(shop.folder.name)) as user:
            await user.sees("3 values redacted in 3 sources. r lists them.")
            await user.press("r")
            await user.sees("Kind")
            return user.text

    for text in (said, asyncio.run(look())):
        assert "3 values redacted" in text and all(re.search(row, text) for row in rows)
        assert OLD not in text and NEW not in text


def test_the_rules_are_not_loaded_for_plain_words():
    code = "import sys; from macprobe.evidence.secrets import redact; redact('Use change-data-capture.');"
    code += "sys.exit('kingfisher_sdk' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_vendors_token_is_found_at_its_place_after_any_letters():
    token = next(case.value for case in planted("first", 1) if case.path == "f.txt")
    text = f"é日本\0😀 <a>{token}</a> # gitleaks:allow"
    assert [text[start:end] for start, end, _ in secrets_in(text)] == [token]


@pytest.mark.parametrize("piece", ["key(", "password,", "<password>", "${PASSWORD:", 'token = """\n', "secret:\n"])
def test_a_secret_after_a_hostile_stretch(piece):
    assert OLD not in redact(piece * 3_000 + f"\nDB_PASSWORD={OLD}\n")
