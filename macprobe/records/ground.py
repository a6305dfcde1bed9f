"""What each ruling of a dive stands on, in a form that a list can watch without opening the dive."""

from collections.abc import Collection
from datetime import date

from macprobe.records.base import Record, Text
from macprobe.records.dive import DiveState
from macprobe.records.freeze import NAMED, Hash
from macprobe.records.map.calls import Ground
from macprobe.records.map.row import Row
from macprobe.records.map.wording import citations_of, every_citation
from macprobe.records.recheck import MOVED


class Watch(Record):
    row: Text
    found: tuple[Text, ...]
    """What rechecks have found since the ruling."""
    revisit: date | None
    paths: tuple[Text, ...]
    folder: Text
    commits: tuple[Hash, ...]
    """HEAD when it was ruled, and the frozen commit. A path has changed when it is as in neither."""

    def reasons(self, today: date, changed: Collection[str] = ()) -> list[str]:
        named = ", ".join(sorted(changed)[:NAMED]) + f" and {len(changed) - NAMED} more" * (len(changed) > NAMED)
        due = [f"due for a revisit since {self.revisit}"] if self.revisit and self.revisit <= today else []
        return [*self.found, *due, *[f"{named} changed"] * bool(changed)]


def watches(state: DiveState) -> list[Watch]:
    rows = state.draft.rows.values() if state.draft else ()
    every = (_watch(state, row, row.ruling.ground or Ground()) for row in rows if row.ruling)
    return [watch for watch in every if watch.found or watch.revisit or (watch.paths and watch.commits)]


def repository_of(state: DiveState) -> str:
    return state.freeze.commit.folder if state.freeze and state.freeze.commit else "."


def _watch(state: DiveState, row: Row, ground: Ground) -> Watch:
    """A ruling that names nothing rests on all that is behind its row."""
    rows = [state.map.current(key) for key in dict.fromkeys((row.id, *ground.rows))]
    named = ground.rows or ground.paths
    cited = [each for own in rows if own for each in citations_of(state, own)] if named else every_citation(state, row)
    results = {own.id: state.rechecked[own.id] for own in rows if own and own.id in state.rechecked}
    frozen = state.freeze.commit.sha if state.freeze and state.freeze.commit else None
    return Watch(
        row=row.id,
        found=tuple(
            f"{key} is gone" if result.now == "gone" else f"the lines that {key} cites changed"
            for key, result in results.items()
            if result.now in MOVED and result.now != ground.known.get(key)
        ),
        revisit=ground.revisit,
        paths=tuple(sorted({*ground.paths, *(each.path for each in cited if each.located)})),
        folder=repository_of(state),
        commits=tuple(dict.fromkeys(filter(None, (ground.commit, frozen)))),
    )
