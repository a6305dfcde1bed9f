"""What the clerk said, by statement id, once it is known to be well formed. It may still be wrong."""

from dataclasses import dataclass, field

from macprobe.records.packet import ClaimKind
from macprobe.records.sealed import Statement

STATEMENT_CHARS = 1_200

Pair = tuple[Statement, Statement]


@dataclass(frozen=True)
class Group:
    """Statements that make one point."""

    members: tuple[str, ...]
    title: str = ""
    kind: ClaimKind | None = None
    options: tuple[str, ...] = ()
    excluded_by: str | None = None
    skill: str | None = None
    part_of: str | None = None


@dataclass
class Grouping:
    groups: list[Group] = field(default_factory=list)
    """A statement that is to be placed is in one at most."""
    oppositions: list[tuple[tuple[str, ...], tuple[str, ...]]] = field(default_factory=list)
    choices: list[tuple[str, ...]] = field(default_factory=list)
    """Options and choices in free words that come to the same."""
    asides: list[str] = field(default_factory=list)
    """The unknowns that only say what a seat could not do."""

    def __iadd__(self, other: "Grouping") -> "Grouping":
        self.groups += other.groups
        self.oppositions += other.oppositions
        self.choices += other.choices
        self.asides += other.asides
        return self

    def by_member(self) -> dict[str, Group]:
        return {member: group for group in self.groups for member in group.members}


def with_kind(statement: Statement, group: Group | None) -> Statement:
    """The clerk only fills in what the author left out."""
    if not (group and group.kind and statement.kind == "claim" and read_whole(statement)) or statement.reports:
        return statement
    return statement.model_copy(update={"reports": group.kind, "options": statement.options or group.options})


def read_whole(statement: Statement) -> bool:
    """The clerk is not shown the end of a long statement, where a "but" may stand."""
    return len(statement.text) <= STATEMENT_CHARS


def proposition(key: str, text: str) -> Statement:
    """Words of the brief or the Integrator, in a statement's shape."""
    return Statement(id=key, seat="", kind="claim", text=text)


def is_proposition(statement: Statement) -> bool:
    return not statement.seat
