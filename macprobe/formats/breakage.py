"""Whether a command that no longer prints some text got far enough to print it. In doubt, it did not."""

import re

from macprobe.formats.shell import false_start

_CRASH = re.compile(
    r"Traceback \(most recent call last\)|No such file or directory|Permission denied|no tests ran|No test files"
    r"|\b[A-Z]\w*(?:Error|Exception)(?=[: ])|^Error\b|^(?:panic|fatal|error(?:\[\w+\])?):|panicked at|build failed",
    re.MULTILINE,
)
_HIDES_ERRORS = re.compile(r"[2&]>\s*/dev/null|>\s*/dev/null\s+2>&1|(?:2>&1\s*\||\|&).*\b(?:grep|rg|wc)\b", re.DOTALL)


def crashes(output: str) -> list[str]:
    """The signs of a crash that the output holds, in order."""
    return [*_CRASH.findall(output), *filter(None, [false_start(output)])]


def breakage(command: str, status: int | None, output: str) -> str | None:
    """Why its silence proves nothing. A search that finds nothing ends with 1, and has not broken."""
    if signs := crashes(output):
        return f"it breaks in another way ({signs[-1].rstrip(':')})"
    if _HIDES_ERRORS.search(command) and (status or "|" in command):
        return "it hides its errors, so it may only have broken"
    if status and (status != 1 or output.strip() not in ("", "0")):
        return f"it fails in another way (exit {status})"
    return None
