"""The steps of writing a brief, and the way between what is typed in them and a Brief."""

from typing import NamedTuple

from macprobe.formats.brief import brief_markdown, evidence_lines, parse_draft, parse_evidence, without_bullet
from macprobe.records.brief import Brief
from macprobe.records.text import one_line

Typed = dict[str, str]


class Step(NamedTuple):
    field: str
    name: str
    guidance: str
    example: str
    is_list: bool = False
    required: bool = False


STEPS = (
    Step(
        "question",
        "Question",
        "What must be decided? Ask it plainly, and keep your own view out: the seats would lean toward it.",
        "How should orders move off MySQL?",
        required=True,
    ),
    Step(
        "options",
        "Options",
        "The answers on the table, one per line. A seat may still propose its own.",
        "Dual-write from the application\nChange data capture",
        is_list=True,
    ),
    Step(
        "cruxes",
        "Cruxes",
        "Statements that the decision turns on, one per line. Every seat must take a side on each.",
        "Every write goes through OrderRepo.",
        is_list=True,
    ),
    Step(
        "anti_brief",
        "Anti-brief",
        "What this dive is not about, one per line. Exclude kinds of problem, never a conclusion.",
        "Not an ORM rewrite\nNot about hosting costs",
        is_list=True,
        required=True,
    ),
    Step(
        "evidence",
        "Evidence",
        "What to freeze, one per line. Left empty, it is this repository as it stands.",
        "path: app/orders/\nrev: main\nurl: http://localhost:3000/\nfile: notes/rfc.md",
        is_list=True,
    ),
    Step(
        "context",
        "Context",
        "Facts and constraints that the evidence does not show. No analysis.",
        "Peak is 400 orders a second, and we cannot take downtime.",
    ),
    Step("kind", "Kind", "The kind of work, in a word. Retros teach who is sharp at each kind.", "migration"),
    Step(
        "title",
        "Title",
        "A few words for the list of dives. Left empty, it is the question.",
        "Move orders to Postgres",
    ),
)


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
