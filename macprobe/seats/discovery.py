"""The seats within reach: keys, coding agents on PATH, and servers that the environment names.

No agent is run. The only request is for a named server's list of models.
"""

import os
import re
import shutil
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import httpx
from pydantic import BaseModel, ValidationError

from macprobe.records.family import UNKNOWN_FAMILY, family_of
from macprobe.records.seat import Seat
from macprobe.records.vendors import VENDORS, Vendor
from macprobe.seats.agents.launch import agent_problem
from macprobe.seats.agents.presets import presets

LISTING_SECONDS = 3
OLLAMA_PORT = 11434
_OTHER_KEYS = {"gemini": "GOOGLE_API_KEY"}
_OTHER_ADDRESSES = {"gemini": "GOOGLE_GEMINI_BASE_URL"}
# A listing does not say what a model is for, so its name has to.
_NOT_FOR_CHAT = re.compile("embed|rerank|moderation|guard|image|audio|realtime|transcribe|tts|ocr", re.IGNORECASE)


class _Listed(BaseModel):
    """A model, as OpenAI's /models or Ollama's /api/tags gives it."""

    id: str = ""
    created: float | None = None
    name: str = ""
    size: int = 0
    remote_host: str = ""


class _Listing(BaseModel):
    data: list[_Listed] | None = None
    models: list[_Listed] | None = None


@dataclass
class Found:
    seats: list[Seat] = field(default_factory=list)
    """The likeliest to work and to review well come first."""
    notes: list[str] = field(default_factory=list)
    """What was seen and could not be used."""


def discover() -> Found:
    found = Found()
    for provider, vendor in VENDORS.items():
        if vendor.key_variable:
            _add_vendor(found, provider, vendor)
    _add_agents(found)
    _add_ollama(found)
    return found


def _add_vendor(found: Found, provider: str, vendor: Vendor) -> None:
    """A key that is set beside a gateway's address is the gateway's, and never goes to the vendor."""
    key = _first_set(vendor.key_variable, _OTHER_KEYS.get(provider))
    named = _first_set(f"{provider.upper()}_BASE_URL", f"{provider.upper()}_API_BASE", _OTHER_ADDRESSES.get(provider))
    keyed = {"api_key_env": key} if key else {}
    if not named or re.match(rf"https://{re.escape(vendor.host)}(/|$)", _value(named)):
        usual = key == vendor.key_variable
        found.seats += [_seat(provider, model, {} if usual else keyed) for model in vendor.models if key]
    elif provider not in ("openai", "anthropic"):
        found.notes += [f"${key} is left out, because ${named} names another host."] * bool(key)
    elif base := _address(found, named, _value(named)):
        models = _served(found, named, base, key) if provider == "openai" else list(vendor.models) * bool(key)
        found.seats += [_seat(provider, model, {"api_base": base, **keyed}) for model in models]


def _served(found: Found, variable: str, base: str, key: str | None) -> list[str]:
    """The models that would be proposed at their own vendors, then the newest."""
    headers = {"Authorization": f"Bearer {_value(key)}"} if key else {}
    usual = {_last_part(model) for vendor in VENDORS.values() for model in vendor.models}
    listed = _listing(found, variable, f"{base}/models", headers).data or []
    listed.sort(key=lambda model: (_last_part(model.id) not in usual, -(model.created or 0)))
    return _for_chat([model.id for model in listed])


def _add_agents(found: Found) -> None:
    for seat in (Seat(name=name, agent=name) for name, preset in presets().items() if shutil.which(preset.program)):
        if problem := agent_problem(seat):
            found.notes.append(f"{seat.name} is left out. {problem}")
        else:
            found.seats.append(seat)


def _add_ollama(found: Found) -> None:
    if not (variable := _first_set("OLLAMA_API_BASE", "OLLAMA_HOST")):
        if shutil.which("ollama"):
            found.notes.append("Ollama is installed. To seat its models, set OLLAMA_HOST=localhost.")
    elif base := _address(found, variable, _ollama_url(_value(variable))):
        listed = _listing(found, variable, f"{base}/api/tags", {}).models or []
        # A cloud model would pass evidence on to a host that the proposal does not show.
        names = [model.name for model in sorted(listed, key=lambda model: -model.size) if not model.remote_host]
        found.seats += [_seat("ollama_chat", name, {"api_base": base}) for name in _for_chat(names)]


def _ollama_url(host: str) -> str:
    """Ollama lets the scheme, and the host or the port, be left out."""
    if "://" in host:
        return host
    host = re.sub(r"^(0\.0\.0\.0)?(?=:\d|$)", "127.0.0.1", host.rstrip("/"))
    return f"http://{host}" if re.search(r":\d+$", host) else f"http://{host}:{OLLAMA_PORT}"


def _address(found: Found, variable: str, url: str) -> str | None:
    try:
        return Seat(name="server", model="any", api_base=url.rstrip("/")).api_base
    except ValidationError:
        found.notes.append(f"${variable} is left out: it must be an http or https address with no password in it.")
        return None


def _listing(found: Found, variable: str, url: str, headers: dict[str, str]) -> _Listing:
    try:
        response = httpx.get(url, headers=headers, timeout=LISTING_SECONDS).raise_for_status()
        return _Listing.model_validate_json(response.content)
    except httpx.HTTPStatusError as error:
        problem = f"answered HTTP {error.response.status_code}"
    except (httpx.HTTPError, httpx.InvalidURL):
        problem = "could not be reached"
    except ValueError:
        problem = "gave no list of models"
    found.notes.append(f"{urlsplit(url).netloc}, which ${variable} names, {problem}.")
    return _Listing()


def _for_chat(models: list[str]) -> list[str]:
    return [model for model in models if model and model.isprintable() and not _NOT_FOR_CHAT.search(model)]


def _seat(provider: str, model: str, fields: dict[str, str]) -> Seat:
    word = re.match("[a-z]{2,20}", _last_part(model).lower())
    name = word[0] if word and family_of(model) != UNKNOWN_FAMILY else "model"
    return Seat.model_validate({"name": name, "model": f"{provider}/{model}", **fields})


def _last_part(model: str) -> str:
    return model.rpartition("/")[2]


def _first_set(*variables: str | None) -> str | None:
    return next((name for name in variables if name and _value(name)), None)


def _value(variable: str) -> str:
    return os.environ.get(variable, "").strip()
