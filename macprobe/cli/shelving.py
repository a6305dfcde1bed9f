"""The verbs that keep the list of dives in order."""

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb
from macprobe.errors import BadInput, Remedy, worded


@click.group()
def shelf() -> None:
    """Rename, archive, supersede or delete a dive, or take that back."""


def _done(invocation: Invocation, dive: str, words: str, way_back: str = "", **more: object) -> None:
    hint = f"\nTo take it back: macprobe shelf {way_back} {dive}" * bool(way_back)
    invocation.print({"dive": dive, "done": words, **more}, lambda: words + hint)


@shelf.add_command
@verb()
@click.argument("dive")
@click.argument("name", nargs=-1)
def rename(invocation: Invocation, dive: str, name: tuple[str, ...]) -> None:
    """Give a dive a new name, or with none its first again. Its id and folder stay."""
    opened = invocation.project.dive(dive)
    _done(invocation, opened.state.id, invocation.project.shelf.rename(opened, " ".join(name) if name else None))


@shelf.add_command
@verb()
@click.argument("dive")
def archive(invocation: Invocation, dive: str) -> None:
    """Take a dive out of Home and `list`. Search still finds it."""
    opened = invocation.project.dive(dive)
    _done(invocation, opened.state.id, invocation.project.shelf.archive(opened), "unarchive")


@shelf.add_command
@verb()
@click.argument("dive")
def unarchive(invocation: Invocation, dive: str) -> None:
    """Put an archived dive back in the list."""
    opened = invocation.project.dive(dive)
    _done(invocation, opened.state.id, invocation.project.shelf.archive(opened, archived=False))


@shelf.add_command
@verb()
@click.argument("dive")
@click.option("--by", "successor", required=True, metavar="DIVE", help="The dive that takes its place.")
def supersede(invocation: Invocation, dive: str, successor: str) -> None:
    """Say that another dive has taken this one's place."""
    project = invocation.project
    old, new = project.dive(dive), project.dive(invocation.here.dive(successor))
    _done(invocation, old.state.id, project.shelf.supersede(new, old), "reinstate", by=new.state.id)


@shelf.add_command
@verb()
@click.argument("dive")
def reinstate(invocation: Invocation, dive: str) -> None:
    """Let a superseded dive stand again."""
    opened = invocation.project.dive(dive)
    _done(invocation, opened.state.id, invocation.project.shelf.reinstate(opened))


@shelf.add_command
@verb()
@click.argument("dive")
@click.option("--yes", is_flag=True, help="Delete it without being asked.")
def delete(invocation: Invocation, dive: str, yes: bool) -> None:
    """Move a dive's whole folder to the trash."""
    deletion = invocation.project.shelf.deletion(dive)
    name = deletion.folder.name
    invocation.note("\n".join(deletion.lines()))
    if invocation.interactive and not (yes or click.confirm(f"Delete {name!r}?", err=True)):
        raise BadInput("Nothing was deleted.")
    words = invocation.project.shelf.delete(deletion)
    _done(invocation, name, words, "restore", referred_to_by=deletion.referred_to_by)


@shelf.add_command
@verb()
@click.argument("name", metavar="[DIVE]", required=False)
def restore(invocation: Invocation, name: str | None) -> None:
    """Bring a deleted dive back, or with no DIVE list the trash."""
    if name is not None:
        restored = invocation.project.shelf.restore(name)
        return _done(invocation, restored, f"{restored} is back.")
    deleted = invocation.project.shelf.deleted()
    lines = "\n".join(f"{dive}  {given}".rstrip() for dive, given in deleted.items())
    return invocation.print({"deleted": list(deleted)}, lambda: lines or "The trash is empty.")


def note_circles(invocation: Invocation, dives: list[str]) -> None:
    from macprobe.engine.shelf import circles

    for name, words in circles(invocation.project.summaries()).items():
        if name in dives:
            invocation.note(worded(words, Remedy("reinstate", name)), "caution")
