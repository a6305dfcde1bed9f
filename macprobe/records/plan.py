"""What follows from a map."""

from collections.abc import Sequence
from itertools import product
from typing import Literal

from pydantic import Field

from macprobe.records.base import Record, Text
from macprobe.records.map.appendix import Audit, CheckRun
from macprobe.records.map.row import Rows


class Voice(Record):
    """A seat's own words, with the side they were spoken on."""

    seat: Text
    side: Text
    words: Text
    citations: tuple[Text, ...] = ()


class Point(Record):
    row: Text
    text: Text
    title: Text = ""
    standing: Text
    blocking: bool = False
    voices: tuple[Voice, ...] = ()


class Acceptance(Record):
    """The auditor's look at an item that was reported done."""

    commit: Text
    passed: bool
    run: CheckRun | None = None
    audit: Audit | None = None


class WorkItem(Record):
    id: Text
    title: Text
    detail: Text = ""
    """What to do, where the title does not say it all."""
    parts: tuple[Text, ...] = ()
    """A line for each thing that it gathers."""
    rows: tuple[Text, ...] = ()
    because: Text = ""
    paths: tuple[Text, ...] = ()
    done_when: Text
    check: Text = ""
    """A command that passes once it is done."""
    first: bool = False
    """It settles a question, so it comes before any building."""
    after: tuple[Text, ...] = ()
    """The items that must be done before it."""
    drafted_by: Text = ""
    added_by: Text = ""
    """With neither, code read it off the map."""
    made_for: Text = ""
    """The decision that it carries out, if it has no point under another."""
    owner: Text = ""
    owner_why: Text = ""
    status: Literal["todo", "started", "done", "dropped"] = "todo"
    started_by: Text = ""
    dropped_by: Text = ""
    dropped_why: Text = ""
    acceptance: Acceptance | None = None

    def waits_for(self, earlier: "WorkItem") -> bool:
        return earlier.id in self.after or (earlier.first and not self.first) or bool(self.shared_path(earlier))

    def touched_as(self, touched: "WorkItem") -> "WorkItem":
        """A question's rows follow the map, and one that has gained rows is open again."""
        if not self.first:
            return touched
        reopened = touched.status in ("done", "dropped") and not set(self.rows) <= set(touched.rows)
        return touched.model_copy(update={"rows": self.rows, "status": "todo" if reopened else touched.status})

    def shared_path(self, other: "WorkItem") -> str | None:
        for mine, theirs in product(self.paths, other.paths):
            shorter, longer = sorted((mine, theirs), key=len)
            if shorter in (".", longer) or longer.startswith(f"{shorter}/"):
                return longer
        return None


def waves(items: Sequence[WorkItem]) -> list[list[WorkItem]]:
    """No two items of a wave touch one path, and items that share one keep their order."""
    ordered = sorted(items, key=lambda item: not item.first)
    placed: list[list[WorkItem]] = []
    for item in ordered:
        behind = [number for number, wave in enumerate(placed, 1) if any(map(item.waits_for, wave))]
        if (number := max(behind, default=0)) == len(placed):
            placed.append([])
        placed[number].append(item)
    return placed


class StepDraft(Record):
    """A seat's steps for carrying out the decision, or why there are none."""

    seat: Text
    fingerprint: Text
    """Of the decision and the problems that it was drafted for."""
    steps: tuple[WorkItem, ...] = ()
    failure: Text = ""
    approved_by: Text = ""
    discarded_by: Text = ""


class Plan(Record):
    decision: Text
    decided: bool = Field(default_factory=lambda stored: stored.get("decision") != "Undecided")
    """Format 1 had only the word."""
    basis: Text
    reviewed: bool
    work: tuple[WorkItem, ...]
    dissent: tuple[Point, ...]
    settled: tuple[Point, ...]
    risks: tuple[Point, ...]
    parked: tuple[Point, ...]

    def worded_by(self, rows: Rows) -> "Plan":
        """Each point in its row's reading. A plan from format 1 holds a rejected statement bare."""

        def worded(point: Point) -> Point:
            return point.model_copy(update={"text": rows[point.row].reading}) if point.row in rows else point

        names = ("dissent", "settled", "risks", "parked")
        return self.model_copy(update={name: tuple(map(worded, getattr(self, name))) for name in names})

    def sections(self) -> list[tuple[str, tuple[Point, ...]]]:
        return [
            ("Dissent", self.dissent),
            ("Open risks", self.risks),
            ("Settled", self.settled),
            ("Parked", self.parked),
        ]
