"""The variables that litellm reads for one provider. They travel with a seat's calls, so an unseated one's never do."""

import re

from macprobe.environment import variables
from macprobe.records.seat import Seat

_AWS = (
    "AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK|(DEFAULT_)?(PROFILE|REGION)(_NAME)?"
    "|(CONFIG|SHARED_CREDENTIALS|WEB_IDENTITY_TOKEN)_FILE|ROLE_(ARN|SESSION_NAME)|CONTAINER_[A-Z_]+|CA_BUNDLE"
    "|BEDROCK_RUNTIME_ENDPOINT)"
)
_VERTEX = (
    "GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_(PROJECT|LOCATION))|CLOUDSDK_CONFIG"
    "|VERTEX(AI)?_(PROJECT|LOCATION|CREDENTIALS)"
)
# By the first word of the provider's name. The rest need only a key that is named after them.
_NEEDS = {
    "azure": "AZURE_(API_(BASE|VERSION)|AI_API_BASE|AD_TOKEN|(TENANT|CLIENT)_ID|CLIENT_SECRET|FEDERATED_TOKEN_FILE)",
    "bedrock": _AWS,
    "sagemaker": _AWS,
    "vertex": _VERTEX,
    "google": _VERTEX,  # litellm sends a Gemini model that is written without its provider to Vertex.
}
_OTHER_KEYS = {
    "azure": "AZURE_OPENAI_API_KEY",
    "cohere": "CO_API_KEY",
    "huggingface": "HF_TOKEN",
    "meta": "LLAMA_API_KEY",
    "watsonx": "WX_API_KEY",
}


def provider_variables(seat: Seat, *, has_key: bool) -> dict[str, str]:
    word = seat.provider.partition("_")[0]
    named = f"({re.escape(seat.provider.upper())}|{re.escape(word.upper())}(_?AI)?)_API_"
    keys = () if has_key or seat.api_base else (f"{named}(KEY|TOKEN)", _OTHER_KEYS.get(word, ""))
    return variables(f"{named}VERSION", _NEEDS.get(word, ""), *keys, *map(re.escape, seat.env))
