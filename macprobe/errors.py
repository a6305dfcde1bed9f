"""Failures that the operator can act on. Each has a cause and may have a remedy; the class sets the exit status."""

import shlex
from typing import NamedTuple

# Each begins with what parts it from the cause. The console has its own words for those that it has a key for.
COMMANDS = {
    "resume": " Go on with: macprobe resume {dive}",
    "write_plan": " Write it with: macprobe resume {dive} --until plan",
    "approve_steps": " Approve it with: macprobe plan approve {dive}",
    "raise_budget": " Raise it with: macprobe resume {dive} --budget DOLLARS",
    "raise_token_budget": " Raise it with: macprobe resume {dive} --token-budget TOKENS",
    "redraft": " Draft again with: macprobe resume {dive}",
    "retry_seats": "\nTry them again with: macprobe resume {dive}",
    "retry_reviewers": "\n`macprobe resume {dive}` tries again, and goes on without one that fails twice.",
    "mend_seats": "\nMend the settings, or go on without, with: macprobe resume {dive}",
    "file_again": " `macprobe resume` files it again.",
    "make_room": " Make room, then repeat the step, or go on with `macprobe resume`.",
    "advocate": " Try: macprobe advocate {dive}",
    "take_side": "\nAdd --side true or --side false. To take no side, park the row.",
    "build_item": " Build it with: macprobe build {dive} {file}",
    "force_patch": " To apply it anyway, add --force.",
    "add_check": " (see `macprobe plan edit --check`).",
    "trust": " If you agree, run: macprobe trust {file}",
    "trust_base": " That is the file as the review's base has it. If you agree, run: macprobe trust --at {file}",
    "send_logged_in": " If you agree, run: macprobe resume {dive} --send-logged-in",
    "log_in": " Save it again with `macprobe login`.",
    "renew_login": " Save it again with `macprobe login`, or name that address to review the form.",
    "log_in_elsewhere": " Run `macprobe login` on a machine with a screen, and copy the file over.",
    "set_up": " For real work: macprobe init",
    "choose_panel": " Set one up with: macprobe init\n"
    "To watch two trial-size models instead, unfit for real decisions, add: --seat granite --seat smollm",
    "start_brief": " Start one from it with: macprobe brief {file}",
    "raise_brief_budget": " Raise it in the settings, or give `macprobe brief` a --budget or --token-budget.",
    "follow_up": " Ask again, blind, with: macprobe follow-up {dive}",
    "ask_of_site": ' To put a site before the panel, run: macprobe quick "QUESTION" --not "..." {file}',
    "see_offers": " See: macprobe map carry {dive}",
    "see_dives": " See: macprobe list",
    "see_trash": " See: macprobe shelf restore",
    "reinstate": " Let it stand with: macprobe shelf reinstate {dive}",
    "keep": " Keep it with: macprobe keep {dive}",
    "see_lessons": " See: macprobe lessons BRIEF",
    "see_skills": " See: macprobe skills",
    "see_tenets": " See: macprobe overlay {dive}",
    "name_round": " Name a round, as {dive}/1, or see: macprobe document",
    "name_seats": " Name them with --seat.",
    "overwrite": " Choose another name, or add --force.",
    "export_files": " Export files with --to instead.",
    "install_gh": " Install it, or export files with --to.",
    "get_gh": " Install it, and log in with: gh auth login",
    "change_author": " Harden with a full-size --author, or compare two files.",
    "repeat": " Run the same command again; no recorded call is repeated.",
    "repeat_with_budget": " Run the same command again with a higher --budget or --token-budget; "
    "no recorded call is repeated.",
    "raise_mcp_budget": " Spending older than a day stops counting. To go on now, raise that setting, "
    "and run: macprobe trust {file}",
    "write_brief": " To use it, write a brief that names it, and run: macprobe dive BRIEF",
    "recalibrate": " Run it again with a higher --budget or --token-budget, or with fewer seats.",
}


class Remedy(NamedTuple):
    """What to do, which is a key of COMMANDS, and to what."""

    do: str
    dive: str = ""
    file: str = ""
    row: str = ""

    def __str__(self) -> str:
        return worded("", self).lstrip()


def worded(cause: str, remedy: Remedy | None) -> str:
    """With the remedy as a command."""
    return cause + COMMANDS[remedy.do].format(dive=remedy.dive, file=shlex.quote(remedy.file)) if remedy else cause


class MacprobeError(Exception):
    exit_status = 1

    def __init__(self, cause: str, remedy: Remedy | None = None) -> None:
        super().__init__(worded(cause, remedy))
        self.cause, self.remedy = cause, remedy


class BadInput(MacprobeError):
    exit_status = 2


class BadFile(BadInput):
    def __init__(self, file: object, problem: str, line: int | None = None) -> None:
        super().__init__(f"{file}, line {line}: {problem}" if line else f"{file}: {problem}")
        self.file, self.problem = str(file), problem


class NothingToReview(BadInput):
    def __init__(self, why: str) -> None:
        super().__init__(f"Nothing to review: {why}")


class SeatFailed(MacprobeError):
    """A seat gave no usable answer. The dive can be resumed."""

    exit_status = 3
    status: int | None = None
    """The provider's HTTP status, if it gave one."""


class BudgetReached(MacprobeError):
    exit_status = 4


class CheckFailed(MacprobeError):
    """The gate's conditions are not met, or a dive's files are not what was sealed."""

    exit_status = 5
