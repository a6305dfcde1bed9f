"""What the Integrator has settled, and later authors are told."""

from typing import NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.text import clip


class Settled(NamedTuple):
    """A call of the Integrator's, which no later round may undo."""

    words: str
    barred: tuple[str, str] | None = None
    """A replacement, old and new, that must not be made again."""
    guarded: str = ""
    """Text that must stay."""


def settled_points(whole: DiveState) -> list[Settled]:
    assert whole.hardening
    points = []
    for state in whole.mapped_rounds:
        for row in (row for row in state.map.rows.values() if row.ruling and row.held and row.kind != "decision"):
            overruled = {state.statements[p.statement].text for p in row.positions if p.side != row.held}
            points += [Settled(f"This was overruled: {words}") for words in sorted(overruled)]
    for version in whole.hardening.versions:
        for number, change in enumerate(version.revision.changes):
            if number in version.rejected:
                old = version.before[change.start : change.end]
                words = f'This change was rejected: from "{clip(old, 400)}" to "{clip(change.new, 400)}"'
                points.append(Settled(words, barred=(old.strip(), change.new.strip())))
            elif any(version.revision.answers[place].signal == "ruled" for place in change.answers):
                points.append(Settled(f'This follows a ruling: "{clip(change.new, 600)}"', guarded=change.new.strip()))
    return points
