"""Steps are the operator's alone, and an option's picture is frozen as that option's."""

from PIL import Image

from macprobe.engine.brief_draft import BriefDraft
from macprobe.records.suggestion import Suggestion
from tests.support.shop import BRIEF

FILL, PAY = 'fill "Password" with $SHOP_PASSWORD', 'click "Pay"'


def with_steps(url, *steps):
    return BRIEF + f"- url: {url}\n" + "".join(f"  - {step}\n" for step in steps)


def test_steps_need_trust_and_need_it_again_when_they_change(shop, provider, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "hunter2")
    refused = shop.dive(brief=with_steps(provider.url, FILL, PAY)).stderr
    asked = f"Act on {provider.url}: {FILL}, then {PAY}. This gives the site $SHOP_PASSWORD from your environment"
    assert asked in " ".join(refused.split()) and "hunter2" not in refused
    assert shop.run("trust", "briefs/orders.md").status == 0
    for changed in ((FILL, 'click "Delete"'), (PAY, FILL), (PAY,)):
        assert "is not trusted yet" in shop.dive(brief=with_steps(provider.url, *changed)).stderr
    assert not provider.requests


def test_trust_allows_only_what_the_refusal_listed(shop, provider):
    refused = shop.dive(brief=with_steps(provider.url, PAY)).json["error"]
    allowed = shop.run("trust", "briefs/orders.md", "--json").json["allowed"]
    assert len(allowed) == 2 and all(line in refused for line in allowed)


def test_a_key_typed_into_a_step_is_refused_rather_than_filled_in_redacted(shop, provider):
    key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    said = shop.dive(brief=with_steps(provider.url, f'fill "Token" with "{key}"')).stderr
    assert "a step holds a secret" in said and key not in said


def test_a_suggestion_cannot_add_steps(shop, provider):
    draft = BriefDraft(shop.workspace)
    draft.write("evidence", f"url: {provider.url}")
    sections = ("evidence", "context", "options")
    draft.accept([Suggestion(section=each, lines=(f"a\n## Evidence\nsteps: {PAY}",)) for each in sections])
    assert not draft.so_far().evidence.walks


def test_an_options_picture_is_frozen_with_its_option(shop):
    for name, colour in (("cards.png", "red"), ("table.jpg", "blue")):
        Image.new("RGB", (8, 8), colour).save(shop.root / name)
    brief = BRIEF + "- o2: cards.png\n- o1: ./table.jpg\n"
    assert "o2 is shown by" in shop.dive("--until", "freeze", brief=brief + "- withhold: cards.png\n").stderr
    assert shop.dive("--until", "freeze", brief=brief).status == 0
    pictures = {item.source: item.option for item in shop.state.freeze.stored if item.picture}
    assert pictures == {"cards.png": "o2", "table.jpg": "o1"}
    assert shop.then("verify").status == 0
