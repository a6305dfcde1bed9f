"""Starting a review from the console, and keeping one."""

from typing import TYPE_CHECKING

from macprobe.engine import Dive
from macprobe.records.review import ReviewRequest
from macprobe.tui.asking import ask, say, trusting
from macprobe.tui.dialogs import Write

if TYPE_CHECKING:
    from macprobe.tui.app import ConsoleApp


async def review(app: "ConsoleApp") -> None:
    about = "A range, a branch or a commit. With nothing: this branch and the uncommitted work."
    typed = await ask(app, Write("Review what?", about, required=False))
    await trusting(app, lambda: app.navigator.start_review(ReviewRequest(range=typed.strip() or None)))


def keep(app: "ConsoleApp", dive: Dive) -> None:
    app.project.keep(dive.whole)
    say(app, f"Kept. Git now sees dives/{dive.whole.state.id}, for you to commit.")
