"""A score for every two statements, from their meaning, their wording and the lines they cite."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from macprobe.method.gate.likeness.wording import Matrix, opening_of, wording
from macprobe.records.sealed import Statement

Mask = NDArray[np.bool_]

_NEIGHBOUR_WEIGHT = 0.7
_FAINT = 0.2
"""Below this plain likeness a pair's score falls steeply, though each be the other's nearest."""
_STEEPNESS = 3
_SAME_LINES = 0.1
_WORDING_ALONE = 1.5
"""Paraphrases share less wording than meaning, so scores from wording alone are raised by this factor."""
_LAST_LATIN = "\u024f"


class Scores:
    plain: Matrix
    """How alike two statements are, taken by themselves."""
    in_context: Matrix
    """How alike they are, given what else was said."""
    same_seat: Mask
    barred: Mask
    """The pairs that may never share a group: opposite leanings, and words that no seat said."""

    def __init__(self, statements: Sequence[Statement], vectors: Matrix | None) -> None:
        seats = np.unique([statement.seat for statement in statements], return_inverse=True)[1]
        leans = np.array([{"for": 1, "against": -1}.get(statement.leans, 0) for statement in statements], np.int8)
        unsaid = np.array([not statement.seat for statement in statements])
        self.same_seat = seats[:, None] == seats
        self.barred = (np.outer(leans, leans) < 0) | unsaid[:, None] | unsaid

        signals = _signals([statement.text for statement in statements], vectors)
        plain = np.mean(signals, axis=0)
        distinctive = np.mean([_whitened(signal) for signal in signals], axis=0)
        supported = _with_neighbours(distinctive, seats, self.same_seat | self.barred)
        if vectors is None:
            plain, supported = plain * _WORDING_ALONE, np.minimum(supported * _WORDING_ALONE, 1)
        cited = np.float32(_SAME_LINES) * _cite_same_lines(statements)
        self.plain = plain + cited
        self.in_context = np.minimum(supported, _FAINT + _STEEPNESS * (plain - _FAINT)) + cited


def _signals(texts: Sequence[str], vectors: Matrix | None) -> list[Matrix]:
    words = wording(texts)
    if vectors is None:
        return [words]
    # To MiniLM all texts in a script that it cannot read mean much the same, so there wording stands in.
    latin = np.array([_is_mostly_latin(opening_of(text)) for text in texts])
    return [words, np.outer(latin, latin) * (vectors @ vectors.T) + np.outer(~latin, ~latin) * words]


def _is_mostly_latin(text: str) -> bool:
    return text.isascii() or sum(letter > _LAST_LATIN for letter in text) * 3 < len(text)


def _whitened(cosines: Matrix) -> Matrix:
    """Every statement in a dive is about one subject. This damps what many share, and leaves what few do."""
    identity = np.eye(len(cosines), dtype=np.float32)
    return _normalised(identity - np.linalg.inv(cosines + identity))


def _with_neighbours(cosines: Matrix, seats: NDArray[np.intp], strangers: Mask) -> Matrix:
    """Move each statement towards its match in each other seat, so that two wordings meet through a third."""
    nearness = np.where(strangers, 0, cosines.clip(0))
    best_in_seat = np.stack([nearness[:, seats == seat].max(axis=1) for seat in range(seats.max() + 1)], axis=1)
    shortfall = best_in_seat[:, seats] - nearness
    weights = _NEIGHBOUR_WEIGHT * (nearness - shortfall - shortfall.T).clip(0)
    np.fill_diagonal(weights, 1)
    return _normalised(weights @ cosines @ weights.T)


def _normalised(products: Matrix) -> Matrix:
    lengths = np.sqrt(products.diagonal().clip(1e-9))
    cosines: Matrix = (products + products.T) / (2 * np.outer(lengths, lengths))
    return cosines


def _cite_same_lines(statements: Sequence[Statement]) -> Mask:
    shared = np.zeros((len(statements), len(statements)), bool)
    for spans in _located_spans(statements).values():
        owners, firsts, lasts = np.array(spans).T.copy()
        for owner, first, last in spans:
            shared[owner, owners[(firsts <= last) & (lasts >= first)]] = True
    np.fill_diagonal(shared, False)
    return shared | shared.T


def _located_spans(statements: Sequence[Statement]) -> dict[str, list[tuple[int, int, int]]]:
    """For each source: the place of a statement that cites it, and the first and last line."""
    spans: dict[str, list[tuple[int, int, int]]] = {}
    for place, statement in enumerate(statements):
        for citation in statement.citations:
            if citation.located and citation.at:
                spans.setdefault(citation.path, []).append((place, *citation.at))
    return spans
