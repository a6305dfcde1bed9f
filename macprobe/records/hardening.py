"""A document improved through rounds of blind review. Each round is a dive of its own, inside this one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from pydantic import Field, model_validator

from macprobe.errors import BadInput
from macprobe.records.base import Count, Record, Text
from macprobe.records.encoding import Encoding
from macprobe.records.seat import Panelist

DOCUMENT = "document.md"
Signal = Literal["majority", "ruled", "lone"]
STOPS = {
    "converged": "the round converged",
    "rounds": "the round limit was reached",
    "budget": "the budget was reached",
}


class Charter(Record):
    kind: Literal["chartered"] = "chartered"
    text: Text
    file: Text | None
    encoding: Encoding = Field(default_factory=Encoding)
    author: Panelist
    reviewers: tuple[Panelist, ...]
    judge: Panelist | None
    clerk: Panelist | None = None
    rounds: int


class Answered(Record):
    """A finding, and what the author did about it."""

    round: int
    statements: tuple[Text, ...]
    text: Text
    signal: Signal
    applied: bool
    reason: Text
    needs: Text = ""
    """What the operator must supply, check or decide. It makes this a task."""
    same_as: Text = ""
    """The earlier task that covers it."""
    recalled: bool = False
    follows: Text = ""
    """The task whose answer brought it back to the author."""

    @property
    def action(self) -> Literal["applied", "declined", "task"]:
        return "applied" if self.applied else "task" if self.needs or self.same_as else "declined"


class Change(Record):
    start: int
    end: int
    new: Text
    answers: tuple[int, ...]
    """The findings that it answers, by their place in the revision."""


class Revision(Record):
    kind: Literal["revised"] = "revised"
    round: int
    changes: tuple[Change, ...]
    answers: tuple[Answered, ...]

    @model_validator(mode="after")
    def _answers_are_here(self) -> Self:
        if any(place not in range(len(self.answers)) for change in self.changes for place in change.answers):
            raise ValueError("a change answers a finding that the revision does not have")
        return self


class Decided(Record):
    kind: Literal["decided"] = "decided"
    round: int
    change: int
    accepted: bool
    text: Text | None = None
    """The document that results, where later changes had to be merged with it."""


class TaskAnswered(Record):
    """With no words, the task is dropped. A later answer replaces it."""

    kind: Literal["task_answered"] = "task_answered"
    task: Text
    words: Text


class Closed(Record):
    """A round in figures."""

    kind: Literal["closed"] = "closed"
    round: int
    filed: Count
    findings: Count
    new: Count
    ready: Count
    """How many reviewers would rather run the experiment than polish."""
    converged: bool
    reasoning: Text
    caveats: tuple[Text, ...]

    @property
    def new_share(self) -> float:
        return self.new / self.findings if self.findings else 0


class Limited(Record):
    """The round limit, set again. It also takes up a hardening that had stopped."""

    kind: Literal["limited"] = "limited"
    rounds: int


class Stopped(Record):
    kind: Literal["stopped"] = "stopped"
    reason: Literal["converged", "rounds", "budget"]


def with_changes(text: str, changes: Sequence[Change], rejected: Collection[int] = ()) -> str:
    for number, change in sorted(enumerate(changes), key=lambda pair: (pair[1].start, pair[0]), reverse=True):
        if number not in rejected:
            text = text[: change.start] + change.new + text[change.end :]
    return text


@dataclass
class Version:
    before: str
    revision: Revision
    first: int = 0
    """How many changes its round had already. Late rulings give the last round a further version."""
    decisions: dict[int, bool] = field(default_factory=dict)

    def name(self, number: int) -> str:
        return f"{self.revision.round}.{self.first + number + 1}"

    @property
    def rejected(self) -> set[int]:
        return {number for number, accepted in self.decisions.items() if not accepted}

    @property
    def text(self) -> str:
        return with_changes(self.before, self.revision.changes, self.rejected)


@dataclass
class Task:
    """A finding that the author could not honestly apply without the operator."""

    id: str
    finding: Answered
    answer: str | None = None
    """Empty once it is dropped."""
    taken_in: int | None = None
    """The round in which its finding came back to the author."""


HardeningEntry = Revision | Decided | TaskAnswered | Closed | Limited | Stopped


class Hardening:
    def __init__(self, charter: Charter) -> None:
        self.charter, self.text, self.limit = charter, charter.text, charter.rounds
        self.versions: list[Version] = []
        self.closed: list[Closed] = []
        self.tasks: dict[str, Task] = {}
        self.taken_up_after = 0
        self.stopped: str | None = None

    @property
    def finished(self) -> bool:
        return self.stopped in ("converged", "rounds")

    def of_round(self, number: int) -> list[Version]:
        return [version for version in self.versions if version.revision.round == number]

    def change(self, number: int, change: int) -> tuple[Version, int]:
        """A round's change, counted from 0: its version, and its place there."""
        for version in self.of_round(number):
            if 0 <= change - version.first < len(version.revision.changes):
                return version, change - version.first
        raise BadInput(f"There is no change {number}.{change + 1}.")

    def apply(self, what: HardeningEntry) -> None:
        match what:
            case Revision():
                first = sum(len(version.revision.changes) for version in self.of_round(what.round))
                self.versions.append(Version(self.text, what, first))
                self.text, self.stopped = self.versions[-1].text, self.stopped if self.finished else None
                self._note_tasks(what)
            case TaskAnswered() if what.task in self.tasks:
                self.tasks[what.task].answer = what.words
            case Decided():
                version, place = self.change(what.round, what.change)
                version.decisions[place] = what.accepted
                self.text = version.text if what.text is None else what.text
            case Closed():
                self.closed.append(what)
                self.stopped = None
            case Limited(rounds=rounds):
                self.limit, self.stopped, self.taken_up_after = rounds, None, len(self.closed)
            case Stopped(reason=reason):
                self.stopped = reason

    def _note_tasks(self, revision: Revision) -> None:
        for answer in revision.answers:
            for task in self.tasks.values():
                ruled_on = task.finding.round == answer.round and {*task.finding.statements} & {*answer.statements}
                if ruled_on and task.taken_in is None:
                    task.taken_in = revision.round
        for answer in (each for each in revision.answers if each.needs):
            key = f"t{len(self.tasks) + 1}"
            self.tasks[key] = Task(key, answer)
