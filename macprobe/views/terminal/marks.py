"""The signs and styles of stances, statuses and citations, and the headline."""

from rich.columns import Columns
from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.map.row import FALSE, Row
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import clip
from macprobe.views.model.headline import Headline
from macprobe.views.model.rows import Mark, RowView

_SIDE_STYLES = {"for": "good.bold", "against": "bad.bold", "unsure": "caution.bold", "mixed": "caution.bold"}
_OPTION_STYLES = ("accent.bold", "violet.bold", "good.bold", "caution.bold")
STATUS_STYLES = {
    "open": "muted",
    "staffed": "violet",
    "proved": "good",
    "killed": "bad",
    "inconclusive": "caution",
    "ruled": "accent",
    "folded": "muted",
    "avoided": "muted",
}
_MEANINGS = (
    *("+ for", "− against", "? unsure", "· silent", "× no packet", "≈ look-alike", "± both sides"),
    *("⊕⊖ second look", "1 2 option", "* own words", "!! blocking", "! major"),
)


def legend() -> Columns:
    return Columns([Text(meaning, "muted") for meaning in _MEANINGS], padding=(0, 2))


def side_style(side: str) -> str:
    if side[1:].isdigit():
        return _OPTION_STYLES[(int(side[1:]) - 1) % len(_OPTION_STYLES)]
    return _SIDE_STYLES.get(side, "bold")


def stances(row: RowView) -> Text:
    return Text.assemble(*map(_mark, row.marks))


def _mark(mark: Mark) -> tuple[str, str]:
    if mark.kind == "later":
        return " ⊕" if mark.side == "for" else " ⊖", side_style(mark.side).removesuffix(".bold")
    return f"{mark.sign:>2}", "faint" if mark.kind == "silent" else side_style(mark.side)


def wording(row: RowView, width: int | None = None, style: str = "") -> Text:
    """A row's words in a list."""
    words = clip(row.record.text, width) if width else row.record.text
    return Text.assemble((FALSE * row.record.is_false, "bad"), (words, style))


def gravity(row: Row) -> Text:
    if row.blocking:
        return Text("!!", "bad.bold" if row.holds_gate else "muted")
    return Text("! " if row.severity == "major" else "  ", "muted")


def citation(checked: CheckedCitation) -> Text:
    sign, style = {"found": ("✓", "good"), "moved": ("→", "caution"), "not_found": ("✗", "bad.bold")}[checked.status]
    return Text.assemble((f"{sign} ", style), (f"{checked.place} ", "muted"), (checked.verdict, style))


def headline_text(state: DiveState) -> Text:
    headline = Headline.of(state)
    parts = [Text(fact, "muted") for fact in headline.facts]
    parts += [Text(caveat, "caution") for caveat in headline.caveats]
    return Text(" · ", "faint").join(parts)
