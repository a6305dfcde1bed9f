"""The workspace's dives, and the ways to start one."""

import asyncio
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, cast

from rich.text import Text
from textual.app import ComposeResult

from macprobe.engine import Dive, Project, Summary, Untrusted
from macprobe.engine.later import Moved, moved_ground
from macprobe.engine.shelf import circles
from macprobe.errors import BadInput, MacprobeError
from macprobe.records.dive import STAGE_NAMES, Stage
from macprobe.records.listing import is_at_verdict
from macprobe.records.text import clip, counted, one_line, plain
from macprobe.tui.asking import action, ask
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens import reviewing, shelving
from macprobe.tui.screens.frame import Framed, next_step
from macprobe.tui.screens.home_about import about, welcome
from macprobe.tui.widgets.cursor_list import CursorList, ListLine, fitted
from macprobe.tui.widgets.page import Page
from macprobe.views.terminal.layout import stack

if TYPE_CHECKING:
    from macprobe.tui.screens.starting import Starting

RELIST_SECONDS = 2


class HomeScreen(Framed):
    BINDINGS = bindings("home")

    def __init__(self) -> None:
        super().__init__()
        self._dives: dict[str, Summary] = {}
        self._moved: Moved = {}
        self._every: list[Summary] = []
        self._with_archived = False
        self._list, self._about = CursorList(id="dives"), Page(id="about-dive")
        self._about.can_focus = False

    def body(self) -> ComposeResult:
        yield from (self._list, self._about)

    def on_mount(self) -> None:
        project = self.console.project
        title = Text.assemble(("macprobe", "accent.bold"), ("  blind review by models that differ", "muted"))
        self.bar.show([("", Text(plain(project.root.name), "muted"))], title)
        self._show(project.summaries())
        self.set_interval(RELIST_SECONDS, self._relist)

    async def _relist(self) -> None:
        """A coding agent or a script may start a dive, or move one on, while this screen is open."""
        if self.is_active:
            dives = await asyncio.to_thread(self.console.project.summaries)
            if self.is_attached and dives != self._every:
                self._show(dives)

    def _show(self, every: list[Summary]) -> None:
        project, self._every = self.console.project, every
        dives = [dive for dive in every if self._with_archived or not dive.get("archived")]
        self._dives = {dive["dive"]: dive for dive in dives}
        self._list.show([ListLine(dive["dive"], partial(self._draw, dive)) for dive in dives])
        self._list.display = bool(dives)
        no_panel = Text(keyed("No panel yet. Press {home.set_up} to set one up from your agents and keys."), "caution")
        self.headline.show(
            stack(
                [
                    no_panel if project.setup.is_needed() else _settings_problem(project),
                    Text(_habits(every), "muted") if every else None,
                    *(Text(circle, "caution") for circle in list(circles(every).values())[:1]),
                ]
            )
        )
        self.on_cursor_list_moved()
        self.call_after_refresh(self._watch_ground)

    def on_cursor_list_moved(self) -> None:
        dive = self._dives.get(self._list.cursor or "", {})
        if dive.get("dive") in self._moved:
            self.next.show(next_step("{home.recheck}", "Recheck it at HEAD", keyed("or {home.open} to open it")))
        elif dive.get("waiting"):
            self.next.show(next_step("{home.open}", "See what waits for you", ", ".join(dive["waiting"])))
        elif is_at_verdict(dive):
            aside = "or {home.review} to review again" + ", {home.keep} to keep it for git" * (not dive["kept"])
            self.next.show(next_step("{home.open}", "Open the verdict", keyed(aside)))
        elif dive.get("stage") not in (None, "done"):
            self.next.show(
                next_step(
                    "{home.open}", f"Go on at {STAGE_NAMES[dive['stage']]}", keyed("or {home.new} for a new dive")
                )
            )
        else:
            aside = (
                "or {home.retro} to mark how this one turned out"
                if dive.get("open_outcomes")
                else "or {home.review} to review your branch, {home.example} to explore a finished dive"
            )
            self.next.show(next_step("{home.new}", "Start a new dive", keyed(aside)))
        if dive:
            self.call_after_refresh(self._describe)  # opening a dive should not hold up the list
        else:
            self._about.show(welcome())

    def on_cursor_list_chosen(self) -> None:
        self.action_open()

    def action_new(self) -> None:
        self.console.navigator.write_brief()

    @action
    async def action_open(self, stage: str = "") -> None:
        if self._list.cursor:
            dive = self._chosen()
            on_the_map = dive.state.draft and self._dives[self._list.cursor]["waiting"]
            self.console.navigator.resume(dive, cast(Stage, stage) or ("map" if on_the_map else None))
        elif stage:
            raise BadInput("There is no dive yet.")
        else:
            self.action_new()

    @action
    async def action_search(self) -> None:
        from macprobe.tui.screens.searching import SearchDialog

        project = self.console.project
        self.console.navigator.resume(project.listed(await ask(self, SearchDialog(project))))

    @action
    async def action_review(self) -> None:
        await reviewing.review(self.console)

    @action
    async def action_keep(self) -> None:
        if not self._list.cursor:
            raise BadInput("There is no dive yet.")
        reviewing.keep(self.console, self._chosen())
        await self._relist()

    @action
    async def action_shelf(self) -> None:
        await shelving.shelve(self.console, self._dives.get(self._list.cursor or "", {}))
        self._show(self.console.project.summaries())

    def action_archived(self) -> None:
        self._with_archived = not self._with_archived
        self._show(self._every)

    @action
    async def action_from_brief(self) -> None:
        await self._starting().from_brief()

    @action
    async def action_harden(self) -> None:
        await self._starting().harden()

    @action
    async def action_audit(self) -> None:
        await self._starting().audit(self._list.cursor)

    @action
    async def action_recheck(self) -> None:
        from macprobe.tui.screens.recheck import recheck

        if not self._list.cursor:
            raise BadInput("There is no dive yet.")
        await recheck(self.app, self._chosen())
        self._dives |= {dive["dive"]: dive for dive in self.console.project.summaries() if dive["dive"] in self._dives}
        self._watch_ground()

    @action
    async def action_example(self) -> None:
        self.console.navigator.resume(self.console.project.example())

    @action
    async def action_demo(self) -> None:
        await self._starting().demo()

    @action
    async def action_weights(self) -> None:
        self._starting().weights()

    @action
    async def action_set_up(self) -> None:
        await self._starting().set_up()

    def _starting(self) -> "Starting":
        from macprobe.tui.screens.starting import Starting  # it brings in the engine

        return Starting(self.console)

    def _chosen(self) -> Dive:
        return self.console.project.listed(self._dives[self._list.cursor or ""])

    def _watch_ground(self) -> None:
        async def watch() -> None:
            moved = await asyncio.to_thread(moved_ground, self.console.project.root, list(self._dives.values()))
            if moved != self._moved:
                self._moved = moved
                lines = [ListLine(name, partial(self._draw, dive)) for name, dive in self._dives.items()]
                self._list.show(lines, self._list.cursor)
                self.on_cursor_list_moved()

        if self.is_attached:
            self.run_worker(watch(), exclusive=True)

    def _draw(self, dive: Summary, width: int) -> Text:
        return _line(dive, width, moved=dive["dive"] in self._moved)

    def _describe(self) -> None:
        try:
            name = self._list.cursor or ""
            self._about.show(about(self._chosen().state, self._dives[name], self._moved.get(name, {})))
        except (MacprobeError, OSError) as error:
            self._about.show(Text(plain(str(error)), "bad"))


def _line(dive: Summary, width: int, *, moved: bool) -> Text:
    if dive["stage"] is None:
        return Text.assemble(("Broken  ", "bad.bold"), dive["dive"])
    reached = "Verdict" if is_at_verdict(dive) else STAGE_NAMES[dive["stage"]]
    stage = (f"{reached:8}", "good" if dive["stage"] == "done" else "accent")
    waiting = f"{counted(len(dive['open_outcomes']), 'outcome')} open  " if dive["open_outcomes"] else ""
    day = datetime.fromisoformat(dive["opened"]).astimezone().date()
    aside = Text.assemble(
        "  ",
        ("waits for you  " * bool(dive["waiting"]), "disagree"),
        (f"{sum(dive['new'].values())} new  " * bool(dive["new"]), "accent.bold"),
        ("superseded  " * bool(dive["superseded_by"]), "caution"),
        ("archived  " * dive["archived"], "muted"),
        ("ground moved  " * moved, "caution"),
        (waiting, "violet"),
        ("trial-size  " * dive["trial"], "caution"),
        ("kept  " * bool(dive["reviewed"] and dive["kept"]), "good"),
        (f"{day} ", "muted"),
    )
    verdict = f"  {dive['answer']['verdict']}" if dive["answer"] else ""
    return fitted(Text.assemble(stage, one_line(plain(dive["title"])), (verdict, "muted")), aside, width)


def _settings_problem(project: Project) -> Text | None:
    try:
        project.settings()
    except Untrusted:  # asked about when it matters
        return None
    except BadInput as error:
        return Text(clip(plain(str(error)), 230), "bad")
    return None


def _habits(dives: list[Summary]) -> str:
    """A dive has skipped Tier 2, or not, only once it has a plan."""
    archived = sum(dive.get("archived", False) for dive in dives)
    shelved = keyed(f", {archived} archived ({{home.archived}})") * bool(archived)
    skipped = [dive["tier2_skipped"] for dive in dives if dive.get("planned")]
    share = f" · Tier 2 skipped in {sum(skipped)} of {len(skipped)} that reached a plan" if skipped else ""
    waiting = sum(bool(dive["waiting"]) for dive in dives)
    return (
        counted(len(dives), "dive")
        + shelved
        + f" · {waiting} waiting for you" * bool(waiting)
        + share
        + keyed(" · {home.search} to search")
    )
