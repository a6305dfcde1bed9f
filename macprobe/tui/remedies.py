"""A remedy in the console's words: the key, if the screen in front has one for it, and else the command."""

from textual._context import active_app

from macprobe import errors
from macprobe.errors import MacprobeError, Remedy
from macprobe.records.journal import Advised, Note
from macprobe.tui.keys import keyed

_BUDGET = "budget", " Press {} to raise it."
_BY_KEY = {
    "raise_budget": _BUDGET,
    "raise_token_budget": _BUDGET,
    "resume": ("go_on", " Press {} to go on."),
    "redraft": ("redraft", " Press {} to draft again."),
    "retry_reviewers": ("go_on", "\nPress {} to try again, and to go on without one that fails twice."),
    "mend_seats": ("go_on", "\nMend the settings, or press {} to go on without."),
    "write_plan": ("plan", " Press {} to write it."),
}


def worded(cause: str, remedy: Remedy | None) -> str:
    if remedy and remedy.do in _BY_KEY:
        name, words = _BY_KEY[remedy.do]
        if key := _key_in_front(name):
            return cause + words.format(key)
    return errors.worded(cause, remedy)


def explained(error: Exception) -> str:
    return worded(error.cause, error.remedy) if isinstance(error, MacprobeError) else str(error)


def noted(note: Note) -> str:
    return worded(note.text, note.remedy) if isinstance(note, Advised) else note


def _key_in_front(name: str) -> str | None:
    screen = next(screen for screen in reversed(active_app.get().screen_stack) if not screen.is_modal)
    ids = (active.binding.id or "" for active in screen.active_bindings.values())
    return next((keyed(f"{{{key_id}}}") for key_id in ids if key_id.endswith(f".{name}")), None)
