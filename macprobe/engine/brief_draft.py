"""A brief that is being typed, field by field. Every change is kept."""

import os
from collections.abc import Sequence
from pathlib import Path

from macprobe.formats.brief import (
    brief_markdown,
    evidence_lines,
    parse_brief,
    parse_draft,
    parse_evidence,
    without_bullet,
)
from macprobe.formats.brief.lists import OWN_ID
from macprobe.method.brief.lessons import Lesson, lessons_for
from macprobe.method.brief.offers import decided_before
from macprobe.method.brief.opening import save_brief
from macprobe.method.brief.proposals import Source, source_of
from macprobe.method.tier1.panel import Candidate, propose_panel
from macprobe.records.brief import Brief, Evidence
from macprobe.records.suggestion import Suggestion
from macprobe.records.text import one_line
from macprobe.store.drafts import UnsavedText
from macprobe.store.files import read_text, write_whole
from macprobe.store.places import under
from macprobe.store.tab import Tab
from macprobe.store.workspace import Workspace

Typed = dict[str, str]


class BriefDraft:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._kept = workspace, UnsavedText(workspace.root)
        self._past = workspace.past()  # read once, since it is asked after every key
        self.typed: Typed = self._kept.load()

    def write(self, field: str, text: str) -> None:
        self.typed[field] = text
        self._kept.save(self.typed)

    def so_far(self) -> Brief:
        return to_brief(self.typed)

    def finished(self) -> Brief:
        """Checked as a brief's file would be."""
        return parse_brief(brief_markdown(self.so_far()), "The brief")

    def save(self) -> Path:
        """What help with it has cost goes with it."""
        path = save_brief(self._workspace, self.finished())
        Tab(self._workspace, self._workspace.root).pass_to(path)
        return path

    def discard(self) -> None:
        self._kept.discard()
        Tab(self._workspace, self._workspace.root).discard()

    def accept(self, suggestions: Sequence[Suggestion]) -> None:
        """Line by line, so that the others stay exactly as they were typed."""
        for each in suggestions:
            typed = self.typed.get(each.section, "").splitlines()
            if each.section == "evidence":
                self._add("evidence", "\n".join(evidence_lines(Evidence(paths=each.lines))))
            elif not each.replaces:
                self._add(each.section, "\n".join(each.lines))
            else:
                held = (_entry(line) if _entry(line) in each.replaces else line for line in typed if line.strip())
                self.write(each.section, "\n".join(each.applied_to(held)))

    def source_in(self, text: str) -> Source | None:
        """The ADR or RFC that this text is, or whose file it names."""
        path = under(self._workspace.root, text.strip().strip("'\""))
        if os.path.isfile(path):  # noqa: PTH113 - a long sentence makes Path raise
            return source_of(self._workspace, read_text(path), path)
        return source_of(self._workspace, text) if "\n" in text else None

    def source(self) -> Source | None:
        """The one that it was started from, while the evidence still names it."""
        evidence, file = self.so_far().evidence, self.typed.get("source", "")
        return self.source_in(file) if file in (*evidence.withheld, *evidence.files) else None

    def start_from(self, source: Source, *, withhold: bool) -> None:
        """It is added to what was typed, and a typed question stands."""
        source.keep(self._workspace)
        read = to_typed(source.brief(self._workspace, withhold=withhold))
        for field in ("context", "options", "anti_brief", "evidence"):
            self._add(field, read[field])
        self.write("question", self.typed.get("question", "").strip() or read["question"])
        self.write("source", source.file)

    def _add(self, field: str, text: str) -> None:
        self.write(field, f"{self.typed.get(field, '').rstrip()}\n{text}".strip("\n"))

    def lessons(self) -> list[Lesson]:
        brief = self.so_far()
        return [*decided_before(self._workspace, brief), *lessons_for(self._workspace, self._past, brief)]

    def take(self, lesson: Lesson) -> None:
        field = {"anti-brief": "anti_brief", "crux": "cruxes"}.get(lesson.becomes, lesson.becomes)
        self.write(field, to_typed(lesson.taken_into(self.so_far()))[field])

    def panel(self) -> list[Candidate]:
        """Who would sit on it."""
        return [each for each in propose_panel(self._workspace.settings(), self.so_far(), self._past) if each.sits]

    def editor_file(self) -> Path:
        """The draft as Markdown. A file that could not be read back is kept, and is handed out again."""
        file = self._kept.editor_file
        if not file.exists():
            write_whole(file, brief_markdown(self.so_far()))
        return file

    def read_back(self, called: str) -> None:
        """Take in the editor's file. An error names it as `called`."""
        self.typed = to_typed(parse_draft(read_text(self._kept.editor_file), called))
        self._kept.save(self.typed)
        self._kept.editor_file.unlink()


def _entry(line: str) -> str:
    """A typed line of a list, as the brief has it."""
    return OWN_ID.sub("", bare, 1) if OWN_ID.match(bare := without_bullet(line.strip())) else bare


def to_brief(typed: Typed) -> Brief:
    """Through Markdown, so that a brief means the same whether it was typed here or written in a file."""

    def lines(field: str) -> tuple[str, ...]:
        return tuple(without_bullet(line.strip()) for line in typed.get(field, "").splitlines() if line.strip())

    brief = Brief(
        title=one_line(typed.get("title", "")),
        question=typed.get("question", "").strip(),
        context=typed.get("context", "").strip(),
        options=lines("options"),
        cruxes=lines("cruxes"),
        anti_brief=lines("anti_brief"),
        kind=one_line(typed.get("kind", "")) or "general",
        evidence=parse_evidence(typed.get("evidence", "").splitlines(), "Evidence"),
        seats=lines("seats"),
    )
    return parse_draft(brief_markdown(brief), "The brief")


def to_typed(brief: Brief) -> Typed:
    lists = {field: "\n".join(getattr(brief, field)) for field in ("options", "cruxes", "anti_brief", "seats")}
    prose = {field: getattr(brief, field) for field in ("title", "question", "context", "kind")}
    return lists | prose | {"evidence": "\n".join(evidence_lines(brief.evidence))}
