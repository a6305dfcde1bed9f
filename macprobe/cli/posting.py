"""What `review` does with --pr and --post."""

from typing import TYPE_CHECKING

import click

from macprobe.cli.invocation import Invocation
from macprobe.errors import BadInput, MacprobeError

if TYPE_CHECKING:
    from macprobe.engine import Dive
    from macprobe.engine.posting import Posting
    from macprobe.engine.pulls import Pull


def pull_asked_for(invocation: Invocation, number: int | None, *, post: bool, revisions: str | None) -> "Pull | None":
    if not (number or post):
        return None
    if revisions:
        raise BadInput("A pull request has its own range. Give a range, or else --pr and --post.")
    from macprobe.engine.pulls import find_pull

    return find_pull(invocation.project.root, number)


def post_review(invocation: Invocation, dive: "Dive", pull: "Pull", *, yes: bool) -> dict[str, str | None]:
    """A review is paid for by now, so a failure to post is told and leaves the exit status alone."""
    from macprobe.records.text import plain

    try:
        posting = dive.export.pull_request(pull)
        if posting.pending:
            if not (yes or _is_agreed(invocation, posting)):
                return _unposted(invocation, "To post without being asked, add --yes.")
            posting.send()
    except MacprobeError as error:
        return _unposted(invocation, plain(str(error)))
    invocation.note(f"The comment is up to date: {posting.url}")
    return {"url": posting.url, "problem": None}


def _is_agreed(invocation: Invocation, posting: "Posting") -> bool:
    from rich.markdown import Markdown
    from rich.panel import Panel
    from rich.text import Text

    for heading, body in posting.preview():
        invocation.stderr.print(Panel(Markdown(body), title=Text(heading), title_align="left", border_style="dim"))
    return invocation.interactive and click.confirm(posting.question, err=True)


def _unposted(invocation: Invocation, why: str) -> dict[str, str | None]:
    invocation.note(f"The review was not posted. {why}")
    return {"url": None, "problem": why}
