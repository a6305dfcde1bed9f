"""How a row is put into words, the same on screen, in files and in JSON."""

from collections.abc import Sequence
from itertools import zip_longest

from macprobe.records.answer import conditions_of
from macprobe.records.brief import option_chosen
from macprobe.records.dive import DiveState
from macprobe.records.map.appendix import in_part
from macprobe.records.map.calls import SIDE_WORDS
from macprobe.records.map.debate import debate_closed_on
from macprobe.records.map.row import DECISION, Position, Row
from macprobe.records.packet import UNSURE, Basis
from macprobe.records.plan import Voice
from macprobe.records.sealed import CheckedCitation, Statement
from macprobe.records.seat import families
from macprobe.records.text import clip, counted

PATHS_SHOWN = 5
RECALLED = "recalled, not checked"


def side_name(state: DiveState, side: str) -> str:
    return f"{side}: " * (side in state.brief.options_by_id) + side_text(state, side)


def side_text(state: DiveState, side: str) -> str:
    if side in state.statements:
        return state.statements[side].text
    return state.brief.options_by_id.get(side) or SIDE_WORDS.get(side, side)


def choice_of(state: DiveState, seat: str, *, briefly: bool = False) -> str:
    """With its conditions. Briefly, several are only counted, since each has a row."""
    choice = state.packets[seat].packet.choice
    option = option_chosen(choice, state.brief)
    chosen, provisos = side_name(state, option) if option else choice, _provisos(state, seat)
    return (
        f"{chosen}, on {len(provisos)} conditions" if briefly and len(provisos) > 1 else " ".join([chosen, *provisos])
    )


def _provisos(state: DiveState, seat: str) -> list[str]:
    return [f"(Condition: {each.text})" for each in conditions_of(state, seat) if each.kind == "condition"]


def tally(state: DiveState) -> dict[str, list[str]]:
    """The seats behind each choice, the most chosen first. It is shown, and decides nothing."""
    sides: dict[str, list[str]] = {option: [] for option in state.brief.options_by_id}
    for position in state.map.row(DECISION).positions:
        sides.setdefault(position.side, []).append(position.seat)
    return dict(sorted(sides.items(), key=lambda side: -len(side[1])))


def sides_open_to(state: DiveState, row: Row) -> list[str]:
    if row.id != DECISION:
        return ["for", "against", UNSURE]
    own_words = [
        position.statement
        for position in row.positions
        if position.statement in (position.side, position.corrected_from) or position.link == "clerk"
    ]
    return [*state.brief.options_by_id, *own_words, UNSURE]


def words_of(state: DiveState, position: Position) -> str:
    """The author's own words for a position. A bare stance on a crux has none."""
    statement = state.statements[position.statement]
    if statement.kind == "choice":
        summary = state.packets[statement.seat].packet.summary
        own_words = position.link != "id" and statement.text != side_name(state, position.side)
        return "\n".join(filter(None, [statement.text * own_words, *_provisos(state, statement.seat), summary]))
    return "\n".join(each.text for each in said_for(state, position))


def said_for(state: DiveState, position: Position) -> list[Statement]:
    """Its statement. For a stance on a crux, the seat's reasons that have rows of their own."""
    statement = state.statements[position.statement]
    if statement.kind != "crux":
        return [statement]
    on_the_row = {each.statement for each in state.map.row(statement.crux or "").positions}
    reasons = (each for each in state.packets[statement.seat].statements if each.crux == statement.crux)
    return [each for each in reasons if each.kind == "claim" and each.id not in on_the_row]


def cited_for(state: DiveState, position: Position) -> list[CheckedCitation]:
    return [citation for statement in said_for(state, position) for citation in statement.citations]


def claims_of(state: DiveState, row: Row) -> list[Statement]:
    """The claims on the row that nobody has refuted."""
    said = (state.statements[position.statement] for position in row.standing)
    return [statement for statement in said if statement.kind == "claim"]


def basis_of(state: DiveState, row: Row) -> Basis | None:
    """The firmest ground that a seat gave. It is "recalled" only if nobody had more."""
    given = {claim.basis for claim in claims_of(state, row)}
    if given == {"recalled"}:
        return None if row.verdict and row.verdict.side else "recalled"
    return "ran" if "ran" in given else "read" if "read" in given else None


def tags(kind: str, options: Sequence[str], severity: str, basis: Basis | None) -> tuple[str, ...]:
    """What a claim or a row is, in a few words: "problem of o1", "blocker", "recalled, not checked"."""
    ground = {"recalled": RECALLED, "ran": "a seat says it ran this"}.get(basis or "", "")
    return tuple(filter(None, [f"{kind} of {', '.join(options)}".strip() if options else kind, severity, ground]))


def citations_of(state: DiveState, row: Row) -> list[CheckedCitation]:
    return [citation for position in row.positions for citation in cited_for(state, position)]


def every_citation(state: DiveState, row: Row) -> list[CheckedCitation]:
    """All that the row's positions rest on. A choice rests on all that its seat cited."""
    seats = row.stances() if row.id == DECISION else ()
    behind = [c for seat in sorted(seats) for statement in state.packets[seat].statements for c in statement.citations]
    return sorted([*citations_of(state, row), *behind], key=lambda citation: citation.place)


def spoken(state: DiveState, row: Row) -> list[Position]:
    """The positions worth reading: a bare stance is left out where its seat gave reasons on the same side."""
    reasoned = {(position.seat, position.side) for position in row.positions if words_of(state, position)}
    worth_reading = [p for p in row.positions if words_of(state, p) or (p.seat, p.side) not in reasoned]
    return _most_opposed_first(state, worth_reading)


def _most_opposed_first(state: DiveState, positions: list[Position]) -> list[Position]:
    """Seats are dealt from each side in turn, the surest first. A seat's positions stay together."""
    by_seat: dict[str, list[Position]] = {}
    for position in sorted(positions, key=lambda p: -(state.statements[p.statement].confidence or 0.5)):
        by_seat.setdefault(position.seat, []).append(position)
    by_side: dict[str, list[list[Position]]] = {}
    for of_seat in by_seat.values():
        by_side.setdefault(of_seat[0].side, []).append(of_seat)
    sides = sorted(by_side, key=lambda side: (side == UNSURE, side != "for", side))
    turns = zip_longest(*(by_side[side] for side in sides))
    return [position for turn in turns for of_seat in turn for position in of_seat or ()]


def voices(state: DiveState, row: Row) -> tuple[Voice, ...]:
    """Once the decision stands, those who chose it are no part of the dissent from it."""
    return tuple(
        Voice(
            seat=position.seat,
            side=", ".join([side_name(state, position.side), *qualifiers(state, position)]),
            words=words_of(state, position),
            citations=_cited(cited_for(state, position)),
        )
        for position in spoken(state, row)
        if row.id != DECISION or position.side != row.held
    )


def later_voices(state: DiveState, row: Row) -> tuple[Voice, ...]:
    """The appendices, each labelled as one."""
    said = [
        Voice(
            seat=r.seat,
            side=f"{side_name(state, r.side)}; appendix, {r.label}",
            words=r.words,
            citations=_cited(r.citations),
        )
        for r in row.remarks
    ]
    if verdict := row.verdict:
        runs = [f"Ran `{clip(check.command, 200)}`: {check.ending}." for check in verdict.checks]
        words = " ".join([verdict.reasoning, *runs, str(verdict.audit or "")]).strip()
        label = "; ".join([verdict.outcome, f"appendix, Tier 2, {verdict.staffing.skill}", *verdict.caveats])
        said.append(Voice(seat=verdict.staffing.seat, side=label, words=words, citations=_cited(verdict.citations)))
    return tuple(said)


def _cited(citations: Sequence[CheckedCitation]) -> tuple[str, ...]:
    return tuple(f"{citation.place} {citation.verdict}" for citation in citations)


def qualifiers(state: DiveState, position: Position) -> list[str]:
    statement = state.statements[position.statement]
    marks = [
        f"{statement.confidence:.0%}" if statement.confidence is not None else "",
        "blocker" if statement.severity == "blocker" else "",
        RECALLED if statement.basis == "recalled" else "",
        "conditional" if statement.kind == "choice" and conditions_of(state, statement.seat) else "",
        "tainted" if position.tainted else "",
        "look-alike" if position.link == "unconfirmed" and statement.kind != "choice" else "",
        f"was read as {side_name(state, position.corrected_from)}" if position.corrected_from else "",
    ]
    return [mark for mark in marks if mark]


def reason(state: DiveState, row: Row) -> str:
    """Why the row is in its bucket."""
    computed = _computed_reason(state, row)
    if (seconds := sum(remark.move == "supports" for remark in row.remarks)) and not row.contested:
        computed += f"; {seconds} more on a second look"
    if in_part(row.remarks, row.verdict):
        computed += "; only partly true on a second look"
    if basis_of(state, row) == "recalled":
        computed += f"; {RECALLED}"
    if side := debate_closed_on(row):
        computed += f"; the debate closed on {side_name(state, side)}"
    if paths := frozen_paths(state, row):
        more = len(paths) - PATHS_SHOWN
        computed += f"; in the freeze: {', '.join(paths[:PATHS_SHOWN])}" + f" and {more} more" * (more > 0)
    if row.overrule:
        return f"{row.calls()[0]} (by the stances, {row.computed_bucket.title()}: {computed})"
    if row.excluded_by and row.bucket != "out":
        return f"{computed}; may fall under {exclusion(state, row)}"
    return computed


def frozen_paths(state: DiveState, row: Row) -> list[str]:
    """The paths that the row's claims name and the freeze holds, but for those that a found quote shows to be there."""
    named = (path for position in row.positions for path in state.statements[position.statement].frozen_paths)
    quoted = {citation.path for citation in citations_of(state, row) if citation.located and citation.cited.quote}
    return [path for path in dict.fromkeys(named) if path not in quoted]


def exclusion(state: DiveState, row: Row) -> str:
    return f'the anti-brief line "{state.brief.anti_brief_by_id[row.excluded_by or ""]}"'


def _computed_reason(state: DiveState, row: Row) -> str:
    match row.computed_bucket:
        case "disagree" if not row.changed(remarks=()).contested:
            stages = dict.fromkeys(remark.stage for remark in row.remarks if remark.takes_a_side)
            blind = row.changed(remarks=()).computed_bucket.title()
            return f"was {blind} by the blind stances, and moved on an objection ({', '.join(stages)})"
        case "disagree":
            sides = list(row.stances().values())
            split = " to ".join(str(n) for n in sorted(map(sides.count, set(sides) - {UNSURE}), reverse=True))
            split += f" with {sides.count(UNSURE)} unsure" * (UNSURE in sides)
            labs = families(state.panel[seat] for seat in row.stances())
            return f"{split}, {counted(len(labs), 'family', 'families') if labs else 'families unknown'}"
        case "agree":
            return _support(state, row)
        case "out":
            return f"falls under {exclusion(state, row)}"
        case "unknown":
            return _doubt(row)


def _support(state: DiveState, row: Row) -> str:
    labs = families(state.panel[seat] for seat in row.blind_seats)
    parts = [
        f"{len(row.blind_seats)} of {len(state.panel)}" + (" say false" if row.positions[0].side == "against" else ""),
        f"{counted(len(labs), 'family', 'families')} ({', '.join(labs)})" if labs else "families unknown",
    ]
    if row.id != DECISION:
        parts.append("a citation found" if any(c.located for c in citations_of(state, row)) else "no citation found")
    return ", ".join(parts)


def _doubt(row: Row) -> str:
    if not row.positions:
        return "no seat spoke to it"
    if len(row.stances()) > 1 and row.unconfirmed:
        return "choices in free words, not yet grouped" if row.id == DECISION else "look-alikes not yet confirmed"
    if row.kind == "question":
        return "open question"
    if any(position.side == UNSURE for position in row.positions):
        return "a seat is unsure"
    return "one seat only" if len(row.stances()) == 1 else "fewer than two blind seats"


def standing(state: DiveState, row: Row, *, conflicts: bool = True) -> str:
    """The bucket, why, every call made on the row, and its first words if seats spoke to those."""
    calls = row.calls()[1:] if row.overrule else row.calls()
    if row.awaits_specialist and row.staffing:
        calls.append(f"staffed with {row.staffing.skill}, not run")
    if row.first_text and (row.positions or row.remarks):
        calls.append(f'reworded from "{row.first_text}"')
    calls += map(str, row.conflicts if conflicts else ())
    if row.context.avoided:
        calls.append("avoided by this decision")
    settled = row.bucket == "unknown" and row.answered
    return "; ".join([f"{'Settled' if settled else row.bucket.title()}: {reason(state, row)}", *calls])
