"""Commands that take their code from the folder they run in. In a review, that folder is the change."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath

from macprobe.errors import BadInput
from macprobe.records.seat import Seat

_TASK_RUNNERS = re.compile(
    r"g?make|just|task|rake|bundle|npm|npx|pnpm|yarn|bunx?|deno|uv|poetry|pdm|pipenv|hatch|tox|nox|cargo|go|mvn|gradle"
)
_PYTHON = re.compile(r"(python|pypy)[\d.]*")
_SWITCHES_THEN_CODE = re.compile(r"-[bBdEiOqsSuvx]*[mc].*", re.DOTALL)
_SWITCHES_THEN_ISOLATION = re.compile(r"-[bBdEiOqsSuvx]*[IP].*", re.DOTALL)


def refuse_running_the_change(seat: Seat) -> None:
    words = seat.command or ()
    if words and (_TASK_RUNNERS.fullmatch(PurePath(words[0]).name) or _imports_from_its_folder(words)):
        raise BadInput(
            f'Seat "{seat.name}" cannot sit on a review: `{seat.runs}` would run code from the change. '
            "Name its script or program by path, or run an installed module with `python -I -m`."
        )


def _imports_from_its_folder(words: Sequence[str]) -> bool:
    """Python does with -m or -c, unless -I or -P comes first. Words after a script are the script's."""
    after = next((words[n + 1 :] for n, word in enumerate(words) if _PYTHON.fullmatch(PurePath(word).name)), ())
    own = takewhile(lambda word: not (PurePath(word).is_absolute() or _SWITCHES_THEN_ISOLATION.fullmatch(word)), after)
    return any(map(_SWITCHES_THEN_CODE.fullmatch, own))
