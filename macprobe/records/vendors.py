"""The hosts that macprobe knows by name, and a capable model to propose at each."""

from typing import NamedTuple


class Vendor(NamedTuple):
    host: str
    key_variable: str | None
    models: tuple[str, ...] = ()


AGENT_LABS = {
    "claude-code": "anthropic",
    "codex": "openai",
    "copilot": "unknown",
    "gemini-cli": "google",
    "opencode": "unknown",
}
"""The coding agents that have a preset, with the lab whose models each uses unless told otherwise."""

VENDORS = {
    "anthropic": Vendor("api.anthropic.com", "ANTHROPIC_API_KEY", ("claude-opus-5-5",)),
    "openai": Vendor("api.openai.com", "OPENAI_API_KEY", ("gpt-6-sol",)),
    "gemini": Vendor("generativelanguage.googleapis.com", "GEMINI_API_KEY", ("gemini-4-neon",)),
    "xai": Vendor("api.x.ai", "XAI_API_KEY", ("grok-4.7",)),
    "deepseek": Vendor("api.deepseek.com", "DEEPSEEK_API_KEY", ("deepseek-v4-pro",)),
    "mistral": Vendor("api.mistral.ai", "MISTRAL_API_KEY", ("mistral-large-4",)),
    "openrouter": Vendor(
        "openrouter.ai",
        "OPENROUTER_API_KEY",
        ("anthropic/claude-opus-5.5", "openai/gpt-6.2-sol", "google/gemini-4-hydrogen"),
    ),
    "ollama": Vendor("localhost:11434", None),
    "ollama_chat": Vendor("localhost:11434", None),
}
