"""The signs and styles of stances, statuses and citations, and the headline."""

from string import ascii_uppercase

from rich.columns import Columns
from rich.text import Text

from macprobe.records import headline
from macprobe.records.dive import DiveState
from macprobe.records.map.row import DECISION, FALSE, Row
from macprobe.records.sealed import CheckedCitation

_SIGNS = {"for": "+", "against": "−", "unsure": "?", "mixed": "±"}
_SIDE_STYLES = {"for": "good.bold", "against": "bad.bold", "unsure": "caution.bold", "mixed": "caution.bold"}
_OPTION_STYLES = ("accent.bold", "violet.bold", "good.bold", "caution.bold")
STATUS_STYLES = {
    "open": "muted",
    "staffed": "violet",
    "proved": "good",
    "killed": "bad",
    "inconclusive": "caution",
    "ruled": "accent",
}
_MEANINGS = (
    *("+ for", "− against", "? unsure", "· silent", "× no packet", "≈ look-alike", "± both sides"),
    *("⊕⊖ second look", "1 2 option", "* own words", "!! blocking", "! major"),
)


def legend() -> Columns:
    return Columns([Text(meaning, "muted") for meaning in _MEANINGS], padding=(0, 2))


def letters(state: DiveState) -> dict[str, str]:
    """A column letter for each seat."""
    return {seat: ascii_uppercase[number % 26] for number, seat in enumerate(state.panel)}


def side_style(side: str) -> str:
    if side[1:].isdigit():
        return _OPTION_STYLES[(int(side[1:]) - 1) % len(_OPTION_STYLES)]
    return _SIDE_STYLES.get(side, "bold")


def stances(state: DiveState, row: Row) -> Text:
    sides = row.stances()
    look_alikes = {p.seat for p in row.positions if p.link == "unconfirmed" and row.id != DECISION}
    second_looks = {r.seat: r.side for r in row.remarks if r.stage == "ballot" and r.takes_a_side}
    marks = Text()
    for seat in state.panel:
        if seat in look_alikes:
            marks.append(" ≈", "caution.bold")
        elif side := sides.get(seat):
            marks.append(f"{side[1:] if side[1:].isdigit() else _SIGNS.get(side, '*'):>2}", side_style(side))
        elif side := second_looks.get(seat):
            marks.append(" ⊕" if side == "for" else " ⊖", side_style(side).removesuffix(".bold"))
        else:
            marks.append(" ·" if seat in state.packets else " ×", "faint")
    return marks


def prefix(row: Row) -> Text:
    if row.id == DECISION:
        return Text("Decision: ", "violet")
    return Text(FALSE, "bad") if row.is_false else Text()


def gravity(row: Row) -> Text:
    if row.blocking:
        return Text("!!", "bad.bold" if row.holds_gate else "muted")
    return Text("! " if row.severity == "major" else "  ", "muted")


def citation(checked: CheckedCitation) -> Text:
    sign, style = {"found": ("✓", "good"), "moved": ("→", "caution"), "not_found": ("✗", "bad.bold")}[checked.status]
    return Text.assemble((f"{sign} ", style), (f"{checked.place} ", "muted"), (checked.verdict, style))


def headline_text(state: DiveState) -> Text:
    parts = [Text(fact, "muted") for fact in headline.facts(state)]
    parts += [Text(caveat, "caution") for caveat in headline.caveats(state)]
    return Text(" · ", "faint").join(parts)
