import pytest

from tests.prompts.test_prompts import golden  # noqa: F401
from tests.support.console import console
from tests.support.provider import Call, Fail
from tests.support.shop import IN_SETTLE, PACKETS

QUESTION, NOTE = "Does the <b>job</b> run daily?", "Look at the nightly job first."
ANSWER = Call("submit_answer", {"answer": "Yes, nightly.", "citations": [IN_SETTLE], "recalled": ["Cron uses UTC."]})
VERDICT = Call("submit_verdict", {"outcome": "killed", "reasoning": "The job bypasses it.", "citations": [IN_SETTLE]})


@pytest.fixture
def filed(shop):
    """Every packet came from elsewhere."""
    shop.dive("--until", "freeze")
    for seat in "ab":
        shop.file(f"outside-{seat}", PACKETS[seat])
    shop.then("resume", "--until", "map")
    return shop


def test_answers_are_appendices_that_move_nothing_and_are_paid_for_once(shop, provider):
    before = shop.dive().row("x1")
    shop.then("map rule", "x1", "--side", "against", "--why", "The job.")
    shop.then("map rule", "r2", "--side", "for", "--why", "Nobody has.")
    shop.then("map rule", "decision", "--side", "o2", "--why", "The job.")
    shop.then("map sign")
    provider.requests.clear()
    for seat in "ab":
        provider.script(seat, ANSWER)
    provider.script("c", Fail(401, "No"), ANSWER)

    assert shop.then("ask", "x1", QUESTION, "--dry-run").json["seats"] == ["a", "b", "c"]
    assert [shop.then("ask", *words).status for words in [("x1", " "), ("r99", "Why?"), ("x1", "?" * 4001)]] == [2] * 3
    assert not provider.requests
    assert shop.then("ask", "x1", QUESTION).status == 3
    result = shop.then("ask", "x1", QUESTION)

    row = result.row("x1")
    assert [len(provider.requests_for(seat)) for seat in "abc"] == [1, 1, 2]
    assert (row["stances"], row["bucket"]) == (before["stances"], before["bucket"])
    assert (result.json["gate"]["status"], shop.state.gate) == ("signed", "signed")
    assert [each["citations"][0]["status"] for each in row["exchanges"]] == ["found"] * 3
    assert "Yes, nightly." not in shop.sent
    name = shop.folder.name
    html = shop.run("export", "html", name).stdout
    pages = shop.run("show", name, "x1").stdout, (shop.folder / "map.md").read_text()
    for page in (*pages, html):
        assert all(words in page for words in ("a question from Integrator", "Yes, nightly.", "Cron uses UTC."))
    assert "<b>job" not in html
    assert shop.then("verify").status == 0


@pytest.mark.sandboxed
def test_a_second_question_is_redacted_and_sees_the_first(filed, provider, golden):  # noqa: F811
    provider.script("a", ANSWER)
    filed.then("ask", "x1", QUESTION, "--seat", "a")
    assert filed.then("ask", "x1", "Is postgres://shop:Zq81kfLw02x@db/shop its login?", "--seat", "a").status == 0
    assert "Zq81kfLw02x" not in filed.sent + (filed.folder / "journal.jsonl").read_text()
    golden("ask", provider.requests_for("a")[-1])


def test_an_answer_follows_its_row_through_a_merge_and_back(filed, provider):
    provider.script("a", ANSWER)
    key = filed.then("show").row("Integer ids")["id"]
    assert filed.then("ask", key, QUESTION, "--dry-run").json["seats"] == ["a", "b", "c"]
    filed.then("ask", key, QUESTION, "--seat", "a")
    filed.then("map merge", "x1", key)
    assert "when the row read" in filed.run("show", filed.folder.name, "x1").stdout
    filed.then("map undo")
    assert [row["id"] for row in filed.then("show").json["rows"] if row["exchanges"]] == [key]


def test_a_note_reaches_the_specialist_and_stands_with_its_verdict(filed, provider):
    provider.script("c", VERDICT)
    filed.then("map staff", "x1", "--seat", "c", "--note", "An earlier note.")
    verdict = filed.then("specialists", "--note", NOTE).row("x1")["verdict"]
    assert (verdict["staffing"]["seat"], verdict["staffing"]["note"]) == ("c", NOTE)
    assert NOTE in provider.requests_for("c")[-1].text
    assert NOTE in (filed.folder / "map.md").read_text()


async def test_asking_and_leaving_a_note_in_the_console(shop, provider):
    await shop.dive_aside()
    provider.script("a", ANSWER)
    async with console(shop, (120, 45), dive=shop) as user:
        await user.press("a")
        await user.type(QUESTION, "enter")
        await user.sees("Ask whom?", "3 questions to a, b, c")
        await user.press("down", "enter")
        await user.sees("a question from", "Yes, nightly.", "Cron uses UTC.")
        await user.press("escape", "s", "enter")
        await user.sees("A note for the specialist")
        await user.type(NOTE, "enter")
        await user.sees("staffed")
    assert shop.state.map.row("x1").staffing.note == NOTE
