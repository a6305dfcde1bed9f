import ast

import pytest

from macprobe.errors import COMMANDS, Remedy
from macprobe.records.map.appendix import Verdict
from macprobe.records.plan import Plan
from macprobe.store.places import PACKAGE


def test_an_error_in_json_says_what_to_do(shop):
    dive = shop.dive("--until", "freeze").json["dive"]
    assert shop.then("map park", "r1").json == {
        "error": f"This dive has no map yet. Go on with: macprobe resume {dive}",
        "remedy": {"do": "resume", "dive": dive, "file": "", "row": ""},
    }


def test_progress_words_the_remedy_of_a_seat_that_was_stopped(shop):
    stopped = shop.dive("--token-budget", 1)
    (line,) = [line for line in stopped.stderr.splitlines() if line.startswith("✗ a: ")]
    assert line.endswith(f"used. Raise it with: macprobe resume {stopped.json['dive']} --token-budget TOKENS")


def test_a_file_is_quoted_for_the_shell():
    assert str(Remedy("trust", file="a b; c")) == "If you agree, run: macprobe trust 'a b; c'"


def test_every_remedy_has_a_wording_and_every_wording_a_use():
    nodes = (node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes())))
    named = [node.args[0] for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Remedy"]
    stored_in_notes = {"redraft"}
    assert {each.value for each in named if isinstance(each, ast.Constant)} | stored_in_notes == COMMANDS.keys()


@pytest.mark.parametrize(("decision", "decided"), [("Undecided", False), ("o1: Go", True)])
def test_a_plan_of_format_1_knows_whether_it_decides(decision, decided):
    sections = dict.fromkeys(["work", "dissent", "settled", "risks", "parked"], ())
    assert Plan(decision=decision, basis="", reviewed=True, **sections).decided is decided


@pytest.mark.parametrize(("caveats", "trial"), [(["trial-size models, unfit for real decisions"], True), ([], False)])
def test_a_verdict_of_format_1_knows_whether_a_trial_model_gave_it(caveats, trial):
    staffing = {"skill": "security", "seat": "a"}
    assert Verdict(staffing=staffing, statement="", outcome="proved", reasoning="", caveats=caveats).trial is trial
