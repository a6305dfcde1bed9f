"""The one reader of replies, on the habits of real models."""

import json
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from macprobe.errors import BadInput
from macprobe.formats.answers import meant_as_json, read_answer, read_packet
from macprobe.formats.replies.calls import gist
from macprobe.formats.replies.scanning import without_reasoning
from macprobe.records.brief import Brief
from macprobe.records.packet import Probability, Written
from macprobe.records.verdict import Finding

BRIEF = Brief(title="T", question="Ship?", anti_brief=("Style",), options=("Ship", "Hold"), cruxes=("It is safe.",))
CITED = {"source": "pay.py", "lines": [3, 4], "quote": "charge()"}
CLAIM = {"text": "It charges twice.", "severity": "blocker", "leans": "against", "crux": "x1", "citations": [CITED]}
PACKET = {"choice": "o2", "summary": "No.", "claims": [CLAIM], "confidence": 0.85, "cruxes": {"x1": "against"}}
HOLD, SHIP = json.dumps(PACKET), json.dumps({"choice": "o1", "summary": "Fine.", "claims": []})


def packet(**fields):
    return json.dumps(PACKET | fields)


def claim(**fields):
    return packet(claims=[CLAIM | fields])


def call(arguments=PACKET, key="arguments"):
    return json.dumps({"name": "submit_packet", key: arguments})


def read(text):
    notes = []
    return read_packet(text, BRIEF, notes), notes


PARAMETERS = {key: value if isinstance(value, str) else json.dumps(value) for key, value in PACKET.items()}
SAME = [
    *(f"<{tag}>Perhaps {SHIP}</{tag}>\n{HOLD}" for tag in ("think", "Thinking", "reasoning", "seed:think")),
    f"Perhaps {SHIP}, or not.</think>{HOLD}",
    f'Perhaps {{"choice": "o1, no wait\n</think>\n{HOLD}',
    f"<think>It strips </think> tags. {SHIP}</think>{HOLD}",
    f"<thinking><reflection>Hm</reflection>{SHIP}</thinking>{HOLD}",
    f"{HOLD}<think>{SHIP}</think>",
    f"[THINK]{SHIP}[/THINK]{HOLD}",
    f"```thinking\n{SHIP}\n```\n```json\n{HOLD}\n```",
    f"<|channel|>analysis<|message|>{SHIP}<|end|><|start|>assistant<|channel|>final<|message|>{HOLD}<|return|>",
    f"<|channel|>analysis<|message|>{SHIP}<|end|><|channel|>commentary to=functions.submit_packet<|message|>{HOLD}",
    f"analysisWe could say {SHIP}assistantfinal{HOLD}",
    json.dumps({"thinking": json.loads(SHIP), "answer": PACKET}),
    f'The `<think>` tag is kept, as in {{"retries": 3}} and {{ mode: fast }}. {HOLD}',
    call(),
    call(HOLD),
    call(f"<think>{SHIP}</think>{HOLD}"),
    call(key="parameters"),
    f"<tool_call>\n{call()}\n</tool_call>",
    f"```json\n{call()}\n```",
    f"[TOOL_CALLS][{call()}]",
    f"submit_packet({HOLD})",
    json.dumps({"tool_calls": [{"id": "1", "type": "function", "function": json.loads(call(HOLD))}]}),
    "<function=submit_packet>"
    + "".join(f"<parameter={k}>\n{v}\n</parameter>" for k, v in PARAMETERS.items())
    + "</function>",
    json.dumps({"packet": PACKET}),
    json.dumps(HOLD),
    f"{HOLD}\nOnce more: {packet(confidence=85)}",
    json.dumps(PARAMETERS),
    json.dumps({key.title(): value for key, value in PACKET.items()}),
    HOLD.replace('"claims"', '"findings"').replace('"text"', '"description"').replace('"source"', '"file"'),
    packet(claims=[], findings=[CLAIM]),
    packet(claims=CLAIM),
    *(packet(claims={key: CLAIM}) for key in ("c1", "1", "Claim 1")),
    claim(citations=None, location=CITED),
    claim(citations=None, file="pay.py", start_line=3, end_line=4, snippet="charge()"),
    packet(claims=[json.dumps(CLAIM), None], unknowns=None, would_change_mind=None, model=None),
    *(packet(confidence=said) for said in (85, "85%", "0.85", "8.5/10")),
    *(packet(cruxes=said) for said in ({"X1": "Disagree"}, {"x1": False}, [{"id": "x1", "side": "no"}])),
    packet(cruxes={"It is safe.": {"stance": "AGAINST"}}),
    claim(severity="\uff42locker"),
    claim(severity="Critical", leans="opposes", crux="X1", probability=None),
    *(
        claim(citations=CITED | {"lines": said})
        for said in ("3-4", "L3–L4", "[3, 4]", ["3", "4"], [3.0, 4.0], "3..4", {"start": 3, "end": 4})
    ),
    claim(citations=[{"path": "pay.py", "end_line": 4, "start_line": 3, "quote": "charge()"}]),
]


@pytest.mark.parametrize("text", SAME, ids=range(len(SAME)))
def test_another_form_gives_the_same_packet(text):
    assert read(text) == read(HOLD)


SENT_BACK = [
    (f"<think>{SHIP}", "inside its reasoning"),
    (f"{SHIP}<think>But wait", "inside its reasoning"),
    (f"<think>{SHIP}</think>Hold it.", "no JSON object"),
    (f"<|channel|>analysis<|message|>{SHIP}<|end|>", "no JSON object"),
    (json.dumps({"reasoning": json.loads(SHIP)}), "choice: Field required"),
    (f"{SHIP}\n{HOLD}", "more than one answer"),
    (f"[{call()}, {call(SHIP)}]", "more than one answer"),
    (json.dumps({"first": PACKET, "second": json.loads(SHIP)}), "more than one answer"),
    (HOLD[:-1] + ', "choice": "o1"}', "given twice"),
    (packet(Choice="o1"), "given twice"),
    (packet(final_choice="o1"), "second answer"),
    (packet(correction={"choice": "o1"}), "second answer"),
    (f"{SHIP}\n{json.dumps({'bugs': ['It charges twice.']})}", "`claims` is empty"),
    (f"{SHIP}\n{json.dumps([CLAIM])}", "`claims` is empty"),
    (f"{SHIP}\nOne thing: it charges twice.", "`claims` is empty"),
    (f"- It charges twice.\n{SHIP}", "`claims` is empty"),
    (f"{HOLD}\n{json.dumps({'claims': [CLAIM]})}", "second JSON object"),
    (f"{SHIP}\n{HOLD[:-30]}", "not valid JSON"),
    (f"{HOLD}\n{{'claims': ['It leaks.']}}", "not valid JSON"),
    (call()[:-1], "not valid JSON"),
    (call(HOLD[:-1]), "not valid JSON"),
    (HOLD + call(SHIP[:-1]), "not valid JSON"),
    (json.dumps([{"type": "reasoning", "text": SHIP}]), "no JSON object"),
    (packet(claims=[], analysis=[CLAIM]), "into `claims`"),
    (packet(claims=[], review={"bugs": ["It charges twice."]}), "into `claims`"),
    ("<function=submit_packet><parameter=choice>o1</parameter><parameter=claims>[", "not closed"),
    (packet(claims=json.dumps([CLAIM])[:-9]), "claims: "),
    (packet(claims="see above"), "claims: "),
    (packet(claims=[], bugs=["It charges twice."]), "into `claims`"),
    (packet(more=[CLAIM]), "into `claims`"),
    (json.dumps({"packet": json.loads(SHIP), "bugs": [CLAIM]}), "into `claims`"),
    (packet(claims=[CLAIM, {"severity": "blocker"}]), "claims #2 text"),
    (packet(choice=["o1", "o2"]), "choice: "),
    (packet(cruxes={"x1": "partly"}), "cruxes x1"),
    (packet(cruxes={"x1": "for", "X1": "against"}), "two sides"),
    (packet(cruxes={"x7": "for"}), 'no crux "x7"'),
    (call({"choice": "o1", "claims": []}), "^summary: Field required$"),
    ('{"a":' * 100_000, "nested too deeply"),
]


@pytest.mark.parametrize(("text", "cause"), SENT_BACK, ids=range(len(SENT_BACK)))
def test_what_could_mean_two_things_is_sent_back(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (packet(confidence="high"), 'confidence: "high" could not be read'),
        (packet(confidence=8), "confidence: 8 could not be read"),
        (packet(meta={"title": "Mine\x07"}), 'meta: {title: "Mine"} was not asked for'),
        (packet(mood="grim"), 'mood: "grim" was not asked for'),
        (packet(thinking=SHIP), "thinking is reasoning, and was not read"),
        (claim(severity="spicy"), 'claims #1 severity: "spicy" could not be read'),
        (claim(crux="x9"), 'claims #1 crux: "x9" is no crux of the brief'),
        (claim(citations=[{"quote": "q"}, CITED]), 'claims #1 citations #1: {quote: "q"} could not be read'),
        (claim(citations=[CITED | {"lines": "top"}]), 'claims #1 citations #1 lines: ["top"] could not be read'),
    ],
)
def test_an_optional_value_that_cannot_be_read_is_dropped_with_a_note(text, note):
    filed, notes = read(text)
    assert (filed.choice, filed.claims[0].citations[0].source, notes) == ("o2", "pay.py", [note])


def test_a_claims_own_file_is_cited_and_a_source_that_is_no_place_is_not():
    (cited,), (uncited,) = (read(claim(**own))[0].claims for own in ({"file": "tax.py"}, {"source": "memory"}))
    assert [each.source for each in cited.citations] == ["pay.py", "tax.py"]
    assert [each.source for each in uncited.citations] == ["pay.py"]


def test_a_tag_inside_a_string_is_text():
    words = "It drops </think> and keeps <think> and <|channel|>analysis."
    assert read(f"<think>{claim(text=words)} {SHIP}</think>{claim(text=words)}")[0].claims[0].text == words


@pytest.mark.parametrize("whole", [HOLD, call(), call(HOLD), f"<think>{SHIP}</think>{HOLD}"])
def test_no_cut_gives_a_packet(whole):
    for end in range(len(whole)):
        with pytest.raises(BadInput):
            read(whole[:end])


def test_leniency_follows_from_the_field_types():
    class Point(Written):
        kind: Literal["Bug", "risk"]
        odds: Probability | None = None
        options: tuple[str, ...] = ()

    class Points(Written):
        points: tuple[Point, ...]

    said = read_answer(Points, '[{"Kind": "BUG", "odds": "40%", "options": "[\\"o1\\"]"}]', [])
    assert said == Points(points=(Point(kind="Bug", odds=0.4, options=("o1",)),))
    assert read_answer(Finding, '{"verdict": "Refuted", "reasoning": "No."}', []).outcome == "killed"


def test_prose_loses_its_reasoning_and_keeps_its_talk_of_tags():
    review = "Choice: o2\n\nIt keeps <think> and `</think>` in logs, and </think>\n```\n<think>\n```\nSo hold."
    assert without_reasoning(review) == review
    for thought in (f"<think>\nChoice: o1 {SHIP}</think>", "Choice: o1\n</think>"):
        assert (without_reasoning(thought + review), meant_as_json(thought + review)) == (review, False)


KEYS = st.sampled_from([*PACKET, *CLAIM, *CITED, "unknowns", "findings", "name", "arguments", "x1", "side", "id"])
ANY = st.recursive(
    st.sampled_from([None, True, 3, 0.5, "", "o1", "for", "[", "a b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@given(KEYS, ANY, st.sampled_from([packet, claim, lambda **fields: claim(citations=[CITED | fields])]))
def test_any_value_anywhere_is_read_or_sent_back(key, value, build):
    try:
        filed, _ = read(build(**{key: value}))
    except BadInput:
        return
    assert filed.model_validate(filed.model_dump()) == filed


def test_progress_names_a_switch_only_when_it_is_on():
    assert gist('{"at_base": true, "command": "cat a.py"}') == "(at base) cat a.py"
    assert gist('{"at_base": false, "source": "a.py", "start": 1, "end": null}') == "a.py 1"
