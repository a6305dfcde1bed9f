"""A patch: what came of the build, and then the diff."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from macprobe.records.build import Trial
from macprobe.records.map.appendix import CheckRun
from macprobe.records.patch import DiffLine, FileDiff
from macprobe.records.text import clip, counted
from macprobe.views.model.build import flag_line, outcome_line
from macprobe.views.model.patch import BuildView, PatchView
from macprobe.views.terminal.checks import COMMAND_CHARS, short_command
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack
from macprobe.views.terminal.rows import OUTPUT_LINES, audit_line

_STATES = {"ready": "good", "flagged": "caution", "failed": "bad", "applied": "good", "discarded": "muted"}
_SIGNS = {"+": "good", "-": "bad", " ": ""}


def build_status(build: BuildView) -> Text:
    return Text(build.label, _STATES[build.state])


def patch_page(patch: PatchView) -> Group:
    built = patch.build.built
    title = Text.assemble((f"{patch.item.id}  ", "muted"), (patch.item.title, "bold"), "  ", build_status(patch.build))
    outcome = Text.assemble(
        "✓ " if built.accepted else "✗ ", outcome_line(built), style="good" if built.accepted else "bad"
    )
    obstacle = Text(patch.obstacle, "bad.bold") if patch.obstacle else None
    facts = hanging((Text(label, "muted"), fact) for label, fact in _facts(patch))
    report = Group(BLANK, heading("The builder's own words, unchecked"), Text(built.report, "muted"))
    return stack([title, outcome, obstacle, BLANK, facts, *map(_file, patch.files), report if built.report else None])


def _facts(patch: PatchView) -> Iterator[tuple[str, RenderableType]]:
    built = patch.build.built
    for trial in built.trials:
        yield "Check", short_command(trial.before.command)
        yield "  before", _run(trial, trial.before, "muted")
        if trial.after:
            yield "  after", _run(trial, trial.after, "good" if trial.passed else "bad")
        if trial.after and not trial.passed and trial.after.output.strip():
            yield "  output", Text("\n".join(trial.after.output.strip().splitlines()[-OUTPUT_LINES:]), "muted")
    if built.audit:
        yield "Audit", audit_line(built.audit)
    if built.flags:
        yield "Flags", Text("\n".join(f"⚑ {flag_line(flag)}" for flag in built.flags), "caution")
    if patch.files:
        yield "Changes", Text.assemble(counted(len(patch.files), "file"), "  ", _counts(patch.files))
    if patch.has_placeholders:
        yield "Secrets", Text("Each [redacted-…] keeps its real value when the patch is applied.", "muted")


def _run(trial: Trial, run: CheckRun, style: str) -> Text:
    """A claim's check is judged by what it prints, and any other by its exit status."""
    if trial.shows and run.status is not None:
        verb = "prints" if trial.shows in run.output else "does not print"
        return Text(f'{verb} "{clip(trial.shows, COMMAND_CHARS)}"', style)
    last = run.output.strip().rpartition("\n")[2]
    return Text.assemble((run.ending, style), (f" · {clip(last, COMMAND_CHARS)}" * bool(last), "muted"))


def _counts(files: Sequence[FileDiff]) -> Text:
    added, removed = (sum(file.counted(sign) for file in files) for sign in "+-")
    return Text.assemble((f"+{added}", "good"), " ", (f"-{removed}", "bad"))


def _file(file: FileDiff) -> Group:
    note = Text(file.note, "violet") if file.note else None
    title = Text.assemble((file.path, "accent.bold"), "  ", _counts([file]) if file.lines else "")
    digits = len(str(max((line.number for line in file.lines), default=0)))
    lines = hanging((_line(line, digits) for line in file.lines[1:]), gap=1)
    return stack([BLANK, Rule(title, style="faint", align="left"), note, lines])


def _line(line: DiffLine, digits: int) -> tuple[Text, Text]:
    """The numbers are in the margin, so the head of a hunk is only a gap."""
    if line.sign == "@":
        return Text("⋮".rjust(digits), "muted"), Text()
    style = _SIGNS[line.sign]
    return Text.assemble((f"{line.number:>{digits}} ", "muted"), (line.sign, style)), Text(
        line.text.expandtabs(4), style
    )
