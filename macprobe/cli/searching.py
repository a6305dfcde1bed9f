"""Finding what was decided before."""

from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb

if TYPE_CHECKING:
    from macprobe.engine.finding import Precedent


@verb()
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", default=10, type=click.IntRange(min=1), metavar="N", help="The most dives to print.")
def search(invocation: Invocation, words: tuple[str, ...], limit: int) -> None:
    """Find dives by words in their question, decision, rows and rulings, or by a path."""
    from macprobe.engine import finding
    from macprobe.views.model.found import hit_report, notes
    from macprobe.views.terminal.found import found_page

    with reading_the_dives(invocation):
        found = finding.search(invocation.project, [_from_root(invocation, word) for word in words], limit)
    for note in notes(found) if invocation.as_json else ():
        invocation.note(note, "muted")
    invocation.print([hit_report(hit) for hit in found.hits], lambda: found_page(found))


def reading_the_dives(invocation: Invocation) -> AbstractContextManager[object]:
    """Building the index of a long history takes a while."""
    return invocation.stderr.status("Reading the dives…") if invocation.stderr.is_terminal else nullcontext()


def tell_precedents(invocation: Invocation, precedents: "list[Precedent]") -> None:
    """On stderr, so that they are in nothing that is piped on or posted."""
    from macprobe.views.terminal.found import precedents_page

    if precedents:
        invocation.stderr.print(precedents_page(precedents, with_option=True))


def _from_root(invocation: Invocation, word: str) -> str:
    """A bare word stays one, though a file here may have that name."""
    return invocation.here.path_or_root(word) if "/" in word or "." in word else word
