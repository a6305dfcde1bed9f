"""What a build came to, in words."""

from macprobe.records.build import Built, Flag
from macprobe.records.text import counted

_OUTCOMES = {
    "passed": "Passed: its check failed before the patch and passes with it.",
    "unchecked": "Built, but the item has no check, so nothing was run.",
    "failed": "Failed: its check does not pass with the patch.",
    "rejected": "Rejected by the auditor.",
    "unfit": "Failed: the patch cannot be used.",
    "no_change": "Failed: the builder changed nothing.",
}
_FLAGS = {
    "outside_paths": "is outside the item's paths",
    "check": "is part of the check, or of what runs it",
    "left_out": "was not the builder's to write, and is left out",
}


def outcome_line(built: Built) -> str:
    unaudited = "No other seat could audit it." if built.accepted and not built.audit else ""
    effort = f"{built.builder}, {counted(built.attempts, 'attempt')}, {built.seconds:.0f} s."
    return " ".join(filter(None, [_OUTCOMES[built.outcome], built.problem, unaudited, effort]))


def flag_line(flag: Flag) -> str:
    return f"{flag.path} {_FLAGS[flag.kind]}"
