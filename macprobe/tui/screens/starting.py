"""The ways to start something from Home, other than writing a brief."""

from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from macprobe.errors import BadInput
from macprobe.method.brief.lessons import Lesson, lessons_for
from macprobe.method.brief.opening import read_brief
from macprobe.method.brief.options import DiveOptions
from macprobe.method.retro.staffing import standings
from macprobe.modes.audit.brief import audit_brief
from macprobe.modes.demo import demo_brief
from macprobe.modes.harden.charter import begin, search_is_undecided
from macprobe.records.text import plain
from macprobe.tui.asking import ask
from macprobe.tui.dialogs import Choose, Read, Write
from macprobe.tui.keys import keyed
from macprobe.tui.screens.lessons import LessonsDialog
from macprobe.tui.screens.setup import set_up_panel
from macprobe.views.terminal.hardening import SEARCH_QUESTION, SEARCH_RISK
from macprobe.views.terminal.outcomes import weights_page

if TYPE_CHECKING:
    from macprobe.tui.app import ConsoleApp


class Starting:
    def __init__(self, app: "ConsoleApp", chosen: str | None) -> None:
        self._app, self._workspace, self._chosen = app, app.workspace, chosen

    async def from_brief(self) -> None:
        briefs = {str(path): Text(plain(path.name)) for path in sorted(self._workspace.briefs.glob("*.md"))}
        if not briefs:
            raise BadInput(keyed("There is no brief in briefs/ yet. Press {home.new} to write one."))
        path, accepted = Path(await ask(self._app, Choose("Which brief?", briefs))), list[Lesson]()
        if offered := lessons_for(self._workspace, self._workspace.past(), read_brief(path)[0]):
            await ask(self._app, LessonsDialog(self._workspace, offered, accepted.append))
        await self._app.navigator.start_dive(path, DiveOptions(lessons=tuple(lesson.id for lesson in accepted)))

    async def harden(self) -> None:
        self._workspace.settings()  # trust is asked for before anything is typed
        subject = await ask(self._app, Write("Harden what?", "A file, or one sentence. The file is not changed."))
        anti_brief = await ask(self._app, Write("What is the review not about?", "Example: Not about spelling"))
        terms = DiveOptions()
        if search_is_undecided(self._workspace, terms):
            answers = {"no": Text("No, keep it private"), "yes": Text("Yes, let them search")}
            terms = DiveOptions(
                search=await ask(self._app, Choose(SEARCH_QUESTION, answers, SEARCH_RISK, "no")) == "yes"
            )
        self._app.navigator.resume(begin(self._workspace, subject, [anti_brief], terms))

    async def audit(self) -> None:
        if not self._chosen:
            raise BadInput("An audit follows a dive, and there is none yet.")
        self._workspace.settings()
        doctrine = await self._paths("Hold it against which documents?", "The dive's rulings count already.")
        withheld = await self._paths(
            "Keep what else from the seats?", "A ship plan, say. Dives and exports are kept back."
        )
        await self._app.navigator.start_dive(audit_brief(self._workspace, self._chosen, doctrine, withheld))

    async def example(self) -> None:
        self._app.navigator.resume(self._workspace.example())

    async def demo(self) -> None:
        await self._app.navigator.start_dive(demo_brief(self._workspace))

    async def weights(self) -> None:
        self._app.push_screen(Read("Weights", weights_page(*standings(self._workspace.past()))))

    async def set_up(self) -> None:
        await set_up_panel(self._app, self._workspace)
        self._app.go_home()

    async def _paths(self, question: str, aside: str) -> list[str]:
        typed = await ask(self._app, Write(question, f"Paths with commas between, or nothing. {aside}", required=False))
        return [name.strip() for name in typed.split(",") if name.strip()]
