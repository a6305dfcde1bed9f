"""The author's revision. Code checks that every finding has an answer, and that nothing is cut off."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pydantic import Field

from macprobe.asking.caller import SeatCaller
from macprobe.asking.conversation import ask_plainly, small_questions
from macprobe.asking.interview import EVIDENCE_CHARS, AskBriefly, concession
from macprobe.asking.question import Question, asking_for
from macprobe.errors import BadInput
from macprobe.formats.markdown import read_markdown, walk
from macprobe.modes.harden.answers import Findings, Reply, answered, check_answers
from macprobe.modes.harden.charter import MAX_CHARS
from macprobe.modes.harden.recalled import MARK, check_withdrawn, without_recalled
from macprobe.modes.harden.settled import Settled, settled_points
from macprobe.records.base import Text
from macprobe.records.brief import Brief
from macprobe.records.dive import DiveState
from macprobe.records.hardening import DOCUMENT, Change, Revision, Task, with_changes
from macprobe.records.packet import Written
from macprobe.records.passage import Passage
from macprobe.records.pending import PendingFinding, standing_tasks
from macprobe.records.text import clip

_STAND_IN = re.compile(
    r"[\[(<][^\])>\n]{0,30}"
    r"\b(?:rest of (?:the )?(?:doc|text|sec)\w*|remains? (?:unchanged|the same)|unchanged|truncated)\b",
    re.IGNORECASE,
)


class Replacement(Written):
    old: Text = Field(description="Text copied exactly, that stands once in the document. Empty for all of it.")
    new: Text = Field(description="What takes its place.")
    findings: tuple[Text, ...] = Field((), description="The ids of the findings that this applies.")


class Draft(Written):
    changes: tuple[Replacement, ...]
    answers: tuple[Reply, ...]


def author_question(
    brief: Brief, text: str, findings: Findings, settled: Sequence[Settled] = (), tasks: Sequence[Task] = ()
) -> Question[Draft]:
    values = {"text": text, "findings": findings, "settled": settled, "tasks": tasks, "mark": MARK}
    return asking_for(Draft, "author", "submit_revision", brief=brief, **values)


def placed_changes(draft: Draft, text: str, ids: Sequence[str] = ()) -> tuple[Change, ...]:
    """Raises BadInput, in words for the author, unless the changes make one whole document."""
    changes = sorted(
        (_placed(each, text, ids) for each in draft.changes if each.new != (each.old or text)), key=lambda c: c.start
    )
    if any(one.end > other.start for one, other in pairwise(changes)):
        raise BadInput("two changes overlap; make them one")
    result = with_changes(text, changes)
    if len(_STAND_IN.findall(result)) > len(_STAND_IN.findall(text)) or _open_fences(result) > _open_fences(text):
        raise BadInput("the new text is cut off, or has a note in place of a part; write every part out")
    rewritten = any(not each.old for each in draft.changes)
    if not result.strip() or (rewritten and len(text) > 2000 and 2 * len(result) < len(text)):
        raise BadInput("most of the document would be gone; to cut a part, name it as `old`")
    if len(result) > MAX_CHARS:
        raise BadInput(f"the document would pass {MAX_CHARS:,} characters")
    return tuple(changes)


def _open_fences(text: str) -> int:
    return sum(block.unclosed for block in walk(read_markdown(text, "the document")))


async def revise(caller: SeatCaller, whole: DiveState, pending: Sequence[PendingFinding], number: int) -> Revision:
    assert whole.hardening
    text, settled = whole.hardening.text, settled_points(whole)
    if ask_briefly := small_questions(caller):
        return await _by_sentences(ask_briefly, text, pending, number)
    findings = {f"f{place}": each for place, each in enumerate(pending, 1)}
    returning = {(each.round, key) for each in pending for key in each.statements}
    tasks = [
        task for task in standing_tasks(whole) if (task.finding.round, task.finding.statements[0]) not in returning
    ]
    asked, task_ids = author_question(whole.brief, text, findings, settled, tasks), [task.id for task in tasks]

    def check(draft: Draft, _notes: list[str]) -> Draft:
        changes = placed_changes(draft, text, list(findings))
        check_answers(draft.answers, findings, changes, task_ids, may_plead=bool(settled))
        check_withdrawn(text, changes, findings, {each.finding for each in draft.answers if each.action == "declined"})
        _check_settled(settled, text, changes, pending)
        return draft

    draft = await ask_plainly(replace(asked, check=check), caller)
    replies = {reply.finding: reply for reply in draft.answers}
    return Revision(
        round=number,
        changes=without_recalled(text, placed_changes(draft, text, list(findings)), pending),
        answers=tuple(answered(each, replies[key], task_ids) for key, each in findings.items()),
    )


def _placed(replacement: Replacement, text: str, ids: Sequence[str]) -> Change:
    old = replacement.old or text
    if (times := text.count(old)) != 1:
        raise BadInput(f'`old` must stand exactly once in the document, and "{clip(old, 80)}" stands {times} times')
    answers = tuple(ids.index(key) for key in replacement.findings if key in ids)
    return Change(start=text.index(old), end=text.index(old) + len(old), new=replacement.new, answers=answers)


def _check_settled(
    settled: Sequence[Settled], text: str, changes: Sequence[Change], pending: Sequence[PendingFinding]
) -> None:
    """A later ruling may undo an earlier one."""
    free = [change for change in changes if not any(pending[place].signal == "ruled" for place in change.answers)]
    made, after = {(text[each.start : each.end].strip(), each.new.strip()) for each in free}, with_changes(text, free)
    for point in settled:
        if point.barred in made or (point.guarded in text and point.guarded not in after):
            raise BadInput(f"it undoes what the editor settled. {clip(point.words, 200)}")


async def _by_sentences(ask_briefly: AskBriefly, text: str, pending: Sequence[PendingFinding], number: int) -> Revision:
    """A trial-size model cannot edit. It adds a sentence for each finding."""
    passages = [Passage(source=DOCUMENT, first=1, lines=tuple(text[:EVIDENCE_CHARS].splitlines()))]
    changes, answers = list[Change](), []
    for place, each in enumerate(pending):
        sentence = await concession(each.wordings[0], passages, ask_briefly)
        fresh = sentence not in with_changes(text, changes)
        changes += [Change(start=len(text), end=len(text), new=f"\n{sentence}\n", answers=(place,))] * fresh
        reason = "" if fresh else f"The document says it already: {sentence}"
        answers.append(answered(each, Reply(finding="", action="applied" if fresh else "declined", reason=reason)))
    return Revision(round=number, changes=without_recalled(text, changes, pending), answers=tuple(answers))
