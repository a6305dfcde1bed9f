"""What `build` prints."""

import shlex
from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.records.build import Built, Trial
from macprobe.records.dive import DiveState
from macprobe.records.text import clip
from macprobe.views.model.build import flag_line, outcome_line
from macprobe.views.terminal.layout import hanging

_LAST_LINES = 8


def builds_page(state: DiveState, builds: Sequence[Built]) -> Group:
    return Group(*(part for built in builds for part in (Text(), _build(state, built))))


def _build(state: DiveState, built: Built) -> Group:
    title = next((item.title for item in state.work if item.id == built.item), "")
    facts: list[tuple[str, RenderableType]] = [
        ("Result", Text(outcome_line(built), "agree" if built.accepted else "disagree"))
    ]
    facts += [("Check", _trial(trial)) for trial in built.trials]
    facts += [("Audit", Text(str(built.audit)))] * bool(built.audit)
    facts += [("Flagged", Text(flag_line(flag), "unknown")) for flag in built.flags]
    if built.patch:
        facts.append(("Changed", Text(", ".join(built.paths), "accent")))
        facts.append(("Read it", Text(shlex.join(["macprobe", "patch", state.id, built.item]))))
    heading = Text.assemble((f"{built.item}  ", "muted"), (title, "bold"))
    return Group(heading, hanging((Text(f"  {label}", "muted"), fact) for label, fact in facts))


def _trial(trial: Trial) -> Text:
    text, after = Text(clip(trial.before.command, 200)), trial.after
    if not after:
        return text.append("\nnot run with the patch", "muted")
    if trial.shows and after.status is not None:
        text.append(f'\n{"no longer" if trial.passed else "still"} prints "{clip(trial.shows, 80)}"', "muted")
    else:
        text.append(f"\n{trial.before.ending} before, {after.ending} after", "muted")
    if not trial.passed:
        text.append("".join(f"\n{line}" for line in after.output.splitlines()[-_LAST_LINES:]))
    return text
