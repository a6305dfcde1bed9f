"""A review as comments on a pull request."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import quote

from macprobe.records.dive import DiveState
from macprobe.records.map.wording import claims_of
from macprobe.records.problems import problem_text
from macprobe.records.sealed import CheckedCitation
from macprobe.views.markdown import render
from macprobe.views.markdown.escaping import Exact, Verbatim, as_text, without_references
from macprobe.views.model import DiveView
from macprobe.views.model.rows import RowView
from macprobe.views.model.summary import summary_of
from macprobe.views.model.summary.shape import Entry, SummaryView, excerpt

SUMMARY_MARK = "<!-- macprobe:review -->"
Fate = Literal["fixed", "changed", "set_aside", "unraised"]
FATES: dict[Fate, str] = {
    "fixed": "**Fixed** at {head}.",
    "changed": "**Looks fixed** at {head}: these lines have changed, and no seat raised it again.",
    "set_aside": "**No longer counted** at {head}: it was refuted or set aside.",
    "unraised": "**Not raised again** at {head}, though these lines have not changed.",
}
_FINDINGS = ("blockers", "problems", "unsorted")
_MORE_ENTRIES = 16
"""Beyond the first of each part."""
_SLASH_COMMAND = re.compile(r"(?<![\w.~/])/(?=[a-z])")


class Place(NamedTuple):
    path: str
    """From the root of the repository."""
    first: int
    last: int
    removed: bool
    code: str


class Finding(NamedTuple):
    row: RowView
    note: str
    """Who stands behind it, and what came of its check."""
    places: tuple[Place, ...]


@dataclass
class PullComments:
    state: DiveState
    site: str
    repository_path: Callable[[CheckedCitation], str | None]
    scrub: Callable[[str], str]
    """Takes out what must stay on this machine."""

    @cached_property
    def _dive(self) -> DiveView:
        return DiveView(self.state)

    @cached_property
    def _summary(self) -> SummaryView:
        whole = summary_of(self.state)
        return whole._replace(parts={name: part for name, part in whole.parts.items() if name != "steps"})

    @cached_property
    def findings(self) -> dict[str, Finding]:
        """By row, the gravest first."""
        parts = self._summary.parts
        entries = (entry for name in _FINDINGS if name in parts for entry in parts[name].entries)
        return {entry.row: self._finding(entry) for entry in entries}

    def summary(self, on_lines: Collection[str], most_chars: int) -> str:
        """A finding with no comment on its line is told in full here."""

        def text(entries: int) -> str:
            summary = self._summary.with_entries(entries)
            return f"{SUMMARY_MARK}\n{self._render('pull_summary', summary=summary, on_lines=on_lines)}"

        return text(bisect_right(range(1, _MORE_ENTRIES + 1), most_chars, key=lambda entries: len(text(entries))))

    def on_line(self, finding: Finding) -> str:
        against = self._summary.parts.get("dissent")
        dissent = [entry for entry in (against.entries if against else ()) if entry.row == finding.row.id]
        return self._render("pull_finding", finding=finding, row=finding.row, dissent=dissent)

    def _finding(self, entry: Entry) -> Finding:
        row = self._dive.rows_by_id[entry.row]
        cited = (citation for claim in claims_of(self.state, row.record) for citation in claim.citations)
        return Finding(row, entry.note, tuple(filter(None, map(self._place, cited))))

    def _place(self, citation: CheckedCitation) -> Place | None:
        if not (citation.located and citation.at and (path := self.repository_path(citation))):
            return None
        lines = "\n".join(line.lstrip("+-").strip() for _, line, is_cited in citation.rows if is_cited)
        return Place(path, *citation.at, citation.removed, lines)

    def _render(self, name: str, **values: object) -> str:
        words = {"said": self._said, "link": self._link, "told": lambda row: problem_text(self.state, row.record)}
        words["command"] = lambda command: self._said(" ↵ ".join(self.scrub(command).splitlines()))
        shared = {"dive": self._dive, "review": self.state.review, "findings": self.findings, "FINDINGS": _FINDINGS}
        return render(name, for_issue=True, **words, **shared, **values).strip()

    def _said(self, words: str, chars: int = 600) -> str:
        """Bots obey the raw text, so here even code spans mention nobody and give no command."""
        return without_references(_SLASH_COMMAND.sub("/\u2060", excerpt(self.scrub(words), chars)))

    def _link(self, place: Place) -> Verbatim:
        assert self.state.review
        commit = self.state.review.base if place.removed else self.state.review.head
        label = as_text(Exact(self._said(f"{place.path}:{place.first}")))
        lines = f"L{place.first}" + f"-L{place.last}" * (place.last != place.first)
        path = quote(place.path, errors="surrogateescape")
        # Without "plain", GitHub renders Markdown and the like, and has no lines to point at.
        return Verbatim(f"[{label}]({self.site}/blob/{commit}/{path}?plain=1#{lines})")
