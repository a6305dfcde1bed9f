"""GitHub, through the `gh` program, which holds the login."""

import json
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from email.parser import Parser
from itertools import count
from math import ceil
from pathlib import Path
from time import monotonic, sleep, time
from typing import Any, NamedTuple

from macprobe.environment import variables
from macprobe.errors import BadInput, MacprobeError, Remedy
from macprobe.records.text import clip, counted

MAX_BODY = 65_536
_PATIENCE_SECONDS = 600
_LONGEST_WAIT = 120
_TRIES = 3
# GitHub asks for these: a pause between writes, and after a limit that names no time.
_BETWEEN_WRITES = 1
_UNNAMED_WAIT = 60


class Refused(MacprobeError):
    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


def gh(root: Path, *arguments: str, stdin: str = "", missing: Remedy | None = None) -> str:
    ran = _run(root, arguments, stdin, missing)
    if ran.returncode:
        raise _failure(ran)
    return ran.stdout


def _run(
    root: Path, arguments: tuple[str, ...], stdin: str, missing: Remedy | None = None
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            ["gh", *arguments],
            cwd=root,
            env=variables("(?!(CLICOLOR_FORCE|GH_FORCE_TTY)$).*"),  # those would colour its JSON
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=_PATIENCE_SECONDS,
        )
    except FileNotFoundError:
        raise BadInput("The gh program is not installed.", missing or Remedy("get_gh")) from None
    except subprocess.TimeoutExpired:
        raise MacprobeError("gh gave no answer in ten minutes. Run this again: nothing is sent twice.") from None


def _failure(ran: subprocess.CompletedProcess[str]) -> MacprobeError:
    cause = clip(ran.stderr, 300) or f"exit {ran.returncode}"
    return MacprobeError(f"gh failed ({cause}). Once that is put right, run this again: nothing is sent twice.")


class _Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: str

    @property
    def wait(self) -> float | None:
        """The seconds until a rate limit lifts, if it was one that refused."""
        if self.status not in (403, 429):
            return None
        if "retry-after" in self.headers:
            return float(self.headers["retry-after"])
        if self.headers.get("x-ratelimit-remaining") == "0":
            return max(float(self.headers["x-ratelimit-reset"]) - time(), 0) + 1
        # Only its words tell a secondary limit with no header from a lack of permission.
        return _UNNAMED_WAIT if self.status == 429 or "secondary rate limit" in self.body else None


@dataclass
class Api:
    """The REST API of one host."""

    root: Path
    host: str
    _next_write: float = 0

    def get(self, path: str) -> Any:
        return json.loads(self._call("GET", path).body)

    def each(self, path: str) -> Iterator[Any]:
        """Page by page, so that a rate limit on one does not start the list again."""
        for page in count(1):
            reply = self._call("GET", f"{path}?per_page=100&page={page}")
            yield from json.loads(reply.body)
            if 'rel="next"' not in reply.headers.get("link", ""):
                return

    def write(self, method: str, path: str, /, **fields: object) -> Any:
        sleep(max(self._next_write - monotonic(), 0))
        try:
            return json.loads(self._call(method, path, fields).body)
        finally:
            self._next_write = monotonic() + _BETWEEN_WRITES

    def login(self) -> str:
        """Asked of GraphQL, because REST refuses to tell a workflow's token who it is."""
        reply = self._call("POST", "graphql", {"query": "query { viewer { login } }"})
        return str(json.loads(reply.body)["data"]["viewer"]["login"])

    def _call(self, method: str, path: str, fields: object = None) -> _Reply:
        for tried in count(1):
            reply = self._once(method, path, fields)
            if (wait := reply.wait) is None:
                break
            if tried == _TRIES or wait > _LONGEST_WAIT:
                raise MacprobeError(
                    f"GitHub's rate limit was reached. Try again in {counted(ceil(wait / 60), 'minute')}."
                )
            sleep(wait * tried)
        if reply.status >= 400:
            raise Refused(reply.status, f"GitHub answered {reply.status} to {method} {path}: {clip(reply.body, 300)}")
        return reply

    def _once(self, method: str, path: str, fields: object) -> _Reply:
        arguments = ("api", "--include", "--hostname", self.host, "--method", method, path)
        ran = _run(self.root, arguments + ("--input", "-") * bool(fields), json.dumps(fields))
        if not ran.stdout.startswith("HTTP/"):
            raise _failure(ran)
        first, _, rest = ran.stdout.partition("\n")
        head, _, body = rest.partition("\n\n")
        headers = {name.lower(): value for name, value in Parser().parsestr(head).items()}
        reply = _Reply(int(first.split()[1]), headers, body)
        if ran.returncode and reply.status < 400:  # GraphQL's errors come with a 200
            raise _failure(ran)
        return reply
