"""The document itself, and deciding on its changes."""

import subprocess
import tempfile
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.evidence.secrets import redact
from macprobe.records.hardening import Decided, Hardening, Limited, TaskAnswered, with_changes
from macprobe.records.pending import standing_tasks
from macprobe.store.dive import DiveFolder


def hardening_of(dive: DiveFolder) -> Hardening:
    if not dive.state.hardening:
        raise BadInput(f"{dive.state.id} is not the hardening of a document.")
    return dive.state.hardening


def limit_rounds(dive: DiveFolder, rounds: int) -> None:
    if rounds <= (done := len(hardening_of(dive).closed)):
        raise BadInput(f"Round {done} is done already, so the limit must be higher than that.")
    dive.record(Limited(rounds=rounds))


def decide(dive: DiveFolder, number: int, change: int, *, accepted: bool) -> str:
    """Changes are counted from 1. One from an earlier round is merged with what came after it."""
    with dive.claimed("the hardening"):
        hardening = hardening_of(dive)
        version, place = hardening.change(number, change - 1)
        rejected = version.rejected - {place} if accepted else version.rejected | {place}
        wanted = with_changes(version.before, version.revision.changes, rejected)
        merged = None if hardening.text == version.text else _merged(hardening.text, version.text, wanted)
        dive.record(Decided(round=number, change=change - 1, accepted=accepted, text=merged))
    return f"{'accept' if accepted else 'reject'} change {number}.{change}"


def answer_task(dive: DiveFolder, task: str, words: str | None) -> str:
    """With None, the task is dropped."""
    with dive.claimed("the hardening"):
        if task not in (standing := [each.id for each in standing_tasks(dive.state)]):
            raise BadInput(f'No task "{task}" waits for you. These do: {", ".join(standing) or "none"}.')
        if words is not None and not words.strip():
            raise BadInput("The answer is empty. Say what the author needs, or drop the task.")
        dive.record(TaskAnswered(task=task, words=redact((words or "").strip())))
    return f"{'answer' if words else 'drop'} task {task}"


def _merged(current: str, base: str, wanted: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {"current": current, "base": base, "wanted": wanted}.items():
            Path(folder, name).write_bytes(text.encode())
        command = ["git", "merge-file", "--stdout", "current", "base", "wanted"]
        merge = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if merge.returncode:
        raise BadInput("A later change builds on this one. Reject that one first.")
    return merge.stdout.decode()
