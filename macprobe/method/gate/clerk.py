"""The clerk says which statements are about the same point. It sees no authors, and picks no bucket or winner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from macprobe.asking.caller import SeatCaller
from macprobe.asking.conversation import Question, ask_plainly
from macprobe.asking.run import all_of
from macprobe.errors import SeatFailed
from macprobe.method.gate.layout import Judgements, Pair, Relation
from macprobe.records.brief import Brief
from macprobe.records.packet import Written
from macprobe.records.sealed import Statement
from macprobe.records.text import clip

PAIRS_PER_CALL = 150
STATEMENTS_PER_CALL = 120
STATEMENT_CHARS = 1_200


class _Answer(Written):
    """Loose, so that one bad entry costs that entry and not the reply."""

    same: list[Any]
    opposes: list[Any] = []
    unrelated: list[Any] = []
    excluded: list[Any] = []


def _listing(items: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items}


_WORD = {"type": "string"}
_EXCLUSION = {"type": "object", "properties": {"statement": _WORD, "line": _WORD}, "required": ["statement", "line"]}
_SCHEMA = {
    "type": "object",
    "properties": dict.fromkeys(get_args(Relation), _listing(_WORD)) | {"excluded": _listing(_EXCLUSION)},
    "required": [*get_args(Relation), "excluded"],
}


@dataclass
class _Batch:
    pairs: list[Pair] = field(default_factory=list)
    statements: dict[str, Statement] = field(default_factory=dict)


async def consult(
    caller: SeatCaller, brief: Brief, pairs: Sequence[Pair], claims: Sequence[Statement]
) -> tuple[Judgements, SeatFailed | None]:
    """What the clerk said that holds up, and why it said no more, if a call failed."""
    said, failures = Judgements(), []

    async def judge_batch(batch: _Batch) -> None:
        try:
            await _ask(caller, brief, batch, said)
        except SeatFailed as error:
            failures.append(error)

    await all_of(map(judge_batch, _batches(pairs, claims)))
    return said, min(failures, key=str, default=None)


def _batches(pairs: Sequence[Pair], claims: Sequence[Statement]) -> Iterator[_Batch]:
    """Every pair once, and every claim at least once, for the anti-brief."""
    paired = {statement.id for pair in pairs for statement in pair}
    batch = _Batch()
    for item in [*_neighbours_together(pairs), *((claim,) for claim in claims if claim.id not in paired)]:
        if len(batch.statements) >= STATEMENTS_PER_CALL or (len(item) == 2 and len(batch.pairs) == PAIRS_PER_CALL):
            yield batch
            batch = _Batch()
        batch.pairs += [item] if len(item) == 2 else []
        batch.statements |= {statement.id: statement for statement in item}
    if batch.statements:
        yield batch


def _neighbours_together(pairs: Sequence[Pair]) -> list[Pair]:
    """So that few statements are sent in more than one call."""
    met: dict[str, int] = {}
    for number, pair in enumerate(pairs):
        earliest = min(met.get(statement.id, number) for statement in pair)
        met |= {statement.id: earliest for statement in pair if statement.id not in met}
    return sorted(pairs, key=lambda pair: min(met[statement.id] for statement in pair))


async def _ask(caller: SeatCaller, brief: Brief, batch: _Batch, said: Judgements) -> None:
    ordered = sorted(batch.statements.values(), key=lambda statement: statement.text)
    numbers = {statement.id: number for number, statement in enumerate(ordered, 1)}
    numbered = sorted(sorted(numbers[statement.id] for statement in pair) for pair in batch.pairs)
    pairs = {f"s{one}-s{other}": frozenset((ordered[one - 1].id, ordered[other - 1].id)) for one, other in numbered}
    statements = {f"s{numbers[statement.id]}": statement for statement in ordered}
    shown = {label: clip(statement.text, STATEMENT_CHARS) for label, statement in statements.items()}
    question = Question(
        "clerk",
        {"brief": brief, "statements": shown, "pairs": list(pairs)},
        "submit_links",
        _SCHEMA,
        _Answer,
    )
    answer = await ask_plainly(question, caller)

    listed = {relation: set(map(_pair_label, getattr(answer, relation))) for relation in get_args(Relation)}
    for label, pair in pairs.items():
        relations = [relation for relation, labels in listed.items() if label in labels]
        # It did not see the end of a statement that was clipped, where a "but" may stand.
        whole = all(len(batch.statements[key].text) <= STATEMENT_CHARS for key in pair)
        if len(relations) == 1 and (whole or relations != ["same"]):
            said.relations[pair] = relations[0]
    for entry in answer.excluded:
        named = entry if isinstance(entry, dict) else {}
        statement, anti_line = statements.get(str(named.get("statement"))), str(named.get("line"))
        if statement and anti_line in brief.anti_brief_by_id:
            said.exclusions[statement.id] = anti_line


def _pair_label(entry: object) -> str:
    ends = [end.strip() for end in str(entry).lower().split("-")]
    return "-".join(sorted(ends, key=lambda end: (len(end), end)))
