"""The clerk says which statements make one point. It sees no authors, and picks no bucket or winner."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from macprobe.asking.caller import SeatCaller
from macprobe.asking.conversation import ask_plainly
from macprobe.asking.question import asking_for
from macprobe.asking.run import all_of
from macprobe.errors import SeatFailed
from macprobe.method.gate.batches import Batch
from macprobe.method.gate.grouping import STATEMENT_CHARS, Group, Grouping, read_whole
from macprobe.records.brief import Brief
from macprobe.records.packet import ClaimKind, Title, Written
from macprobe.records.sealed import Statement
from macprobe.records.skill import Skill
from macprobe.records.text import clip

_LANE_CHARS = 240


class _Group(Written):
    members: tuple[str, ...]
    title: Title = ""
    kind: ClaimKind | None = None
    options: tuple[str, ...] = ()
    opposes: tuple[str, ...] = ()
    part_of: str = ""
    out_of_scope: str = ""
    skill: str = ""


class ClerkAnswer(Written):
    groups: tuple[_Group, ...]
    notes: tuple[str, ...] = ()
    choices: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Clerk:
    caller: SeatCaller
    brief: Brief
    skills: Mapping[str, Skill]

    async def consult(
        self, batches: Sequence[Batch], choices: Sequence[Statement], placed: Collection[str]
    ) -> tuple[Grouping, SeatFailed | None]:
        """What it said, and why it said no more, if a call failed. `placed` names what is on the map already."""
        answers, failures = dict[int, Grouping](), []

        async def ask(number: int) -> None:
            try:
                answers[number] = await self._ask(batches[number], () if number else choices, placed)
            except SeatFailed as error:
                failures.append(error)

        await all_of(map(ask, range(len(batches))))
        said = Grouping()
        for number in sorted(answers):
            said += answers[number]
        return said, min(failures, key=str, default=None)

    async def _ask(self, batch: Batch, choices: Sequence[Statement], placed: Collection[str]) -> Grouping:
        statements, free = _labelled("s", [*batch.subjects, *batch.neighbours]), _labelled("c", choices)
        lanes = {name: clip(skill.description, _LANE_CHARS) for name, skill in self.skills.items()}
        shown = {"statements": _lines(statements), "choices": _lines(free), "lanes": lanes}
        question = asking_for(ClerkAnswer, "clerk", "submit_groups", brief=self.brief, **shown)
        applies = {
            "choices": free,
            "skill": lanes,
            "options": self.brief.options,
            "out_of_scope": self.brief.anti_brief,
        }
        answer = await ask_plainly(replace(question, unasked=[k for k, on in applies.items() if not on]), self.caller)

        ids = _ids(statements, self.brief.cruxes_by_id)
        groups = [(_known(group.members, ids), group) for group in answer.groups]
        named = {key for members, _ in groups for key in members}
        subjects = {each.id for each in batch.subjects if each.id not in placed}
        askers = {each.id for each in batch.subjects if each.kind == "unknown" and read_whole(each)} & subjects
        visitors = {each.id for each in batch.neighbours if each.id not in placed}
        checked = [self._checked(members, group, ids) for members, group in groups]
        return Grouping(
            groups=_each_once(checked, subjects, visitors),
            oppositions=[
                (members, _with_its_groups(key, checked))
                for members, group in groups
                for key in _known(group.opposes, ids)
            ],
            choices=[_known(labels, _ids(free, self.brief.options_by_id)) for labels in answer.choices],
            asides=[key for key in _known(answer.notes, ids) if key in askers - named],
        )

    def _checked(self, members: tuple[str, ...], group: _Group, ids: Mapping[str, str]) -> Group:
        options = tuple(dict.fromkeys(map(_plain, group.options)))
        line = _plain(group.out_of_scope)
        return Group(
            members=members,
            title=group.title,
            kind=group.kind,
            # With no options a problem holds whatever is chosen, so no decision is taken to avoid it.
            options=options if set(options) <= self.brief.options_by_id.keys() else (),
            excluded_by=line if line in self.brief.anti_brief_by_id else None,
            skill=group.skill if group.skill in self.skills else None,
            part_of=ids.get(_plain(group.part_of)),
        )


def _labelled(prefix: str, statements: Sequence[Statement]) -> dict[str, Statement]:
    """In the order of their words, which gives no author away."""
    ordered = sorted(statements, key=lambda statement: (statement.text, statement.id))
    return {f"{prefix}{number}": statement for number, statement in enumerate(ordered, 1)}


def _lines(statements: Mapping[str, Statement]) -> list[str]:
    def line(label: str, statement: Statement) -> str:
        kind = "question" if statement.kind == "unknown" else statement.reports
        tags = ", ".join(filter(None, [kind, *statement.options]))
        title = f"[{statement.title}] " if statement.title not in ("", statement.text) else ""
        at = "".join([f" At {citation.place}." for citation in statement.citations if citation.located][:1])
        return f"{label}{f' ({tags})' * bool(tags)}: {title}{clip(statement.text, STATEMENT_CHARS)}{at}"

    return [line(*each) for each in statements.items()]


def _ids(statements: Mapping[str, Statement], of_the_brief: Iterable[str]) -> dict[str, str]:
    return {label: statement.id for label, statement in statements.items()} | {key: key for key in of_the_brief}


def _plain(label: str) -> str:
    return label.strip().lower()


def _known(labels: Iterable[str], ids: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ids[label] for label in map(_plain, labels) if label in ids))


def _with_its_groups(key: str, groups: Sequence[Group]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([key, *(each for group in groups if key in group.members for each in group.members)]))


def _each_once(groups: Sequence[Group], subjects: Collection[str], visitors: Collection[str]) -> list[Group]:
    """A subject that is in two groups stands alone. A visitor is grouped by the call whose subject it is."""
    listings = Counter(key for group in groups for key in group.members if key in subjects)
    repeated = [key for key, times in listings.items() if times > 1]
    leaving = {*repeated, *visitors}
    kept = [replace(group, members=tuple(key for key in group.members if key not in leaving)) for group in groups]
    return [*(group for group in kept if group.members), *(Group((key,)) for key in repeated)]
