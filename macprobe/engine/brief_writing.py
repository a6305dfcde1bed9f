"""A brief written in one go, from a sentence, a design document or another brief."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.engine.assistant import Assistant, Offer
from macprobe.errors import BadFile, BadInput
from macprobe.evidence.secrets import redact
from macprobe.formats.brief import brief_markdown, parse_draft
from macprobe.formats.proposal import read_proposal
from macprobe.method.brief.options import DiveOptions
from macprobe.method.brief.proposals import Source, source_of
from macprobe.records.base import digest
from macprobe.records.brief import Brief
from macprobe.records.call import Call
from macprobe.records.decoding import decode
from macprobe.records.suggestion import Suggestion, with_suggestions
from macprobe.store.files import read_text

if TYPE_CHECKING:
    from macprobe.engine.project import Project


class BriefWriting:
    def __init__(
        self,
        project: "Project",
        origin: Path | str | bytes,
        anti_brief: Sequence[str],
        options: DiveOptions,
        *,
        withhold: bool = True,
    ) -> None:
        """`origin` is a file, a sentence, or a document's content."""
        self._workspace, self.withhold = project.workspace, withhold
        self._file = origin if isinstance(origin, Path) else None
        text = _text_of(origin)
        self.source: Source | None = source_of(self._workspace, text, self._file)
        self.is_new = isinstance(origin, str) or bool(self.source)
        self._first = self._start(text, is_sentence=isinstance(origin, str))
        self.brief = _as_read(self._first.model_copy(update={"anti_brief": (*self._first.anti_brief, *anti_brief)}))
        self._assistant = Assistant(project, self._file or project.root / digest(text), options)
        self.offers: list[Offer] = []
        self.accepted: list[Suggestion] = []
        self.pending: list[Suggestion] = []
        self.calls: Sequence[Call] = ()

    @property
    def markdown(self) -> str:
        return brief_markdown(self.brief)

    async def to_draft(self) -> Offer:
        self.offers.append(await self._assistant.to_draft(self.brief, self.source))
        return self.offers[-1]

    async def to_check(self) -> Offer:
        self.offers.append(await self._assistant.to_check(self.brief))
        return self.offers[-1]

    async def take(self, offer: Offer, *, accept: bool) -> None:
        suggestions = await self._assistant.take(offer)
        (self.accepted if accept else self.pending).extend(suggestions)
        self.brief = _as_read(with_suggestions(self.brief, suggestions if accept else ()))

    def save(self) -> Path:
        """A file that is there is never written over."""
        self.calls = self._assistant.calls()
        if self._file and not self.is_new and self.brief == self._first:
            return self._file
        return self._assistant.save(self.brief, self.source)

    def _start(self, text: str, *, is_sentence: bool) -> Brief:
        name = str(self._file or "The input")
        if self.source:
            return self.source.brief(self._workspace, withhold=self.withhold)
        if not text.strip():
            raise BadInput(f"{name} is empty. Say what is to be decided.")
        if is_sentence:
            return Brief(title="", question=redact(text), anti_brief=())
        if not read_proposal(text, name).is_brief:
            raise BadFile(
                name,
                'it is no brief, and its headings are not those of an ADR or RFC. It needs one such as "Context" or '
                '"Motivation", and one such as "Decision" or "Proposal".',
            )
        return parse_draft(redact(text), name)


def _text_of(origin: Path | str | bytes) -> str:
    if isinstance(origin, Path):
        return read_text(origin)
    return origin if isinstance(origin, str) else decode(origin).lines_ended_alike


def _as_read(brief: Brief) -> Brief:
    return parse_draft(brief_markdown(brief), "The brief")
