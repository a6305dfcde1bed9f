import json
import re
from pathlib import Path

import pytest

from macprobe.formats.brief import brief_markdown
from macprobe.method.brief.options import DiveOptions
from macprobe.records.comparison import CRITERIA
from macprobe.records.hardening import Stopped
from tests.support.hardening import author, by_tool, judge
from tests.support.provider import Call, Fail
from tests.support.shop import claim, files, packet

RFC = "# Caching\n\nCaches are always faster.\n"
FINDING = "Invalidation is never mentioned."
PRICES = "input_price = 1\noutput_price = 1"


def shown(request):
    return dict(re.findall(r'<document label="(.)" mark="\w+">\n(.*?)\n</document mark', request.text, re.DOTALL))


def rules(pick, quote=lambda documents, label: documents[label].splitlines()[-1], reason="So.", **options):
    def answer(request):
        label = pick(documents := shown(request))
        ruling = {"better": label, "reason": reason, "quotes": [{"document": label, "text": quote(documents, label)}]}
        return Call("submit_rulings", dict.fromkeys(CRITERIA, ruling), **options)

    return answer


def holding(words):
    return lambda documents: next(label for label, text in documents.items() if words in text)


def refines(request):
    text = re.search(r"<document>\n(.*)</document>", request.text, re.DOTALL)[1]
    return Call(
        "submit_revision", {"changes": [{"old": "", "new": f"{text}Polished at {len(text)}.\n"}], "answers": []}
    )


def harden(shop, *options, subject="rfc.md"):
    """Three reviews, a revision and a judgement, of 120 tokens each, and a token each way for a preflight."""
    for seat in "abc":
        shop.provider.script(seat, files(packet("o2", claim(FINDING))))
    shop.provider.script("d", author())
    shop.provider.script("e", judge(True))
    done = shop.run("harden", subject, "--not", "Not spelling", "--author", "d", "--json", *options).json
    shop.provider.script("d", refines)
    shop.provider.script("f", rules(holding("Mended")))
    shop.provider.requests.clear()
    return done


def outcomes(result):
    pairs = result.json["cases"][0]["pairs"]
    return {(verdict["outcome"], verdict["tied_by"]) for pair in pairs for verdict in pair["verdicts"].values()}


def used(hardening):
    return sum(each["tokens"] for each in hardening["spending"])


@pytest.fixture
def desk(shop):
    shop.write({"rfc.md": RFC, "one.md": "Misses cost time, so measure.\n", "two.md": "Caches never hurt anyone.\n"})
    shop.seat("abcdef", each=PRICES)
    return shop


def test_baselines_start_from_the_first_text_match_the_tokens_and_are_judged_blind_in_both_orders(desk, provider):
    hardening = harden(desk)
    journal = (desk.folder / "journal.jsonl").read_text()
    result = desk.then("compare")
    (case,), passes = result.json["cases"], provider.requests_for("d")
    one_pass, refined = (pair["rival"] for pair in case["pairs"])

    assert f"<document>\n{RFC}</document>" in passes[0].text
    assert all(
        "Not spelling" in each.text and FINDING not in each.text and "Mended" not in each.text for each in passes
    )
    assert 120 * (len(passes) - 1) < used(hardening) <= 120 * len(passes) == refined["size"]["tokens"]
    assert case["refinement"]["token_share"] == round(120 * len(passes) / used(hardening), 3)
    assert [each["text"].count("Polished") for each in (one_pass, refined)] == [1, len(passes)]
    assert case["pairs"][0]["ratios"]["cost"] == pytest.approx(hardening["cost"] / 120e-6, abs=0.01)

    texts = [each["text"].rstrip() for each in (case["subject"], one_pass, refined)]
    orders = [[texts.index(text) for text in shown(each).values()] for each in provider.requests_for("f")]
    assert orders == [[0, 1], [1, 0], [0, 2], [2, 0]]
    assert not any(re.search("hardened|one pass|refined|rfc|xai", each.text) for each in provider.requests_for("f"))
    assert (outcomes(result), case["independent"]) == ({("win", None)}, True)
    assert (desk.folder / "journal.jsonl").read_text() == journal
    assert json.loads((desk.folder / "comparison.json").read_text()) == case
    assert (desk.folder / "comparison.json").read_text().count("\n") == 1
    assert "/comparison.json merge=union" in (desk.folder / ".gitattributes").read_text()

    provider.requests.clear()
    assert (desk.then("compare").json, provider.requests) == (result.json, [])


@pytest.mark.parametrize("search", [True, False])
def test_the_author_searches_as_in_the_hardening_and_the_judge_never(desk, provider, search):
    harden(desk, "--search" if search else "--no-search")
    desk.then("compare")
    asked = [json.loads(path.read_text()) for path in desk.folder.glob("raw/comparison*/raw/calls/*")]
    assert {(turn["call"]["seat"], turn["request"]["search"]) for turn in asked} == {("d", search), ("f", False)}
    assert {"search the web" in each.text for each in provider.requests_for("d")} == {search}


def test_an_author_that_changes_nothing_is_really_asked_again_and_the_shortfall_is_said(desk, provider):
    harden(desk)
    provider.script("d", Call("submit_revision", {"changes": [], "answers": []}))
    (case,) = desk.then("compare").json["cases"]
    assert len(provider.requests_for("d")) == case["refinement"]["idle"] == 3
    assert any("used only 360" in caveat and "changed nothing" in caveat for caveat in case["caveats"])


def test_an_author_whose_tokens_never_add_up_meets_the_limit(desk, provider, monkeypatch):
    harden(desk)
    monkeypatch.setattr("macprobe.modes.compare.baselines.MAX_PASSES", 2)
    assert "the limit of 2 passes" in " ".join(desk.then("compare").json["cases"][0]["caveats"])


def test_a_cut_pass_is_no_baseline_and_a_failure_or_the_budget_loses_nothing(desk, provider):
    harden(desk)
    stopped = desk.then("compare", "--budget", "0.001")
    assert (stopped.status, "resume" in stopped.stderr, provider.requests) == (4, False, [])
    provider.script(
        "d", Call("submit_revision", {"changes": [{"old": "", "new": "# C"}], "answers": []}, finish="length"), refines
    )
    provider.script("f", Fail(401, "No"), rules(holding("Mended")))
    assert [desk.then("compare").status for _ in range(2)] == [3, 3]
    passes = len(provider.requests_for("d"))
    one_pass = desk.then("compare").json["cases"][0]["pairs"][0]["rival"]
    assert (one_pass["text"].startswith(RFC), one_pass["size"]["tokens"]) == (True, 240)
    assert len(provider.requests_for("d")) == passes


def test_many_cases_are_summed_under_one_budget_and_an_unknown_price_stays_unknown(desk, provider):
    desk.seat("abcdef", each="max_tokens = 100")
    names = [harden(desk, "--no-search", subject=each)["dive"] for each in ("rfc.md", "Caches are never faster.")]
    provider.script("f", rules(holding("Mended"), usage=(10_000, 20)))
    assert "case 2 of 2" in desk.run("compare", *names, "--token-budget", "55000").stderr
    report = desk.run("compare", *names, names[0], "--json").json
    total = report["totals"]["one pass"]
    assert (total["outcomes"]["overall"], total["rival"]["tokens"]) == ({"win": 2, "tie": 0, "loss": 0}, 240)
    assert total["subject"]["words"] == sum(len(case["subject"]["text"].split()) for case in report["cases"])
    assert (total["ratios"]["cost"], report["cost"]) == (None, None)
    assert "2 / 0 / 0" in desk.run("compare", *names).stdout


def test_with_no_outside_family_the_judge_is_said_not_to_be_independent(desk, provider):
    harden(desk)
    desk.seat("dabc", each=PRICES)
    provider.script("a", by_tool(submit_rulings=rules(holding("Mended"))))
    (case,) = desk.then("compare").json["cases"]
    assert (case["judge"]["name"], case["independent"]) == ("a", False)
    assert "not independent" in desk.run("compare", desk.folder.name).stdout
    assert "not independent" in (desk.folder / "comparison.md").read_text()


@pytest.mark.parametrize(
    ("ruling", "verdict"),
    [
        (rules(holding("Misses")), ("win", None)),
        (rules(holding("never")), ("loss", None)),
        (rules(lambda _: "A"), ("tie", "the order")),
        (rules(holding("Misses"), lambda *_: "Caches never hurt anyone."), ("tie", "no found quote")),
        (rules(holding("Misses"), lambda *_: "so"), ("tie", "no found quote")),
        (rules(holding("Misses"), lambda both, _: both["A"]), ("tie", "no found quote")),
    ],
)
def test_a_win_holds_in_both_orders_with_a_quote_from_the_right_document(desk, provider, ruling, verdict):
    provider.script("f", ruling)
    assert outcomes(desk.run("compare", "one.md", "two.md", "--judge", "f", "--json")) == {verdict}


def test_files_are_redacted_and_unnamed_and_the_judges_words_stay_text(desk, provider):
    desk.write({"one.md": "token = ghp_" + "Zq8x" * 9 + "\nMisses cost time.\n"})
    provider.script("a", rules(holding("Misses"), lambda *_: "<img src=x> made up", reason="![x](y)\n# Big \x1b[2J"))
    result = desk.run("compare", "one.md", "two.md", "--json")
    page = (Path(result.json["folders"][0]) / "comparison.md").read_text()
    assert not re.search("Zq8x|one.md", desk.sent)
    assert not re.search(r"(?<!\\)(<img|\[x)|^# Big|\x1b", page, re.MULTILINE)
    assert page.startswith("<!-- macprobe-export")
    assert "**no found quote**" in page
    assert result.json["cases"][0]["independent"] is None


def test_equal_documents_tie_without_a_call(desk, provider):
    assert outcomes(desk.run("compare", "one.md", "one.md", "--json")) == {("tie", "the same text")}
    assert not provider.requests


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["one.md"], "Give two files"),
        (["one.md", "gone.md"], "No such file"),
        (["one.md", ".env"], "secret file"),
        (["one.md", "empty.md"], "must be text"),
        (["one.md", "two.md", "--judge", "z"], 'no seat "z"'),
        (["one.md", "two.md", "--budget", "nan"], "number of dollars"),
    ],
)
def test_bad_input_is_refused_before_anything_is_sent(desk, provider, arguments, complaint):
    desk.write({".env": "A=b\n", "empty.md": "\n"})
    result = desk.run("compare", *arguments)
    assert (result.status, complaint in result.stderr, provider.requests) == (2, True, [])


def test_an_unfinished_hardening_another_author_and_trial_size_seats_are_refused(desk, provider):
    harden(desk, "--budget", "0")
    assert "is not finished" in desk.then("compare").stderr
    harden(desk)
    desk.seat("abcef")
    assert "the same author" in desk.then("compare").stderr
    desk.write({"macprobe.toml": ""})
    assert "full-size model" in desk.run("compare", "one.md", "two.md").stderr
    brief, charter = desk.state.brief, desk.state.hardening.charter
    by_a_small_model = charter.model_copy(update={"author": charter.author.model_copy(update={"trial": True})})
    dive = DiveOptions().open(desk.workspace, brief, brief_markdown(brief), None, by_a_small_model)
    dive.record(Stopped(reason="rounds"))
    assert "trial-size model" in desk.run("compare", dive.state.id).stderr
    assert not provider.requests
