"""The method in a line for each stage. Home shows it, and the manual's diagram is drawn from it."""

from macprobe.records.dive import Stage

METHOD: dict[Stage, str] = {
    "brief": "Ask one question, and say what it is not about.",
    "freeze": "Pin the code, pages and documents that it turns on.",
    "tier1": "Models of different families review it, blind to each other.",
    "map": "See where they agree and where they do not. No claim is dropped.",
    "tier2": "Send the conflicts to specialists, or rule on them yourself.",
    "plan": "Get the decision in writing, with the dissent in it.",
    "retro": "Say how it turned out. That changes who sits next time.",
}
