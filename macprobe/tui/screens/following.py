"""Starting a follow-up of the dive that is open."""

from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.engine import Dive
from macprobe.tui.asking import action, ask, trusting
from macprobe.tui.dialogs import Agree, Write

if TYPE_CHECKING:
    from macprobe.tui.app import ConsoleApp


async def follow_up(app: "ConsoleApp", dive: Dive) -> None:
    dive.follow_up.require_possible()
    edited, frozen = dive.follow_up.edited_brief(), dive.state.freeze and dive.state.freeze.commit
    about = "Paths or URLs with commas between, or nothing. A new dive opens, blind to this one"
    about += f", with the edited {edited.name}." if edited else "."
    typed = await ask(app, Write("Follow up with more evidence?", about, required=False))
    here = dive.project.typed_in(Path.cwd())
    evidence, rev = [here.path_or_root(name.strip()) for name in typed.split(",") if name.strip()], ""
    if frozen:
        usual = "the same base against the newer head" if frozen.base else dive.state.brief.evidence.rev
        about = f"A commit or a range. With nothing: {usual or 'the code as it is now'}."
        rev = await ask(app, Write("At which commit?", about, required=False))
    await _start(app, dive, evidence, rev)


@action
async def offer_follow_up(app: "ConsoleApp", dive: Dive, edited: Path) -> None:
    about = f"{edited.name} has changed, and this dive keeps the brief that it began with."
    await ask(app, Agree("Follow up with the edited brief, in a new blind dive?", about))
    await _start(app, dive, [], "")


async def _start(app: "ConsoleApp", dive: Dive, evidence: list[str], rev: str) -> None:
    async def start() -> None:
        await app.navigator.start_dive(*dive.follow_up.opening(evidence, rev or None))

    await trusting(app, start)
