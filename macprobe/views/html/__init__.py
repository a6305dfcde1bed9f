"""The HTML report: one file that runs nothing and fetches nothing."""

import base64
import hashlib
from importlib.resources import files
from itertools import zip_longest
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from macprobe.method.plan.writing import make_plan
from macprobe.records import call, headline
from macprobe.records.deltas import rows_of
from macprobe.records.dive import DiveState
from macprobe.records.freeze import EXPORT_MARK
from macprobe.records.map import wording
from macprobe.records.map.row import DECISION, Position, Row, in_reading_order
from macprobe.records.packet import UNSURE
from macprobe.records.plan import waves
from macprobe.views.markdown.movement import movement

_SIGNS = {"for": "+", "against": "−", "unsure": "?", "mixed": "±"}
_OPTION_TONES = 4

_templates = Environment(
    loader=PackageLoader(__package__, "."),
    undefined=StrictUndefined,
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Mark(NamedTuple):
    sign: str
    tone: str
    meaning: str


def html_report(state: DiveState) -> str:
    rows = in_reading_order(state.map.rows)
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    # With no plan, the decision, the dissent and the risks are read off the map as a plan would read them.
    values = {"state": state, "rows": rows, "reading": state.plan or make_plan(state), "waves": waves(state.work)}
    words = {"headline": headline, "wording": wording, "call": call, "movement": movement, "rows_of": rows_of}
    marks = {"tone": _tone, "mark": _mark, "facing": _facing, "overruled": _overruled}
    template = _templates.get_template("report.html.j2")
    return template.render(values | words | marks, style=style, style_hash=style_hash, generator=EXPORT_MARK)


def _tone(side: str) -> str:
    if side[:1] == "o" and side[1:].isdigit():
        return f"option{int(side[1:]) % _OPTION_TONES}"
    return side if side in _SIGNS else "own"


def _mark(state: DiveState, row: Row, seat: str) -> Mark:
    if row.id != DECISION and any(p.seat == seat and p.link == "unconfirmed" for p in row.positions):
        return Mark("≈", "unsure", "a look-alike, not confirmed")
    if side := row.stances().get(seat):
        sign = side[1:] if side in state.brief.options_by_id else _SIGNS.get(side, "*")
        return Mark(sign, _tone(side), wording.side_name(state, side))
    if later := next((r for r in row.remarks if r.seat == seat and r.stage == "ballot" and r.takes_a_side), None):
        return Mark(_SIGNS.get(later.side, "*"), f"{_tone(later.side)} later", f"{later.side}, on a second look")
    return Mark("·", "silent", "silent") if seat in state.packets else Mark("×", "silent", "no packet")


def _facing(state: DiveState, row: Row) -> list[Position]:
    """The sides take turns, so that opposed positions sit next to each other."""
    sides: dict[str, list[Position]] = {}
    for position in sorted(wording.spoken(state, row), key=lambda position: position.side == UNSURE):
        sides.setdefault(position.side, []).append(position)
    return [position for turn in zip_longest(*sides.values()) for position in turn if position]


def _overruled(state: DiveState, row: Row) -> list[Position]:
    """The positions against the side that stands."""
    return [p for p in wording.spoken(state, row) if row.held and p.side not in (row.held, UNSURE)]
