"""The author's revision. Code checks that every finding has an answer, and that nothing is cut off."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from pydantic import Field

from macprobe.asking.caller import SeatCaller
from macprobe.asking.conversation import Question, ask_plainly, asking_for, small_questions
from macprobe.asking.interview import EVIDENCE_CHARS, AskBriefly, concession
from macprobe.errors import BadInput
from macprobe.formats.markdown import read_markdown, walk
from macprobe.modes.harden.charter import MAX_CHARS
from macprobe.modes.harden.settled import Settled
from macprobe.records.base import Text
from macprobe.records.brief import Brief
from macprobe.records.hardening import DOCUMENT, Answered, Change, Revision, with_changes
from macprobe.records.packet import Written
from macprobe.records.passage import Passage
from macprobe.records.pending import PendingFinding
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


class Reply(Written):
    finding: Text
    action: Literal["applied", "declined"]
    reason: Text = Field("", description="Required when declined.")
    undoes_a_settled_point: bool = Field(False, description="The only ground for declining one that must be applied.")


class Draft(Written):
    changes: tuple[Replacement, ...]
    answers: tuple[Reply, ...]


def author_question(
    brief: Brief, text: str, findings: Mapping[str, PendingFinding], settled: Sequence[Settled] = ()
) -> Question[Draft]:
    return asking_for(Draft, "author", "submit_revision", brief=brief, text=text, findings=findings, settled=settled)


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


async def revise(
    caller: SeatCaller,
    brief: Brief,
    text: str,
    pending: Sequence[PendingFinding],
    settled: Sequence[Settled],
    number: int,
) -> Revision:
    if ask_briefly := small_questions(caller):
        return await _by_sentences(ask_briefly, text, pending, number)
    findings = {f"f{place}": each for place, each in enumerate(pending, 1)}
    asked = author_question(brief, text, findings, settled)

    def check(draft: Draft, _notes: list[str]) -> Draft:
        changes = placed_changes(draft, text, list(findings))
        _check_answers(draft, findings, changes, may_plead=bool(settled))
        _check_settled(settled, text, changes, pending)
        return draft

    draft = await ask_plainly(replace(asked, check=check), caller)
    replies = {reply.finding: reply for reply in draft.answers}
    answers = (_answered(each, replies[key].action == "applied", replies[key].reason) for key, each in findings.items())
    return Revision(round=number, changes=placed_changes(draft, text, list(findings)), answers=tuple(answers))


def _placed(replacement: Replacement, text: str, ids: Sequence[str]) -> Change:
    old = replacement.old or text
    if (times := text.count(old)) != 1:
        raise BadInput(f'`old` must stand exactly once in the document, and "{clip(old, 80)}" stands {times} times')
    answers = tuple(ids.index(key) for key in replacement.findings if key in ids)
    return Change(start=text.index(old), end=text.index(old) + len(old), new=replacement.new, answers=answers)


def _check_answers(
    draft: Draft, findings: Mapping[str, PendingFinding], changes: Sequence[Change], *, may_plead: bool
) -> None:
    replies = {reply.finding: reply for reply in draft.answers}
    changed = {list(findings)[place] for change in changes for place in change.answers}
    declined = {key for key in findings if key in replies and replies[key].action == "declined"}
    excused = {key for key in declined if may_plead and replies[key].undoes_a_settled_point}
    excused -= {key for key in declined if findings[key].signal == "ruled"}
    faults = {
        "have no answer": findings.keys() - replies.keys(),
        "are both applied and declined": {r.finding for r in draft.answers if r.action != replies[r.finding].action},
        "must be applied": {key for key in declined - excused if findings[key].signal != "lone"},
        "are declined without a reason": {key for key in declined if not replies[key].reason.strip()},
        "are called applied, but no change names them": (findings.keys() & replies.keys()) - declined - changed,
    }
    if found := [f"{', '.join(sorted(keys))} {fault}" for fault, keys in faults.items() if keys]:
        raise BadInput("; ".join(found))


def _check_settled(
    settled: Sequence[Settled], text: str, changes: Sequence[Change], pending: Sequence[PendingFinding]
) -> None:
    """A later ruling may undo an earlier one."""
    free = [change for change in changes if not any(pending[place].signal == "ruled" for place in change.answers)]
    made, after = {(text[each.start : each.end].strip(), each.new.strip()) for each in free}, with_changes(text, free)
    for point in settled:
        if point.barred in made or (point.guarded in text and point.guarded not in after):
            raise BadInput(f"it undoes what the editor settled. {clip(point.words, 200)}")


def _answered(pending: PendingFinding, applied: bool, reason: str) -> Answered:
    return Answered(
        round=pending.round,
        statements=pending.statements,
        text=pending.text,
        signal=pending.signal,
        applied=applied,
        reason=reason,
    )


async def _by_sentences(ask_briefly: AskBriefly, text: str, pending: Sequence[PendingFinding], number: int) -> Revision:
    """A trial-size model cannot edit. It adds a sentence for each finding."""
    passages = [Passage(source=DOCUMENT, first=1, lines=tuple(text[:EVIDENCE_CHARS].splitlines()))]
    changes, answers = list[Change](), []
    for place, each in enumerate(pending):
        sentence = await concession(each.wordings[0], passages, ask_briefly)
        fresh = sentence not in with_changes(text, changes)
        changes += [Change(start=len(text), end=len(text), new=f"\n{sentence}\n", answers=(place,))] * fresh
        answers.append(_answered(each, fresh, "" if fresh else f"The document says it already: {sentence}"))
    return Revision(round=number, changes=tuple(changes), answers=tuple(answers))
