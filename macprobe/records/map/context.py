"""What rows mean for each other: an effect is settled with its cause, and a decision avoids some problems."""

from macprobe.records.map.row import DECISION, SEVERITIES, Context, Row, Rows
from macprobe.records.packet import UNSURE


def in_context(rows: Rows) -> Rows:
    rows = _with_avoided(rows)
    causes = _causes(rows)
    placed, effects_of = dict(rows), dict[str, list[Row]]()
    for key, (cause, side) in causes.items():
        placed[key] = _following(rows[key], cause, side)
        effects_of.setdefault(cause.id, []).append(rows[key])
    for cause_id, effects in effects_of.items():
        gravest = min((effect.severity for effect in effects), key=SEVERITIES.index)
        placed[cause_id] = _with(rows[cause_id], effects=tuple(effect.id for effect in effects), severity=gravest)
    return placed


def chosen_option(rows: Rows) -> str | None:
    """The option that stands, unless the answer is in somebody's own words."""
    decision = rows[DECISION]
    own_words = {position.statement for position in decision.positions}
    return None if decision.held in (*own_words, UNSURE) else decision.held


def choices_of(row: Row, rows: Rows) -> set[str]:
    """The choices that it matters for, or none if it does for all. A condition belongs to its seat's choice."""
    chose = rows[DECISION].stances()
    backed = {chose.get(each.seat, UNSURE) for each in row.positions if each.reports == "condition" and not row.sorting}
    if UNSURE in backed or (row.reports != "condition" and not row.options):
        return set()
    return {*row.options, *backed}


def _with_avoided(rows: Rows) -> Rows:
    chosen = chosen_option(rows)
    avoided = [
        row
        for row in rows.values()
        if chosen and row.calls_for_work and not row.conflicts and chosen not in (choices_of(row, rows) or [chosen])
    ]
    return rows | {row.id: _with(row, avoided=True) for row in avoided}


def _causes(rows: Rows) -> dict[str, tuple[Row, str]]:
    """Each folded row's cause, and the side of it from which the effect follows. Folds are one deep."""
    homes = {position.statement: (row, position.side) for row in rows.values() for position in row.positions}
    homes |= {row.id: (row, "for") for row in rows.values()}
    links = {row.id: homes[row.part_of] for row in rows.values() if row.part_of and row.part_of in homes}
    links = {key: (cause, side) for key, (cause, side) in links.items() if _folds(rows[key], cause, side)}
    return {key: link for key, link in links.items() if link[0].id not in links}


def _folds(effect: Row, cause: Row, side: str) -> bool:
    """A fold never hides a dispute, a call on the effect itself, or a problem that would outlive its cause."""
    if effect.conflicts or cause.conflicts:
        return False
    if effect.id == cause.id or effect.contested or effect.overrule or effect.ruling or effect.staffing:
        return False
    if cause.held not in (None, side):
        return not effect.agreed
    return not effect.calls_for_work or (cause.calls_for_work and cause.context.avoided == effect.context.avoided)


def _following(effect: Row, cause: Row, side: str) -> Row:
    called = cause.held and cause.status != "open"
    held = ("for" if cause.held == side else "against") if called else None
    return _with(effect, cause=cause.id, held=held, parked=bool(cause.overrule and cause.bucket == "out"))


def _with(row: Row, **facts: object) -> Row:
    return row.changed(context=Context.model_validate(dict(row.context) | facts))
