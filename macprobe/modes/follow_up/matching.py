"""Comparing a follow-up's map with the earlier one, on this machine. No seat takes part."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from macprobe.asking.run import Run
from macprobe.errors import MacprobeError
from macprobe.method.gate.look_alikes import look_alikes
from macprobe.modes.follow_up.brief import earlier_dive
from macprobe.records.dive import DiveState
from macprobe.records.follow_up import Compared, EarlierRow, Match
from macprobe.records.follow_up.offers import same_words
from macprobe.records.map.row import DECISION, Row, opposite
from macprobe.records.sealed import Statement
from macprobe.records.text import one_line, terms

_DENIAL = re.compile(r"\b(?:not|no|never|cannot|none|nothing|nobody|neither|without)\b|n['’]t\b", re.IGNORECASE)
_MOSTLY = 0.5


class _Said(NamedTuple):
    """A statement of either map, with what tells it from one that only looks like it."""

    statement: Statement
    earlier: bool
    row: str
    anchor: str
    side: str
    options: frozenset[str] = frozenset()
    lines: frozenset[tuple[str, str]] = frozenset()
    """Known by their text, since a newer commit moves them."""
    crux: tuple[str, str] | None = None


async def compare(run: Run) -> None:
    """Free, and recorded only if either map has changed."""
    if (compared := await comparison(run)) and compared != run.dive.state.compared:
        run.dive.record(compared)


async def comparison(run: Run) -> Compared | None:
    state = run.dive.state
    if not (state.follows and state.draft):
        return None
    job = run.job("comparison")
    job.start("Comparing with the earlier map")
    try:
        earlier = earlier_dive(run.workspace, state).state
        rows = tuple(map(_kept, earlier.map.rows.values()))
    except MacprobeError as error:
        job.finish(f"not compared with {state.follows}: {error.cause}")
        return None
    asked = list(_asked_again(earlier, state))
    said = {each.statement.id: each for each in (*_said(earlier, earlier=True), *_said(state, earlier=False))}
    has_pairs = len({each.earlier for each in said.values()}) > 1  # or else no model need be fetched
    alike = await look_alikes(run, job, [each.statement for each in said.values() if has_pairs], [])
    groups = {statement.id: number for number, group in enumerate(alike.groups) for statement in group}
    pairs = [(said[a.id], said[b.id], groups[a.id] == groups[b.id]) for a, b in alike.candidates]
    job.finish(f"compared with {state.follows}")
    return Compared(rows=rows, options=earlier.brief.options_by_id, matches=(*asked, *_matches(pairs, asked)))


def _kept(row: Row) -> EarlierRow:
    parking = row.overrule if row.bucket == "out" else None
    shown = {name: getattr(row, name) for name in EarlierRow.model_fields if name != "parking"}
    return EarlierRow(parking=parking, **shown)


def _asked_again(earlier: DiveState, later: DiveState) -> Iterator[Match]:
    for old in (row for row in earlier.map.rows.values() if row.kind in ("decision", "crux")):
        for row in later.map.rows.values():
            if row.kind == old.kind and same_words(row.text, old.text):
                yield Match(earlier=old.id, anchor=row.id, how="words")


def _said(state: DiveState, *, earlier: bool) -> Iterator[_Said]:
    dive = "earlier" if earlier else "later"
    for row in (row for row in state.map.rows.values() if row.id != DECISION):
        if row.kind == "crux" or not row.positions:
            own = Statement(id=f"{dive}/{row.id}", seat=dive, kind="claim", text=row.text)
            yield _Said(own, earlier, row.id, row.id, "for")
        # A reason for a crux is not the crux, and nobody has read a look-alike.
        for position in (each for each in row.positions if each.link not in ("id", "unconfirmed")):
            statement = state.statements[position.statement]
            apart = {"id": f"{dive}/{statement.id}", "seat": f"{dive}/{statement.seat}", "citations": ()}
            yield _Said(
                statement.model_copy(update=apart | {"reports": position.reports, "leans": _leaning(state, statement)}),
                earlier,
                row.id,
                statement.id,
                position.side,
                frozenset(state.brief.options_by_id.get(key, key).casefold() for key in position.options),
                cited_lines(statement),
                _stance(state, statement),
            )


def _leaning(state: DiveState, statement: Statement) -> str:
    """A leaning is about the first option. Of two, both briefs' are read as about the first in the alphabet."""
    options = state.brief.options
    return opposite(statement.leans) if len(options) == 2 and options[0] > options[1] else statement.leans


def cited_lines(statement: Statement) -> frozenset[tuple[str, str]]:
    lines = ((each.path, one_line(line)) for each in statement.citations for _, line, cited in each.rows if cited)
    return frozenset((path, line) for path, line in lines if terms(line))


def _stance(state: DiveState, statement: Statement) -> tuple[str, str] | None:
    side = state.packets[statement.seat].packet.cruxes.get(statement.crux or "")
    return (state.brief.cruxes_by_id.get(statement.crux or "", ""), side) if side else None


def _matches(candidates: list[tuple[_Said, _Said, bool]], asked: list[Match]) -> Iterator[Match]:
    """The surest first. Shared lines alone join only rows that nothing else did: many findings cite one line."""
    pairs = [(a, b, alike) if a.earlier else (b, a, alike) for a, b, alike in candidates if a.earlier != b.earlier]
    scored = [(old, new, alike, _mostly_same(old.lines, new.lines)) for old, new, alike in pairs]
    olds, news = {match.earlier for match in asked}, {match.anchor for match in asked}
    for old, new, alike, same_lines in sorted(scored, key=lambda each: (not each[2], not each[3])):
        free = (old.row not in olds, new.row not in news)
        if ((all(free) and (alike or same_lines)) or (any(free) and alike and same_lines)) and not _may_oppose(
            old, new
        ):
            olds.add(old.row)
            news.add(new.row)
            yield Match(earlier=old.row, anchor=new.anchor, side=old.side, how="lines" if same_lines else "likeness")


def _may_oppose(old: _Said, new: _Said) -> bool:
    one, other = old.statement, new.statement
    return bool(
        (one.reports and other.reports and one.reports != other.reports)
        or {one.leans, other.leans} == {"for", "against"}
        or (old.options and new.options and old.options.isdisjoint(new.options))
        or (old.crux and new.crux and old.crux[0] == new.crux[0] and old.crux[1] != new.crux[1])
        or may_deny(one, other)
    )


def may_deny(one: Statement, other: Statement) -> bool:
    """This only ever withholds a match. "It leaks" and "it is never closed" are one problem in different words."""
    denials = [len(_DENIAL.findall(each.text)) for each in (one, other)]
    if _mostly_same(frozenset(terms(one.text)), frozenset(terms(other.text))):
        return denials[0] != denials[1]
    both_faults = one.reports == other.reports and one.reports in ("problem", "condition")
    return not both_faults and one.kind != "unknown" and bool(denials[0]) != bool(denials[1])


def _mostly_same(one: frozenset[object], other: frozenset[object]) -> bool:
    return bool(one & other) and len(one & other) >= _MOSTLY * len(one | other)
