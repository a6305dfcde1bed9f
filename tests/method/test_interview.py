import re

import pytest
from xllamacpp import json_schema_to_grammar

from macprobe.asking.interview import Interviewee, examine, interview
from macprobe.errors import SeatFailed
from macprobe.records.brief import Brief
from macprobe.records.packet import Citation
from macprobe.records.passage import Passage

DUAL, CAPTURE = "Dual-write from the application", "Change data capture"
CRUX = "Every write goes through OrderRepo."
BRIEF = Brief(
    title="Orders",
    question="How should orders move off MySQL?",
    options=(DUAL, CAPTURE),
    cruxes=(CRUX,),
    anti_brief=("Not an ORM rewrite",),
)
RAW_WRITE = 'cursor.execute("UPDATE orders SET settled = 1")'
PASSAGES = [Passage(source="jobs/settle.py", first=202, lines=("def settle():", f"    {RAW_WRITE}"))]
CITED = (Citation(source="jobs/settle.py", lines=(203, 203), quote=RAW_WRITE),)
# The answer is that of the first cue found in the question.
SCRIPT = {
    "Copy the line": RAW_WRITE,
    "Which option is best": CAPTURE,
    "What should we do": "We should replay the binlog.",
    "Your answer": "This is best because nothing is missed.",
    "Which discovery": "I would reconsider if the binlog were off.",
    "What would we gain": "The benefit is that no code has to be touched.",
    f"{CAPTURE}\nWhat could go wrong": "The risk is that replicas lag.",
    "What could go wrong": "The risk is that settled orders get no second update.",
    "spare keys": "no",
    "Is it true": "no",
    "Does the text above say": "no",
    "this is false": "This is false because a cursor updates orders directly.",
    "this is true": "This is true because one cursor updates orders.",
    "Someone claims": "The text shows that a cursor updates orders.",
}
CONVINCED = {"spare keys": "no", "Is it true": "yes", "Does the text above say": "yes"}


class Model:
    """Answers from the script, and only what the schema would let a real model say."""

    def __init__(self, changes=()):
        self.script = [*dict(changes).items(), *SCRIPT.items()]
        self.prompts = []

    async def __call__(self, prompt, schema, max_tokens):
        self.prompts.append(prompt)
        bound = schema["properties"]["answer"]
        answer = next(answer for cue, answer in self.script if cue in prompt)
        answer = answer(bound["enum"]) if callable(answer) else answer
        assert answer in bound["enum"] if "enum" in bound else re.fullmatch(bound["pattern"], answer)
        assert len(answer.encode()) < max_tokens
        assert json_schema_to_grammar(schema)
        return {"answer": answer}


def shown(passages, model):
    async def passages_on(_subject):
        return passages

    return Interviewee(model, passages_on)


async def test_a_packet_is_made_of_the_models_answers():
    packet = await interview(BRIEF, shown(PASSAGES, Model()))
    assert (packet.choice, packet.cruxes) == ("o2", {"x1": "against"})
    assert packet.summary == "This is best because nothing is missed."
    assert packet.would_change_mind == "I would reconsider if the binlog were off."
    assert [(claim.text, claim.crux, claim.citations) for claim in packet.claims] == [
        ("This is false because a cursor updates orders directly.", "x1", CITED),
        (f"{CAPTURE}: The risk is that replicas lag.", None, ()),
        (f"{DUAL}: The risk is that settled orders get no second update.", None, CITED),
        (f"{CAPTURE}: The benefit is that no code has to be touched.", None, ()),
    ]
    assert all(claim.severity != "blocker" for claim in packet.claims)
    kinds = [(None, ()), ("problem", ("o2",)), ("problem", ("o1",)), ("benefit", ("o2",))]
    assert [(claim.kind, claim.options) for claim in packet.claims] == kinds
    assert packet.claims[1].title == "The risk is that replicas lag."


@pytest.mark.parametrize("position", [0, 1, 2])
async def test_a_choice_that_follows_the_order_of_the_list_is_unsure(position):
    brief = BRIEF.model_copy(update={"options": (DUAL, CAPTURE, "Stay on MySQL")})
    packet = await interview(brief, shown(PASSAGES, Model({"Which option is best": lambda listed: listed[position]})))
    assert (packet.choice, packet.would_change_mind) == ("unsure", "")
    assert packet.summary.count("This is best because") == 2


async def test_a_model_may_say_that_it_is_unsure():
    packet = await interview(BRIEF, shown(PASSAGES, Model({"Which option is best": "unsure"})))
    assert (packet.choice, packet.summary) == ("unsure", "")


async def test_with_no_options_and_no_evidence_it_answers_in_its_own_words_and_cites_nothing():
    packet = await interview(BRIEF.model_copy(update={"options": ()}), shown([], Model()))
    assert packet.choice == "We should replay the binlog."
    assert {claim.citations for claim in packet.claims} == {()}


@pytest.mark.parametrize(
    ("changes", "side", "outcome"),
    [
        ({}, "against", "killed"),
        (CONVINCED, "for", "proved"),
        ({"Is it true": "yes"}, "unsure", "inconclusive"),
        (CONVINCED | {"spare keys": "yes"}, "unsure", "inconclusive"),
    ],
)
async def test_a_stance_needs_two_matching_answers_from_a_model_that_can_say_no(changes, side, outcome):
    assert (await interview(BRIEF, shown(PASSAGES, Model(changes)))).cruxes == {"x1": side}
    finding = await examine(CRUX, "Data migration", shown(PASSAGES, Model(changes)))
    assert (finding.outcome, finding.citations) == (outcome, CITED)


@pytest.mark.parametrize(("passages", "changes"), [([], {}), (PASSAGES, {"Copy the line": "none"})])
async def test_nothing_is_proved_without_a_line_to_show_for_it(passages, changes):
    finding = await examine(CRUX, "Data migration", shown(passages, Model(CONVINCED | changes)))
    assert (finding.outcome, finding.citations) == ("inconclusive", ())


async def test_repeats_and_echoes_are_dropped():
    model = Model(
        {
            f"{DUAL}\nWhat could go wrong": "The risk is that the replica lags.",
            "What would we gain": "The benefit is that we capture changed data.",
        }
    )
    packet = await interview(BRIEF, shown(PASSAGES, model))
    assert [claim.text for claim in packet.claims if not claim.crux] == [f"{CAPTURE}: The risk is that replicas lag."]


async def test_a_sentence_stopped_by_its_bound_loses_the_broken_word_and_shows_the_cut():
    endless = "This is best because " + " ".join(f"step{n}" for n in range(99))[:220]
    packet = await interview(BRIEF, shown(PASSAGES, Model({"Your answer": endless})))
    assert packet.summary.endswith("step30 step31…")


async def test_prompts_are_the_same_on_every_run_and_share_the_evidence_as_a_prefix():
    first, second = Model(), Model()
    await interview(BRIEF, shown(PASSAGES, first))
    await interview(BRIEF, shown(PASSAGES, second))
    assert first.prompts == second.prompts
    shared = first.prompts[0].partition(BRIEF.question)[0]
    assert all(prompt.startswith(shared) for prompt in first.prompts)
    assert all(part in shared for part in (RAW_WRITE, *BRIEF.anti_brief))


async def test_a_failed_question_fails_the_interview():
    def cut(_):
        raise SeatFailed("The reply was cut.")

    with pytest.raises(SeatFailed, match="cut"):
        await interview(BRIEF, shown(PASSAGES, Model({"Copy the line": cut})))
