"""The checks. They read the dive's files, the provider's requests and /proc, and import nothing of macprobe."""

import json
import os
import re
import signal
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks.soak.models import COMMAND_SEAT
from benchmarks.soak.stage import Fault

GRACE_SECONDS = 10


class Witness:
    """Of one dive, from before it is opened."""

    def __init__(self, stage, word):
        self._stage, self._word = stage, word
        self._first_request = len(stage.requests)
        self._journals, self._packets, self._recorded, self._writes = {}, {}, set(), set()
        self.acknowledged = []

    def look(self, watch=""):
        """Remember every whole journal line, and count the requests, the lines and the writes to watched files."""
        for path in self._stage.root.glob(watch) if watch else ():
            with suppress(FileNotFoundError):
                self._writes.add((path, path.stat().st_mtime_ns))
        for path in self._files("journal.jsonl", "rounds/*/journal.jsonl"):
            lines, seen = path.read_bytes().split(b"\n")[:-1], self._journals.get(path, [])
            if (path.parent / "dive.json").exists():
                if lines[: len(seen)] != seen:
                    raise Fault(f"{path} lost or changed a line")
                self._journals[path] = lines
        return len(self._stage.requests) + len(self._writes) + sum(map(len, self._journals.values()))

    def has(self, words):
        return any(words.encode() in line for lines in self._journals.values() for line in lines)

    def tally(self):
        """What a story leaves in the journals, which kills must not change. A preflight may be skipped."""
        # A build takes and frees its item's lock each time that it is run.
        entries = [what for _, what in self._entries() if not _is_a_status(what)]
        kinds = [(what["kind"], what.get("call", {}).get("stage")) for what in entries]
        return Counter(stage or kind for kind, stage in kinds if stage != "preflight" and kind != "planned")

    def check(self):
        require_no_process(self._stage.folder)
        self.look()
        self._require_nothing_lost()
        self._require_no_repeat()
        for folder in (folders := self._stage.dives(self._word)):
            self._stage.run("verify", folder.name)
        if self._journals and not folders:
            raise Fault("the dive is gone")

    def _files(self, *patterns):
        return [path for pattern in patterns for path in self._stage.root.glob(f"dives/*{self._word}*/{pattern}")]

    def _entries(self):
        return [(path, json.loads(line)["what"]) for path, lines in self._journals.items() for line in lines]

    def _require_nothing_lost(self):
        for journal, what in self._entries():
            if what["kind"] == "filed":
                path = journal.parent / "packets" / f"{what['seat']}.json"
                # A kill just after its entry leaves a packet under a dotted name, until the dive is next opened.
                kept = path if path.exists() else path.with_name(f".{path.name}")
                if not kept.exists() or self._packets.setdefault(path, kept.read_bytes()) != kept.read_bytes():
                    raise Fault(f"{path} was lost or changed")
        if lost := [mark for mark in self.acknowledged if not self.has(mark)]:
            raise Fault(f"an acknowledged edit was lost: {lost}")

    def _require_no_repeat(self):
        calls = [what["call"] for _, what in self._entries() if what["kind"] == "called"]
        if len({call["id"] for call in calls}) < len(calls):
            raise Fault("a call is in the journal twice")
        self._recorded |= {call["input_tokens"] for call in calls if call["seat"] != COMMAND_SEAT}
        self._recorded |= {_serial(json.loads(path.read_bytes())) for path in self._files("raw/calls/*.json")}
        paid = set()
        for serial, request in list(enumerate(self._stage.requests, 1))[self._first_request :]:
            if (asked := json.dumps(request.body, sort_keys=True)) in paid:
                raise Fault(f"request {serial}, to {request.model}, repeats a recorded call")
            if serial in self._recorded:
                paid.add(asked)


def _is_a_status(what):
    return what["kind"] == "itemised" and not what["item"]["added_by"]


def _serial(transcript):
    said = re.search(r"Serial (\d+)", transcript["reply"]["text"])
    return int(said[1]) if said else transcript["call"]["input_tokens"]


def require_no_process(folder):
    """Whatever macprobe starts has this folder in its TMPDIR or on its command line."""
    deadline = time.monotonic() + GRACE_SECONDS
    while (left := _processes_naming(folder)) and time.monotonic() < deadline:
        time.sleep(0.02)
    for pid in left:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    if left:
        raise Fault(f"left running: {sorted(left.values())}")


def _processes_naming(folder):
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            command = (process / "cmdline").read_bytes()
            if os.fsencode(folder / "tmp") in command + (process / "environ").read_bytes():
                found[int(process.name)] = command.replace(b"\0", b" ").decode()[:100]
    return found
