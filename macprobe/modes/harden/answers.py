"""The author's answers to the findings, and what code holds them to."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field

from macprobe.errors import BadInput
from macprobe.records.base import Text
from macprobe.records.hardening import Answered, Change
from macprobe.records.packet import Written
from macprobe.records.pending import PendingFinding
from macprobe.records.text import clip

Findings = Mapping[str, PendingFinding]


class Reply(Written):
    finding: Text
    action: Literal["applied", "declined", "task"]
    reason: Text = Field("", description="Required when declined.")
    needs: Text = Field("", description="For a task: what the editor must supply, check or decide, as an instruction.")
    same_as: Text = Field("", description="For a task that is listed already: its id, in place of `needs`.")
    undoes_a_settled_point: bool = Field(False, description="The only ground for declining one that must be applied.")


def check_answers(
    answers: Sequence[Reply], findings: Findings, changes: Sequence[Change], tasks: Sequence[str], *, may_plead: bool
) -> None:
    """`tasks` are the ids of those that the author was shown."""
    replies = {reply.finding: reply for reply in answers if reply.finding in findings}
    named = [{list(findings)[place] for place in change.answers} for change in changes]
    changed = set[str]().union(*named)
    applied, declined, left = (
        {key for key, reply in replies.items() if reply.action == action} for action in ("applied", "declined", "task")
    )
    excused = {key for key in declined if may_plead and replies[key].undoes_a_settled_point}
    excused -= {key for key in declined if findings[key].signal == "ruled"}
    recalled = {key for key, finding in findings.items() if finding.recalled}
    faults = {
        "have no answer": findings.keys() - replies.keys(),
        "have two different answers": {r.finding for r in answers if r.action != replies.get(r.finding, r).action},
        "must be applied": {key for key in declined - excused if findings[key].signal != "lone"},
        "are declined without a reason": {key for key in declined if not replies[key].reason.strip()},
        "are called applied, but no change names them": applied - changed,
        "are tasks, so say what each `needs`": {
            key for key in left if not (replies[key].needs.strip() or replies[key].same_as in tasks)
        },
        "are tasks, so no change may name them": (left & changed) - recalled,
        "are only recalled, so keep them out of the changes for other findings": {
            key for keys in named if keys - recalled for key in keys & recalled
        },
    }
    found = [f"{', '.join(sorted(keys))} {fault}" for fault, keys in faults.items() if keys]
    if recalled and not all(named):
        found.append("every change must name its findings")
    if found:
        raise BadInput("; ".join(found))


def answered(pending: PendingFinding, reply: Reply, tasks: Sequence[str] = ()) -> Answered:
    """What is only recalled is never applied, whatever the author says: the operator checks it first."""
    held_back, is_task = pending.recalled and reply.action == "applied", reply.action == "task"
    same_as = reply.same_as if is_task and reply.same_as in tasks else ""
    needs = reply.needs.strip() if is_task and not same_as else ""
    return Answered(
        round=pending.round,
        statements=pending.statements,
        text=pending.text,
        signal=pending.signal,
        applied=reply.action == "applied" and not held_back,
        reason="" if held_back else reply.reason,
        needs=f"Check what a reviewer only recalled: {clip(pending.wordings[0], 300)}" if held_back else needs,
        same_as=same_as,
        recalled=pending.recalled,
        follows=pending.follows,
    )
