"""Every verb, and the module that has it. A run imports only the one that it needs."""

from collections.abc import Iterator, Mapping
from importlib import import_module

import click

SECTIONS = {
    "Review a change": {"review": "reviewing", "keep": "keeping"},
    "Run a dive": {
        "brief": "briefing",
        "dive": "diving",
        "quick": "diving",
        "resume": "diving",
        "audit": "diving",
        "demo": "diving",
        "example": "diving",
        "file": "filing",
        "follow-up": "following",
    },
    "Read it": {
        "show": "reading",
        "cost": "reading",
        "list": "reading",
        "skills": "reading",
        "search": "searching",
        "export": "exporting",
        "verify": "reading",
        "shelf": "shelving",
    },
    "Take it to a plan": {
        "map": "map_verbs",
        "ask": "stress",
        "ballot": "stress",
        "advocate": "stress",
        "debate": "stress",
        "routes": "stress",
        "specialists": "stress",
        "plan": "planning",
        "patch": "patching",
        "build": "building",
    },
    "Evidence and audits": {"evidence": "evidence", "login": "evidence", "overlay": "evidence", "mark": "evidence"},
    "Harden a document": {"harden": "hardening", "document": "hardening", "compare": "measuring"},
    "Learn": {
        "recheck": "rechecking",
        "retro": "learning",
        "weights": "learning",
        "lessons": "learning",
        "calibrate": "measuring",
    },
    "Set up": {
        "init": "first_panel",
        "connect": "connecting",
        "trust": "setting_up",
        "config": "setting_up",
        "schema": "setting_up",
        "completion": "setting_up",
        "doctor": "doctor",
        "mcp": "serving",
    },
}
_MODULES = {"help": "helping"} | {name: module for verbs in SECTIONS.values() for name, module in verbs.items()}


class _Verbs(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        defined = vars(import_module(f"macprobe.cli.{_MODULES[name]}")).values()
        return next(each for each in defined if isinstance(each, click.Command) and each.name == name)

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


VERBS = _Verbs()
