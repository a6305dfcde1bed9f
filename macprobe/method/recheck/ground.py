"""Pinning what a ruling rests on. It needs git, and nothing else."""

import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.evidence.repository import Repository
from macprobe.records.dive import DiveState
from macprobe.records.ground import repository_of
from macprobe.records.map.calls import Ground
from macprobe.records.recheck import MOVED
from macprobe.store.places import under


def pin(root: Path, state: DiveState, rests_on: Sequence[str], revisit: str) -> Ground:
    repository = Repository(under(root, repository_of(state)))
    commit = None if repository.problem() else repository.commit("HEAD")
    names = [name for name in dict.fromkeys(map(str.strip, rests_on)) if name]
    paths = (_tracked(root, repository if commit else None, name) for name in names if name not in state.map.rows)
    return Ground(
        rows=tuple(name for name in names if name in state.map.rows),
        paths=tuple(dict.fromkeys(paths)),
        revisit=_day(revisit.strip()),
        commit=commit,
        known={key: result.now for key, result in state.rechecked.items() if result.now in MOVED},
    )


def _tracked(root: Path, repository: Repository | None, name: str) -> str:
    """It may be written from the workspace or from the repository."""
    for start in (root, repository.folder) if repository else ():
        assert repository
        path = os.path.relpath(under(start, name).resolve(), repository.folder.resolve())
        if not path.startswith("../") and repository.tracks(Path(path)):
            return path
    raise BadInput(f'A ruling cannot rest on "{name}": it is no row of the map, and no path that git tracks.')


def _day(typed: str) -> date | None:
    try:
        return date.fromisoformat(typed) if typed else None
    except ValueError:
        raise BadInput(f'"{typed}" is not a date. Write the year, month and day, as in {date.today()}.') from None
