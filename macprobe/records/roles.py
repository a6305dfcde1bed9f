"""Roles that are meant to check each other, and fell to one seat."""

from collections import defaultdict
from collections.abc import Iterator

from macprobe.records.dive import DiveState

ROLES = ("reviewer", "author", "judge", "clerk", "specialist", "auditor")


def shared_roles(state: DiveState) -> list[str]:
    """Such as "a is reviewer and clerk". A round's are told with its hardening."""
    held = set() if state.round else {*_of_hardening(state), *_of_dive(state)}
    seats_with = defaultdict(list)
    for seat in sorted({seat for seat, _ in held}):
        seats_with[tuple(role for role in ROLES if (seat, role) in held)].append(seat)
    return [
        f"{', '.join(seats)} {'is' if len(seats) == 1 else 'are each'} {', '.join(roles[:-1])} and {roles[-1]}"
        for roles, seats in seats_with.items()
        if len(roles) > 1
    ]


def _of_hardening(state: DiveState) -> Iterator[tuple[str, str]]:
    if state.hardening:
        charter = state.hardening.charter
        yield from ((seat.name, "reviewer") for seat in charter.reviewers)
        cast = {"author": charter.author, "judge": charter.judge, "clerk": charter.clerk}
        yield from ((seat.name, role) for role, seat in cast.items() if seat)


def _of_dive(state: DiveState) -> Iterator[tuple[str, str]]:
    """Tier 2 counts where a seat judged a row on which it had spoken, or audited its own verdict."""
    yield from ((seat, "reviewer") for seat in state.packets)
    yield from ((call.seat, "clerk") for call in state.calls if call.stage == "clerk")
    for row in state.draft.rows.values() if state.draft else ():
        if verdict := row.verdict:
            specialist, auditor = verdict.staffing.seat, verdict.audit.seat if verdict.audit else ""
            if specialist in (*row.stances(), auditor):
                yield specialist, "specialist"
            if auditor in (*row.stances(), specialist):
                yield auditor, "auditor"
