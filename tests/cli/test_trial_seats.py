"""Every stage interviews a trial-size seat. A scripted provider stands where its server would."""

import json

import pytest

from macprobe.seats.embedded import EmbeddedServers, Endpoint
from tests.support.provider import Say
from tests.support.shop import packet

CHOSEN = ("--seat", "granite", "--seat", "smollm")
MODELS = ("granite-4.0-350m", "smollm2-360m")


def briefly(request):
    bound = request.body["response_format"]["json_schema"]["schema"]["properties"]["answer"]
    if "enum" in bound:
        return Say(json.dumps({"answer": "no" if "no" in bound["enum"] else bound["enum"][0]}))
    topic = "the job runs UPDATE on orders" if request.model == MODELS[0] else "replicas lag far behind"
    return Say(json.dumps({"answer": f"{bound['pattern'][1:].partition(' (')[0]} {topic}."}))


@pytest.fixture
def trial(shop, provider, monkeypatch):
    async def endpoint(*_, **__):
        return Endpoint(f"{provider.url}/v1", "a-local-key")

    monkeypatch.setattr(EmbeddedServers, "endpoint", endpoint)
    (shop.root / "macprobe.toml").unlink()
    for model in MODELS:
        provider.script(model, briefly)
    return shop


def asked_by(provider, step):
    provider.requests.clear()
    result = step()
    assert result.status == 0, result.stderr
    assert all(len(each.body["messages"]) == 1 and "tools" not in each.body for each in provider.requests)
    return {each.model for each in provider.requests}


def test_they_review_vote_and_examine(trial, provider):
    assert asked_by(provider, lambda: trial.dive(*CHOSEN)) == set(MODELS)
    assert trial.then("map add", "The settle job updates orders itself.").status == 0
    assert asked_by(provider, lambda: trial.then("ballot")) == set(MODELS)
    trial.then("map staff", "x1", "--seat", "granite")
    assert asked_by(provider, lambda: trial.then("specialists")) == {MODELS[0]}
    assert "This is false because the job runs UPDATE" in json.dumps(trial.then("show").row("x1")["verdict"])


def test_they_review_and_revise_a_document(trial, provider):
    trial.write({"rfc.md": "# Caching\n\nCaches are always faster.\n\nWe will use Redis.\n"})
    harden = ("harden", "rfc.md", "--not", "Not spelling", "--rounds", 1, *CHOSEN)
    assert asked_by(provider, lambda: trial.run(*harden)) == set(MODELS)
    assert all("a document" in request.text for request in provider.requests)
    assert any("Revising a document" in request.text for request in provider.requests)


def test_a_sentence_ends_where_it_begins_to_loop(trial, provider):
    def looping(request):
        return Say(briefly(request).text.replace("behind", "behind the main one" + ", and they lag a lot" * 6))

    provider.script(MODELS[1], looping)
    said = [claim["text"] for claim in trial.dive("--seat", "smollm").json["claims"]]
    assert said
    assert all(text.endswith("the main one, and they lag a lot…") for text in said)


def test_the_demo_seats_them_unasked_and_shows_them_our_own_code(trial, provider):
    assert [seat["name"] for seat in trial.run("demo", "--until", "tier1", "--json").json["seats"]] == [
        "granite",
        "smollm",
    ]
    assert "briefs/journal-or-sqlite/macprobe/store/" in provider.requests[0].text


def test_they_are_not_the_specialists_of_a_panel_that_was_filed(trial):
    trial.dive("--until", "freeze")
    trial.file("Dana", packet("o2"))
    trial.then("resume")
    trial.then("map add", "The settle job updates orders itself.")
    assert trial.then("specialists", "x1").json["remedy"]["do"] == "set_up"
    assert not trial.provider.requests
