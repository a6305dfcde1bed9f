"""The verbs that harden a document."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from macprobe.cli.diving import with_options
from macprobe.cli.first_panel import offer_panel
from macprobe.cli.invocation import Invocation
from macprobe.cli.terminal import print_document
from macprobe.cli.verb import FILE, verb
from macprobe.errors import BadInput, Remedy, worded

if TYPE_CHECKING:
    from macprobe.engine import DiveOptions


@verb(calls_models=True)
@click.argument("file")
@click.option("--not", "anti_brief", multiple=True, required=True, metavar="TEXT", help="What it is not about.")
@click.option("--rounds", type=click.IntRange(1, 50), help="The most rounds. The default is 5.")
@click.option("--reviewers", type=click.IntRange(1, 8), default=3, show_default=True, help="Five is more robust.")
@click.option("--author", metavar="NAME", help="The seat that revises.")
@with_options
def harden(
    invocation: Invocation,
    file: str,
    anti_brief: tuple[str, ...],
    rounds: int | None,
    reviewers: int,
    author: str | None,
    options: "DiveOptions",
) -> None:
    """Improve a document through rounds of blind review. A sentence may stand in for FILE, which is not changed."""
    from macprobe.views.terminal.hardening import SEARCH_QUESTION, SEARCH_RISK, cast_table, search_line

    if options.lessons:
        raise BadInput("--accept is for a dive's brief. Give the words with --not.")
    if not options.seats:
        offer_panel(invocation)
        invocation.project.setup.require_panel()
    if invocation.interactive and invocation.project.search_is_undecided(options):
        options = replace(options, search=click.confirm(f"{SEARCH_QUESTION} {SEARCH_RISK}", err=True))
    subject = invocation.file_or_words(file)
    dive = invocation.project.harden(subject, anti_brief, options, rounds=rounds, reviewers=reviewers, author=author)
    invocation.stderr.print(cast_table(dive.state))
    invocation.stderr.print(search_line(dive.state, "--search", "--no-search"), soft_wrap=True)
    invocation.perform(dive.advance(), dive)
    invocation.print_dive(dive)


@click.group()
def document() -> None:
    """Work with a hardened document."""


@document.add_command
@verb()
@click.argument("dive")
def changes(invocation: Invocation, dive: str) -> None:
    """Show each change beside what it replaced, with the findings that it answers."""
    from rich.console import Group

    from macprobe.views.json import change_reports
    from macprobe.views.terminal.hardening import change_detail
    from macprobe.views.terminal.layout import BLANK, heading

    hardening = invocation.project.dive(dive).document.hardening
    parts = [
        Group(heading(f"Change {v.name(n)}" + ", rejected" * (n in v.rejected)), change_detail(v, n), BLANK)
        for v in hardening.versions
        for n in range(len(v.revision.changes))
    ]
    invocation.print(change_reports(hardening), lambda: Group(*parts))


def _decision(name: str, *, accepted: bool) -> click.Command:
    @click.argument("dive")
    @click.argument("change")
    def decide(invocation: Invocation, dive: str, change: str) -> None:
        number, _, place = change.partition(".")
        if not (number.isdecimal() and place.isdecimal()):
            raise BadInput(f'A change is named like "2.1", by its round and number, and not "{change}".')
        done = invocation.project.dive(dive).document.decide(int(number), int(place), accepted=accepted)
        invocation.print({"done": done}, lambda: f"Done: {done}.")

    decide.__doc__ = f"{name.title()} one change, such as 2.1."
    return verb(name)(decide)


document.add_command(_decision("accept", accepted=True))
document.add_command(_decision("reject", accepted=False))


@document.add_command
@verb()
@click.argument("dive")
@click.argument("task")
@click.argument("words")
def answer(invocation: Invocation, dive: str, task: str, words: str) -> None:
    """Give the author what a task, such as t1, needs. `resume` then has it applied."""
    opened = invocation.project.dive(dive)
    done = opened.document.answer(task, words)
    invocation.print({"done": done}, lambda: worded(f"Done: {done}.", Remedy("resume", opened.state.id)))


@document.add_command
@verb()
@click.argument("dive")
@click.argument("task")
def drop(invocation: Invocation, dive: str, task: str) -> None:
    """Close a task, and leave the document as it is."""
    done = invocation.project.dive(dive).document.drop(task)
    invocation.print({"done": done}, lambda: f"Done: {done}.")


@document.add_command
@verb()
@click.argument("dive")
@click.argument("file", type=FILE, required=False)
@click.option("--log", is_flag=True, help="The full log of the rounds, in place of the document.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def save(invocation: Invocation, dive: str, file: Path | None, log: bool, force: bool) -> None:
    """Write the final document to FILE, or print it."""
    from rich.text import Text

    opened = invocation.project.dive(dive).document if log else invocation.project.document(dive)
    if file is None:
        text, notes = (opened.log(), []) if log else (opened.hardening.text, opened.notes())
        for note in notes:
            invocation.note(note, "caution")
        return invocation.print({"text": text, "notes": notes}, str) if invocation.as_json else print_document(text)
    if file.exists() and not force:
        raise BadInput(f"{file} exists. To replace it, add --force.")
    if log:
        opened.save_log(invocation.path(file))
    notes = [] if log else opened.save(invocation.path(file))
    said = Text("\n".join([f"Wrote {file}.", *notes]), overflow="ignore", no_wrap=True)
    return invocation.print({"file": str(file), "notes": notes}, lambda: said)
