"""The changes that could make a check pass without a fix, or that the item did not ask for."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from macprobe.formats.shell import runs_tests, scripts_run
from macprobe.records.build import Flag
from macprobe.records.freeze import covers
from macprobe.records.plan import WorkItem

_TESTS = re.compile(r"(?:^|/)(?:tests?|__tests__|specs?|testdata|fixtures)/|(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+$")
_RUNNER_SETTINGS = re.compile(
    r"conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|noxfile\.py|setup\.cfg|pyproject\.toml|(?:GNUm|M|m)akefile"
    r"|package\.json|(?:jest|vite|vitest)\.config\.\w+|go\.mod|Cargo\.toml|build\.rs"
)
_RUN_AT_START = ("sitecustomize.py", "usercustomize.py")


def flags_for(item: WorkItem, commands: Sequence[str], paths: Sequence[str], left_out: Sequence[str]) -> Iterator[Flag]:
    outside = [path for path in paths if item.paths and not any(covers(name, path) for name in item.paths)]
    for path in paths:
        if any(_is_part_of(command, path, is_outside=path in outside) for command in commands):
            yield Flag(kind="check", path=path)
    yield from (Flag(kind="outside_paths", path=path) for path in outside)
    yield from (Flag(kind="left_out", path=path) for path in left_out)


def _is_part_of(command: str, path: str, *, is_outside: bool) -> bool:
    """A check also names the code that it tests, which is the item's to change."""
    name, module = posixpath.basename(path), path.removesuffix(".py").replace("/", ".")
    if name in _RUN_AT_START or not scripts_run(command).isdisjoint((path, module)):
        return True
    if runs_tests(command) and (_TESTS.search(path) or _RUNNER_SETTINGS.fullmatch(name)):
        return True
    return (path in command or module in command) and (is_outside or bool(_TESTS.search(path)))
