"""The fields of a brief, in the order that they are asked for."""

from typing import NamedTuple


class Field(NamedTuple):
    key: str
    name: str
    guidance: str
    example: str
    is_list: bool = False
    required: bool = False


FIELDS = (
    Field(
        "question",
        "Question",
        "What must be decided? Ask it plainly, and keep your own view out: the seats would lean toward it. "
        "Or paste an ADR or RFC, or type its path.",
        "How should orders move off MySQL?",
        required=True,
    ),
    Field(
        "options",
        "Options",
        "The answers on the table, one per line. A seat may still propose its own.",
        "Dual-write from the application\nChange data capture",
        is_list=True,
    ),
    Field(
        "cruxes",
        "Cruxes",
        "Statements that the decision turns on, one per line. Every seat must take a side on each.",
        "Every write goes through OrderRepo.",
        is_list=True,
    ),
    Field(
        "anti_brief",
        "Anti-brief",
        "What this dive is not about, one per line. Exclude kinds of problem, never a conclusion.",
        "Not an ORM rewrite\nNot about hosting costs",
        is_list=True,
        required=True,
    ),
    Field(
        "evidence",
        "Evidence",
        "What to freeze, one per line. Left empty, it is this repository as it stands.",
        'path: app/orders/\nrev: main\nurl: http://localhost:3000/ then click "Upgrade"\nfile: notes/rfc.md',
        is_list=True,
    ),
    Field(
        "context",
        "Context",
        "Facts and constraints that the evidence does not show. No analysis.",
        "Peak is 400 orders a second, and we cannot take downtime.",
    ),
    Field("kind", "Kind", "The kind of work, in a word. Retros teach who is sharp at each kind.", "migration"),
    Field(
        "title",
        "Title",
        "A few words for the list of dives. Left empty, it is the question.",
        "Move orders to Postgres",
    ),
)
