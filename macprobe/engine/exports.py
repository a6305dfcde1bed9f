"""Writing a dive out for a person, an outside chat or another tool."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.engine.github import Filing
from macprobe.method.plan.editor import item_named
from macprobe.records.dive import DiveState
from macprobe.store.exports import save
from macprobe.views.documents import DOCUMENTS, html_text, login_question, work_order
from macprobe.views.issues import file_name, issue_files
from macprobe.views.markdown import marked

if TYPE_CHECKING:
    from macprobe.engine.dive import Dive
    from macprobe.engine.posting import Posting
    from macprobe.engine.pulls import Pull


@dataclass(frozen=True)
class Export:
    """One text."""

    _dive: "Dive"
    _text_at: Callable[[DiveState], str]
    name: str
    """Proposed for its file."""
    _bare: bool = False
    """The text lacks the mark by which an exported file is known."""

    def text(self) -> str:
        return self._text_at(self._dive.state)

    def save(self, to: Path | str, *, force: bool = False) -> list[Path]:
        """Raises OwnWork where the file may be somebody's own."""
        path, mark = self._dive.project.path(to), marked if self._bare else str
        return save(self._dive.stored, lambda state: {path: mark(self._text_at(state))}, force=force)


class Exports:
    def __init__(self, dive: "Dive") -> None:
        self._dive, self._id = dive, dive.state.id

    def document(self, kind: str, *, logged_in: bool = False) -> Export:
        """`kind` is summary, html, markdown, adr, json or sarif.

        Only html holds pictures, and those taken behind a login only with `logged_in`.
        """
        document = DOCUMENTS[kind]
        text = partial(html_text, raw=self._dive.raw, logged_in=logged_in) if kind == "html" else document.text
        return Export(self._dive, text, self._id + document.ending, document.bare)

    def login_question(self) -> str:
        """Empty unless the HTML report would show pictures from behind a login."""
        return login_question(self._dive.state, self._dive.raw)

    def order(self, item: str) -> Export:
        name = f"{self._id}-{file_name(item_named(self._dive.state, item))}"
        return Export(self._dive, lambda state: work_order(state, item_named(state, item)), name)

    async def brief(self, lens: str | None = None, chars: int = 200_000) -> Export:
        """The very prompt that a seat without tools gets."""
        from macprobe.method.tier1.outside import exported_brief

        text = await exported_brief(self._dive.run, lens, chars)
        return Export(self._dive, lambda _: text, f"{self._id}-brief.md", _bare=True)

    def save_issues(self, to: Path | str, *, force: bool = False) -> list[Path]:
        """A file for each work item, in this folder. If one is refused with OwnWork, none is written."""
        folder = self._dive.project.path(to)
        return save(self._dive.stored, lambda state: issue_files(state, folder), force=force)

    def github(self, repository: str | None = None) -> Filing:
        """A preview of the issues. Its `create` files them."""
        return Filing.preview(self._dive.project.root, self._dive.stored, repository)

    def pull_request(self, pull: "Pull") -> "Posting":
        """A preview of a review's comments. Its `send` posts them."""
        from macprobe.engine.posting import Posting

        return Posting(self._dive.project.root, self._dive.state, pull)
