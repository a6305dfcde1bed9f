"""Retros that were written without sight of each other, as the one that the weights learn from."""

from collections.abc import Sequence

from macprobe.records.retro import NOTE_KINDS, OPEN, Retro


def combined(retros: Sequence[Retro]) -> Retro:
    """A row on which people differ is open, and a seat's rating is their mean."""
    if len(retros) == 1:
        return retros[0]
    sides = {row: {each.outcomes.get(row, OPEN) for each in retros} - {OPEN} for r in retros for row in r.outcomes}
    rated = {
        seat: [each.ratings[seat] for each in retros if seat in each.ratings] for r in retros for seat in r.ratings
    }
    lists = {
        name: tuple(dict.fromkeys(value for each in retros for value in getattr(each, name)))
        for name in ("useful", "fast", *NOTE_KINDS)
    }
    return Retro.model_validate(
        {
            "outcomes": {row: min(said) if len(said) == 1 else OPEN for row, said in sides.items()},
            "ratings": {seat: round(sum(ratings) / len(ratings)) for seat, ratings in rated.items()},
            "kind": next((each.kind for each in retros if each.kind), None),
            **lists,
        }
    )
