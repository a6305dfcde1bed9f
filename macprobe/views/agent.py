"""A dive for a coding agent, in few tokens. Whatever a seat could have worded is in what these return."""

from collections.abc import Iterable, Mapping
from typing import Any

from macprobe.records.checks import RowCheck
from macprobe.records.dive import DiveState
from macprobe.records.exchange import Exchange
from macprobe.records.recheck import Recheck
from macprobe.records.sealed import CheckedCitation
from macprobe.views.model import DiveView
from macprobe.views.model.rows import PositionView, RowView
from macprobe.views.model.summary import summary_of
from macprobe.views.model.summary.shape import Entry, Part, excerpt

Json = dict[str, Any]
SUMMARY_ENTRIES = 20
MOST_ROWS = 200
MOST_OF_A_KIND = 12
WORDS_CHARS = 1_200
OUTPUT_CHARS = 400


def summary(state: DiveState) -> Json:
    shown, headline = summary_of(state).with_entries(SUMMARY_ENTRIES), DiveView(state).headline
    parts = {part.heading: _entries(part) for name, part in shown.parts.items() if name != "steps"}
    lead = {"verdict": shown.lead.verdict, "findings": shown.lead.findings, "why": shown.why}
    return _filled(
        lead | parts | {"unverified": shown.unverified, "facts": headline.facts, "caveats": headline.caveats}
    )


def rows(state: DiveState) -> Json:
    return {
        section: _at_most([f"{row.id}: {excerpt(row.title)} ({', '.join(row.tags)})" for row in listed], MOST_ROWS)
        for section, listed in DiveView(state).sections.items()
    }


def row(state: DiveState, name: str) -> Json:
    shown = RowView.of(state, state.map.row(name))
    ruling, verdict = shown.record.ruling, shown.record.verdict
    return _filled(
        {
            "row": shown.id,
            "title": shown.title,
            "text": "" if shown.worded_by_a_seat or shown.text == shown.title else _words(shown.text),
            "is": ", ".join((shown.bucket, *shown.tags)),
            "standing": shown.standing,
            "cause": shown.cause and shown.cause.id,
            "effects": [each.id for each in shown.effects],
            "seats": _at_most(map(_position, shown.positions)),
            "fixes": _at_most(map(_words, shown.fixes)),
            "checks": _at_most(map(_check, shown.checks)),
            "specialist": verdict and verdict.outcome,
            "ruling": ruling and f"{ruling.by}: {_words(ruling.why)}",
            "comments": [f"{each.by} {each.did}: {_words(each.text)}" for each in shown.comments[-MOST_OF_A_KIND:]],
            "rechecked": shown.rechecked and shown.rechecked.account,
            "questions": [
                {"asked": _words(each.question), "is": each.label, "answers": list(map(_answer, each.answers))}
                for each in shown.questions[-MOST_OF_A_KIND:]
            ],
        }
    )


def answers(state: DiveState, row_id: str, question: str) -> Json:
    latest = {each.seat: each for each in state.exchanges_on(row_id) if each.question == question}
    return {"row": row_id, "asked": excerpt(question), "answers": [_answer(latest[seat]) for seat in sorted(latest)]}


def recheck(state: DiveState, found: Recheck) -> Json:
    """Rows of which nothing could be told are only named."""
    by_result: dict[str, list[str]] = {}
    for each in found.rows:
        told = f"{each.id}: {excerpt(state.map.row(each.id).label, 80)} ({excerpt(each.why)})"
        by_result.setdefault(each.now, []).append(each.id if each.now == "unchecked" else told)
    listed = {now: _at_most(lines, MOST_ROWS) for now, lines in by_result.items()}
    return _filled({"commit": (found.commit or "")[:7], **listed, "notes": found.notes})


def _entries(part: Part) -> list[str]:
    return [*map(_entry, part.entries), *[f"and {part.left_out} more"] * bool(part.left_out)]


def _entry(entry: Entry) -> str:
    return f"{entry.row}: " * bool(entry.row) + entry.text + f" ({entry.note})" * bool(entry.note)


def _position(position: PositionView) -> Json:
    side = ", ".join((position.side.name, *position.qualifiers))
    return _filled(
        {"seat": position.seat.name, "side": side, "says": _words(position.words), "cites": _places(position.citations)}
    )


def _check(check: RowCheck) -> Json:
    outcome = check.outcome.cut(OUTPUT_CHARS)
    result = outcome.label + f": {outcome.head.why}" * bool(outcome.head.why)
    asked = {"command": _words(outcome.check.command), "shows": excerpt(outcome.check.shows)}
    return _filled(asked | {"result": result, "aside": check.aside, "output": outcome.head.output})


def _answer(exchange: Exchange) -> Json:
    said = {"seat": exchange.seat, "says": excerpt(exchange.answer, 2 * WORDS_CHARS)}
    return _filled(said | {"cites": _places(exchange.citations), "recalled": list(map(excerpt, exchange.recalled))})


def _places(citations: Iterable[CheckedCitation]) -> list[object]:
    """The agent has the files, so it needs no excerpts."""
    return _at_most(each.place + f" ({each.verdict})" * (each.live or not each.located) for each in citations)


def _words(text: str) -> str:
    """With its line breaks, which a command or a fix needs."""
    return text[:WORDS_CHARS] + " …" * (len(text) > WORDS_CHARS)


def _at_most(items: Iterable[object], most: int = MOST_OF_A_KIND) -> list[object]:
    every = list(items)
    return [*every[:most], *[f"and {len(every) - most} more"] * (len(every) > most)]


def _filled(fields: Mapping[str, object]) -> Json:
    return {name: value for name, value in fields.items() if value}
