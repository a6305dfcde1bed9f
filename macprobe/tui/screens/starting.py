"""The ways to start something from Home, other than writing a brief."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from macprobe.engine import DiveOptions
from macprobe.engine.briefs import Lesson
from macprobe.errors import BadInput
from macprobe.records.text import plain
from macprobe.tui.asking import Dismissed, ask, trusting
from macprobe.tui.dialogs import Choose, Read, Write
from macprobe.tui.keys import keyed
from macprobe.tui.screens.lessons import LessonsDialog
from macprobe.tui.screens.setup import set_up_panel
from macprobe.views.terminal.hardening import SEARCH_QUESTION, SEARCH_RISK
from macprobe.views.terminal.outcomes import weights_page

if TYPE_CHECKING:
    from macprobe.tui.app import ConsoleApp


class Starting:
    def __init__(self, app: "ConsoleApp") -> None:
        self._app, self._project = app, app.project

    async def from_brief(self) -> None:
        briefs = self._project.briefs
        files = {str(path): Text(plain(path.name)) for path in briefs.files()}
        if not files:
            raise BadInput(keyed("There is no brief in briefs/ yet. Press {home.new} to write one."))
        path, accepted = Path(await ask(self._app, Choose("Which brief?", files))), list[Lesson]()
        if offered := briefs.lessons(briefs.read(path)):
            await ask(self._app, LessonsDialog(offered, accepted.append, briefs.dismiss))
        options = DiveOptions(lessons=tuple(lesson.id for lesson in accepted))
        await trusting(self._app, partial(self._app.navigator.start_dive, path, options))  # the choices above stand

    async def harden(self) -> None:
        self._project.settings()  # trust is asked for before anything is typed
        subject = await ask(self._app, Write("Harden what?", "A file, or one sentence. The file is not changed."))
        if self._project.setup.is_needed():
            await set_up_panel(self._app, self._project)
        anti_brief = await ask(self._app, Write("What is the review not about?", "Example: Not about spelling"))
        search = None
        if self._project.search_is_undecided():
            answers = {"no": Text("No, keep it private"), "yes": Text("Yes, let them search")}
            search = await ask(self._app, Choose(SEARCH_QUESTION, answers, SEARCH_RISK, "no")) == "yes"
        subject = self._project.typed_in(Path.cwd()).path(subject)
        self._app.navigator.resume(self._project.harden(subject, [anti_brief], DiveOptions(search=search)))

    async def audit(self, origin: str | None) -> None:
        if not origin:
            raise BadInput("An audit follows a dive, and there is none yet.")
        self._project.settings()
        doctrine = await self._paths("Hold it against which documents?", "The dive's rulings count already.")
        withheld = await self._paths(
            "Keep what else from the seats?", "A ship plan, say. Dives and exports are kept back."
        )
        await self._app.navigator.start_dive(self._project.briefs.for_audit(origin, doctrine, withheld))

    async def demo(self) -> None:
        setup = self._project.setup
        if setup.is_needed():
            with suppress(Dismissed, BadInput):
                await set_up_panel(self._app, self._project)
        await self._app.navigator.start_dive(self._project.briefs.for_demo(), setup.for_demo(DiveOptions()))

    def weights(self) -> None:
        page = weights_page(*self._project.weights(), self._project.builder_weights())
        self._app.push_screen(Read("Weights", page))

    async def set_up(self) -> None:
        await set_up_panel(self._app, self._project)
        self._app.go_home()

    async def _paths(self, question: str, aside: str) -> list[str]:
        typed = await ask(self._app, Write(question, f"Paths with commas between, or nothing. {aside}", required=False))
        here = self._project.typed_in(Path.cwd())
        return [here.path_or_root(name.strip()) for name in typed.split(",") if name.strip()]
