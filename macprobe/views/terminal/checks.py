"""Claims' checks, with what they really printed."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.records.checks import RowCheck
from macprobe.records.reproduction import CheckOutcome, Reproduction
from macprobe.records.text import clip, counted
from macprobe.views.terminal.layout import BLANK, hanging, heading

COMMAND_CHARS = 160
LINE_CHARS = 200
_STYLES = {"reproduced": "good", "not_reproduced": "caution", "not_run": "muted"}


def flag(outcome: CheckOutcome | None) -> tuple[str, str]:
    """For a list, which says nothing of a check that was not run."""
    if not outcome or outcome.head.status == "not_run":
        return "", ""
    return outcome.head.label + ", new" * outcome.is_new + ", old" * outcome.was_there, _STYLES[outcome.head.status]


def in_full(checks: Sequence[RowCheck]) -> Iterator[RenderableType]:
    for outcome, aside in checks:
        runs = [(Text(name, "muted.bold"), _whole(ran, outcome.check.shows)) for name, ran in outcome.runs]
        yield from (BLANK, _heading(outcome, aside), Text.assemble(("$ ", "accent"), outcome.check.command))
        yield hanging([(Text("if true", "muted.bold"), Text(outcome.check.shows)), *runs])


def briefly(checks: Sequence[RowCheck]) -> Iterator[RenderableType]:
    """The most telling, with one line of each output."""
    for outcome, aside in checks[:1]:
        yield _heading(outcome, aside)
        yield short_command(outcome.check.command)
        yield hanging((Text(name, "muted.bold"), _one_line(ran, outcome.check.shows)) for name, ran in outcome.runs)
    if others := [outcome.head.label for outcome, _ in checks[1:]]:
        said = ", ".join(f"{others.count(label)} {label}" for label in dict.fromkeys(others))
        yield Text(f"{counted(len(others), 'other check')}: {said}", "muted")


def short_command(command: str) -> Text:
    """On one line. A script's line ends are shown, since it would read as broken without them."""
    return Text.assemble(("$ ", "accent"), clip(" ↵ ".join(command.splitlines()), COMMAND_CHARS))


def _heading(outcome: CheckOutcome, aside: str) -> RenderableType:
    return heading(f"{f'Check {aside}'.strip()}: {outcome.label}", f"{_STYLES[outcome.head.status]}.bold")


def _whole(ran: Reproduction, shows: str) -> Group:
    status = f", exit {ran.exit_status}" * (ran.exit_status is not None)
    output = [_marked(ran.output, shows)] if ran.output else []
    return Group(Text(ran.label + status + f": {ran.why}" * bool(ran.why), _STYLES[ran.status]), *output)


def _one_line(ran: Reproduction, shows: str) -> Text:
    if ran.why or ran.status == "not_run":
        return Text(ran.account, _STYLES[ran.status])
    lines = ran.output.splitlines() or ["(no output)"]
    telling = next((line for line in reversed(lines) if shows.splitlines()[0] in line), lines[-1])
    return _marked(clip(telling, LINE_CHARS), shows)


def _marked(output: str, shows: str) -> Text:
    text = Text(output, "muted")
    text.highlight_words([shows], "accent.bold")
    return text
