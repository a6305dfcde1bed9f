"""The words and paths by which a dive can be found."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from macprobe.records.answer import answer_of, lead_of
from macprobe.records.dive import DiveState
from macprobe.records.freeze import DIFF_PREFIX
from macprobe.records.ground import repository_of, watches
from macprobe.records.map.row import DECISION
from macprobe.records.map.wording import every_citation, side_name, words_of
from macprobe.records.text import clip, one_line

Part = Literal["question", "option", "decision", "ruling", "row", "comment"]
WEIGHTS: dict[Part, int] = {"question": 8, "option": 8, "decision": 8, "ruling": 4, "row": 1, "comment": 1}
"""How much a word in each part counts."""
PARTS = tuple(WEIGHTS)


class Wording(NamedTuple):
    part: Part
    row: str
    text: str


class Grounded(NamedTuple):
    ruling: str
    """In words. An agreed decision has none."""
    paths: list[str]


class Decided(NamedTuple):
    """A dive that rests on some of the paths in hand."""

    summary: dict[str, Any]
    paths: list[str]
    rulings: list[str]
    """Those that rest on them."""


class Match(NamedTuple):
    """Where a dive has what was looked for."""

    part: Part | Literal["path"]
    row: str
    text: str
    spans: tuple[tuple[int, int], ...]
    """Of the matching words in the text."""


class Hit(NamedTuple):
    summary: dict[str, Any]
    matches: list[Match]


class Found(NamedTuple):
    hits: list[Hit]
    total: int
    partly: bool = False
    """No dive has all of the words, so these have the most."""
    unread: tuple[str, ...] = ()
    """The dives that do not open."""


def wordings(state: DiveState, title: str) -> list[Wording]:
    brief, lead = state.brief, lead_of(state)
    asked = () if state.review else (brief.question,)  # every review asks the same
    options = {} if state.review else brief.options_by_id
    every = [
        *(Wording("question", "", text) for text in (title, brief.title, *asked)),
        *(Wording("option", key, text) for key, text in options.items()),
        *([Wording("decision", "", lead.verdict)] if lead else []),
        *([Wording("decision", "", answer_of(state).choice)] if lead and state.draft else []),
        *(each for mapped in (state, *state.rounds) if mapped.draft for each in _on_the_map(mapped)),
    ]
    return list(dict.fromkeys(each._replace(text=one_line(each.text)) for each in every if each.text.strip()))


def _on_the_map(state: DiveState) -> Iterator[Wording]:
    for row in state.map.rows.values():
        name = f"{row.id} of round {state.round}" if state.round else row.id
        if row.ruling:
            yield Wording("ruling", name, row.ruling.why)
        yield from (Wording("comment", name, each.said.text) for each in state.team.comments.get(row.id, ()))
        own = () if row.id == DECISION else (row.text, row.label)
        yield from (Wording("row", name, text) for text in (*own, *(words_of(state, each) for each in row.positions)))


def paths_touched(state: DiveState) -> set[str]:
    """Those that its brief names, or its change edits."""
    stored = state.freeze.stored if state.freeze else ()
    edited = [item.source.removeprefix(DIFF_PREFIX) for item in stored if item.kind == "diff"]
    edited += [item.path for item in state.freeze.unshown if item.change != "untracked"] if state.freeze else []
    evidence = state.brief.evidence
    return tidy_paths((*evidence.paths, *evidence.files)) | tidy_paths(edited, repository_of(state))


def paths_cited(state: DiveState) -> set[str]:
    citations = (each for statement in state.statements.values() for each in statement.citations)
    return tidy_paths({each.path for each in citations if each.located}, repository_of(state))


def grounds(state: DiveState) -> list[Grounded]:
    """Its rulings, and a decision that the seats agreed on. A review's verdict is spent once it is merged."""
    folder = repository_of(state)
    found = [Grounded(_ruled(state, each.row), sorted(tidy_paths(each.paths, folder))) for each in watches(state)]
    decision = state.draft.rows.get(DECISION) if state.draft and not state.review else None
    if decision and not decision.ruling and answer_of(state).how == "agreed":
        cited = (each.path for each in every_citation(state, decision) if each.located)
        found.append(Grounded("", sorted(tidy_paths(cited, folder))))
    return found


def _ruled(state: DiveState, key: str) -> str:
    row = state.map.rows[key]
    assert row.ruling
    if key == DECISION:
        return f"Why: {one_line(row.ruling.why)}"
    side = f" {side_name(state, row.ruling.side)}" if row.ruling.side else ""
    return one_line(f"On “{clip(row.text, 200)}”, ruled{side}: {row.ruling.why}")


def tidy_paths(paths: Iterable[str], folder: str = ".") -> set[str]:
    """From the workspace's root. The root itself says nothing of what a dive is about."""
    return {posixpath.normpath(posixpath.join(folder, path)) for path in paths if "://" not in path} - {"."}
