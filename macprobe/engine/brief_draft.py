"""A brief that is being typed, field by field. Every change is kept."""

from pathlib import Path

from macprobe.formats.brief import (
    brief_markdown,
    evidence_lines,
    parse_brief,
    parse_draft,
    parse_evidence,
    without_bullet,
)
from macprobe.method.brief.lessons import Lesson, lessons_for
from macprobe.method.tier1.panel import Candidate, propose_panel
from macprobe.records.brief import Brief
from macprobe.records.text import one_line
from macprobe.store.drafts import UnsavedText
from macprobe.store.files import read_text, write_whole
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

    def discard(self) -> None:
        self._kept.discard()

    def lessons(self) -> list[Lesson]:
        return lessons_for(self._workspace, self._past, self.so_far())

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
