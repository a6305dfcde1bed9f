"""The signs and styles of stances, statuses and citations, and the headline."""

from collections.abc import Iterable

from rich.columns import Columns
from rich.text import Text

from macprobe.records.answer import Answer
from macprobe.records.dive import DiveState
from macprobe.records.headline import caveats, facts
from macprobe.records.map.appendix import in_part
from macprobe.records.map.row import FALSE, Row
from macprobe.records.sealed import CheckedCitation, Statement
from macprobe.records.text import clip
from macprobe.views.model.rows import Mark, RowView, signs_used
from macprobe.views.terminal import checks

_SIDE_STYLES = {"for": "good.bold", "against": "bad.bold", "unsure": "caution.bold", "mixed": "caution.bold"}
_OPTION_STYLES = ("accent.bold", "violet.bold", "good.bold", "caution.bold")
STATUS_STYLES = {
    "open": "muted",
    "conflict": "bad.bold",
    "staffed": "violet",
    "proved": "good",
    "killed": "bad",
    "inconclusive": "caution",
    "ruled": "accent",
    "folded": "muted",
    "avoided": "muted",
}
_GRAVITY = {"!!": "blocking", "!": "major"}


def legend(rows: Iterable[RowView] = ()) -> Columns:
    """Only the signs that these rows use. On an open question, a question mark speaks for itself."""
    stated = [row for row in rows if row.record.kind != "question"]
    used = {gravity(row.record).plain.strip() for row in stated}
    meanings = signs_used(stated) + [each for each in _GRAVITY.items() if each[0] in used]
    explained = [Text.assemble((sign, "muted.bold"), (f" {meaning}", "muted")) for sign, meaning in meanings]
    return Columns(explained, padding=(0, 2))


def answer_text(answer: Answer) -> Text:
    return Text.assemble(
        (answer.verdict, "caution.bold" if answer.how == "open" else "accent.bold"), "  ", answer.findings
    )


def condition(statement: Statement) -> Text:
    return Text.assemble((f"Condition from {statement.seat}: ", "caution"), statement.text)


def side_style(side: str) -> str:
    if side[1:].isdigit():
        return _OPTION_STYLES[(int(side[1:]) - 1) % len(_OPTION_STYLES)]
    return _SIDE_STYLES.get(side, "bold")


def stances(row: RowView) -> Text:
    return Text.assemble(*map(_mark, row.marks))


def _mark(mark: Mark) -> tuple[str, str]:
    if mark.kind == "later":
        return f"{mark.sign:>2}", side_style(mark.side).removesuffix(".bold")
    return f"{mark.sign:>2}", "faint" if mark.kind == "silent" else side_style(mark.side)


def wording(row: RowView, width: int | None = None, style: str = "") -> Text:
    """A row's words in a list."""
    words = clip(row.record.text, width) if width else row.record.text
    return Text.assemble((FALSE * row.record.is_false, "bad"), (words, style))


def gravity(row: Row) -> Text:
    if row.holds_gate:
        return Text("!!", "bad.bold")
    if not (row.calls_for_work or (row.kind == "claim" and row.reports in ("problem", None))):
        return Text("  ")
    sign, style = {"blocker": ("!!", "bad.bold"), "major": ("! ", "caution"), "minor": ("  ", "")}[row.severity]
    return Text(
        sign,
        "muted" if row.context.avoided or row.bucket == "out" or (row.is_false and not row.calls_for_work) else style,
    )


def flags(row: RowView, *, with_kind: bool = True) -> Text:
    """What a list says of a row besides its title, each after a gap. A problem is the usual kind, and goes unsaid."""
    record = row.record
    comments = len(row.comments) - len(row.objections)
    kind = [row.kind or ""] * (row.kind in ("benefit", "condition")) + ["crux"] * (record.kind == "crux")
    found = [
        (" ".join([*kind, *record.options]) * with_kind, "violet"),
        checks.flag(row.check),
        ("recalled" * (row.basis == "recalled"), "caution"),
        (row.status * (row.status not in ("open", "folded", "avoided")), STATUS_STYLES[row.status]),
        ("advocate objects" * record.attacked, "disagree"),
        ("objection" * bool(row.objections), "disagree"),
        (f"✎{comments}" * bool(comments), "accent"),
        ("partly" * in_part(record.remarks, record.verdict), "caution"),
        ("avoided" * row.avoided, "good"),
        ("moved" * bool(record.overrule and row.status == "open"), "accent"),
        ("out?" * bool(record.excluded_by and row.bucket != "out"), "muted"),
    ]
    return Text.assemble(*((f"  {words}", style) for words, style in found if words))


def citation(checked: CheckedCitation) -> Text:
    sign, style = {"found": ("✓", "good"), "moved": ("→", "caution"), "not_found": ("✗", "bad.bold")}[checked.status]
    return Text.assemble((f"{sign} ", style), (f"{checked.place} ", "muted"), (checked.verdict, style))


def brief_citation(checked: CheckedCitation) -> Text:
    """For a narrow column: a file that was found goes without its folders."""
    if checked.status != "found" or "://" in checked.path:
        return citation(checked)
    return Text.assemble(("✓ ", "good"), (checked.place.rpartition("/")[2], "muted"))


def headline_text(state: DiveState) -> Text:
    parts = [Text(fact, "muted") for fact in facts(state)]
    parts += [Text(caveat, "caution") for caveat in caveats(state)]
    return Text(" · ", "faint").join(parts)
