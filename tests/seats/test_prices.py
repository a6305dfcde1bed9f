"""What litellm's list says of the models that macprobe proposes."""

from datetime import date

import pytest

from macprobe.records.vendors import VENDORS
from macprobe.seats.facts import facts_of

PROPOSED = [f"{provider}/{model}" for provider, vendor in VENDORS.items() for model in vendor.models]
ENTRY = {"input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6, "max_input_tokens": 9, "supports_vision": True}


@pytest.mark.parametrize("model", PROPOSED)
async def test_a_proposed_model_has_a_price_and_is_not_retired(gateway, model):
    facts = await gateway.facts(model)
    assert facts.input_price and facts.output_price and facts.context_tokens
    assert not facts.retires or str(facts.retires) > date.today().isoformat()


@pytest.mark.parametrize(
    ("model", "listed", "provider"),
    [("anthropic/claude-9.5", "claude-9-5", "anthropic"), ("google/gemini-9.5", "gemini/gemini-9.5", "gemini")],
)
def test_an_unlisted_openrouter_model_takes_its_labs_entry(model, listed, provider):
    known = {listed: ENTRY | {"litellm_provider": provider}}
    facts = facts_of(f"openrouter/{model}", known)
    assert (facts.input_price, facts.output_price, facts.context_tokens, facts.vision) == (1e-6, 2e-6, 9, True)
    assert facts_of(f"openrouter/{model}:online", known).input_price is None
    own = {f"openrouter/{model}": ENTRY | {"input_cost_per_token": 3e-6}}
    assert facts_of(f"openrouter/{model}", known | own).input_price == 3e-6
