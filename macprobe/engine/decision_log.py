"""The workspace's decisions, as a numbered log with an index."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.text import counted
from macprobe.store.decision_log import INDEX, USUAL_FOLDERS, LogFolder
from macprobe.store.summary import Summary
from macprobe.views.decision_log import log_index, log_record
from macprobe.views.model import DiveView

if TYPE_CHECKING:
    from macprobe.engine.project import Project


class ExportedLog(NamedTuple):
    folder: Path
    written: list[str]
    edited: list[str]
    left_out: dict[str, str]
    """By dive, why."""
    clashes: list[list[str]]

    def lines(self, folder: str) -> list[str]:
        reasons = list(self.left_out.values())
        return [
            *([f"Wrote {Path(folder, file)}" for file in self.written] or [f"Nothing was written to {folder}."]),
            *(f"Kept {file}, which differs and was edited by hand. --force replaces it." for file in self.edited),
            *(f"{' and '.join(files)} clash. Renumber or remove one, and export again." for files in self.clashes),
            *(f"Left out {counted(reasons.count(why), 'dive')}: {why}." for why in dict.fromkeys(reasons)),
        ]


def export_log(project: "Project", to: Path | str | None = None, *, force: bool = False) -> ExportedLog:
    """New records are numbered in the order in which their dives were opened, which is the same in every clone."""
    usual = [project.path(name) for name in USUAL_FOLDERS]
    with project.workspace.locked():
        log = LogFolder(project.path(to) if to else next(filter(Path.is_dir, usual), usual[0]))
        states, left_out = _decisions(project, log)
        for state in states:
            log.give_number(state.id, state.title)
        for state in states:
            log.write(log.files[state.id], log_record(state, log.files), force=force)
        if log.files:
            log.write(INDEX, log_index(log.lines(), log.files), force=force)
        return ExportedLog(log.folder, log.written, log.edited, left_out, log.clashes())


def _decisions(project: "Project", log: LogFolder) -> tuple[list[DiveState], dict[str, str]]:
    """One that has a number stays in the log, though its decision has been opened again."""
    states, left_out = [], {}
    for summary in project.summaries():
        if why := _unfit(summary):
            left_out[summary["dive"]] = why
        elif (state := project.listed(summary).state).id in log.files or DiveView(state).outlook.decided:
            states.append(state)
        else:
            left_out[state.id] = "undecided"
    return sorted(states, key=lambda state: (state.opened, state.id)), left_out


def _unfit(dive: Summary) -> str | None:
    reasons = {"damaged": not dive["stage"], "not kept": not dive["kept"], "no plan": not dive.get("planned")}
    return next((why for why, applies in reasons.items() if applies), None)
