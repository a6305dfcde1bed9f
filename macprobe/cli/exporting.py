"""The verbs that write a dive out for someone else."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.terminal import print_document
from macprobe.cli.verb import FILE, verb
from macprobe.errors import BadInput

if TYPE_CHECKING:
    from macprobe.engine import Dive
    from macprobe.engine.exports import Export

_TO = click.option("--to", type=FILE, help="Write this file instead of printing.")
_FORCE = click.option("--force", is_flag=True, help="Overwrite a file that was edited, or is not an export.")


@click.group()
def export() -> None:
    """Write a dive out for a person, an outside chat or another tool."""


@export.add_command
@verb()
@click.argument("dive")
@click.option("--lens", help="A point of view to add to the prompt.")
@click.option("--chars", type=click.IntRange(min=1000), default=200_000, show_default=True, help="Room for evidence.")
@_TO
@_FORCE
def brief(invocation: Invocation, dive: str, lens: str | None, chars: int, to: Path | None, force: bool) -> None:
    """The exact brief and evidence, for a seat elsewhere. `macprobe file` takes its answer."""
    opened = invocation.dive(dive)
    _deliver(invocation, invocation.perform(opened.export.brief(lens, chars), opened), to, force)


def _document(name: str, about: str, *, hardening: bool = False) -> None:
    @verb(name)
    @click.argument("dive")
    @_TO
    @_FORCE
    def command(invocation: Invocation, dive: str, to: Path | None, force: bool) -> None:
        document = invocation.project.dive(dive, hardening=hardening).export.document(name)
        if name in ("json", "sarif") and not to:
            print_document(document.text())
        else:
            _deliver(invocation, document, to, force)

    command.help = about
    export.add_command(command)


_document("summary", "The answer in about 300 words, to paste to a team.", hardening=True)
_document("markdown", "The plan and the map behind it, as one Markdown file.")
_document("json", "The whole dive, as `show --json` gives it.")
_document("sarif", "The problems that stand, on their lines, as SARIF 2.1.0 for code scanning.")
_document("adr", "A decision record in MADR form, which keeps the dissent.")


@export.add_command
@verb()
@click.argument("dive")
@_TO
@_FORCE
@click.option("--include-logged-in", is_flag=True, help="Agree to include the pictures taken behind a login.")
def html(invocation: Invocation, dive: str, to: Path | None, force: bool, include_logged_in: bool) -> None:
    """A report in one file, for someone without macprobe."""
    exports = invocation.project.dive(dive, hardening=False).export
    agreed = include_logged_in or _agrees(invocation, exports.login_question())
    _deliver(invocation, exports.document("html", logged_in=agreed), to, force)


def _agrees(invocation: Invocation, question: str) -> bool:
    from macprobe.views.documents import LOGIN_WARNING

    if question and not invocation.interactive:
        click.echo("Pictures taken behind your login are left out. To include them, add --include-logged-in.", err=True)
    return bool(question) and invocation.interactive and click.confirm(f"{question} {LOGIN_WARNING}", err=True)


@export.add_command
@verb()
@click.argument("dive")
@click.argument("item")
@_TO
@_FORCE
def order(invocation: Invocation, dive: str, item: str, to: Path | None, force: bool) -> None:
    """One item as a complete work order, for a person or a coding agent."""
    _deliver(invocation, invocation.dive(dive).export.order(item), to, force)


@export.add_command
@verb()
@click.argument("dive")
@click.option("--to", type=click.Path(file_okay=False, path_type=Path), help="Write a file for each into this folder.")
@_FORCE
@click.option("--github", is_flag=True, help="Create them with gh, after a preview.")
@click.option("--repo", metavar="OWNER/NAME", help="The repository, if not the workspace's own.")
@click.option("--yes", is_flag=True, help="Create them without being asked.")
def issues(
    invocation: Invocation, dive: str, to: Path | None, force: bool, github: bool, repo: str | None, yes: bool
) -> None:
    """An issue for each work item, as files or on GitHub."""
    if bool(to) == github or (repo and not github):
        raise BadInput("Give either --to FOLDER, or --github with an optional --repo.")
    opened = invocation.dive(dive)
    if to:
        _write_issues(invocation, opened, to, force)
    else:
        _file_issues(invocation, opened, repo, yes)


@export.add_command
@verb()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), required=False)
@_FORCE
def log(invocation: Invocation, folder: Path | None, force: bool) -> None:
    """Every decision record, numbered and with an index, in docs/decisions or FOLDER."""
    from macprobe.engine.decision_log import export_log
    from macprobe.records.text import plain

    done = export_log(invocation.project, folder and invocation.path(folder), force=force)
    lines = done.lines(str(folder or os.path.relpath(done.folder)))
    invocation.print(done._asdict() | {"folder": str(done.folder)}, lambda: plain("\n".join(lines)))


def _write_issues(invocation: Invocation, dive: "Dive", folder: Path, force: bool) -> None:
    from macprobe.records.text import counted

    files = [folder / file.name for file in dive.export.save_issues(invocation.path(folder), force=force)]
    invocation.print({"files": list(map(str, files))}, lambda: f"Wrote {counted(len(files), 'issue')} to {folder}.")


def _file_issues(invocation: Invocation, dive: "Dive", repo: str | None, yes: bool) -> None:
    from macprobe.engine.github import PUBLISHES

    filing = dive.export.github(repo)
    if filing.pending:
        click.echo("\n".join([*filing.lines(), PUBLISHES]), err=True)
        if yes or (invocation.interactive and click.confirm(filing.question, err=True)):
            filing.create()
    unfiled = f"Nothing was created. {filing.question} Add --yes." if filing.pending else ""
    invocation.print(filing.report(), lambda: unfiled or "\n".join([*filing.lines(), "Nothing is left to file."]))


def _deliver(invocation: Invocation, document: "Export", to: Path | None, force: bool) -> None:
    if to:
        document.save(invocation.path(to), force=force)
        invocation.print({"file": str(to)}, lambda: f"Wrote {to}.")
    elif invocation.as_json:
        invocation.print({"text": document.text()}, str)
    else:
        print_document(document.text().rstrip("\n") + "\n")
