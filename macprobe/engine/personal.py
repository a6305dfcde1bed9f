"""What is the operator's own, whichever workspace they are in."""

import traceback

from macprobe.records.text import plain
from macprobe.store import places, trust
from macprobe.store.files import write_whole
from macprobe.store.settings import user_file, user_settings

__all__ = ["chosen_theme", "crash_report", "grant", "remember_theme", "user_file", "user_settings"]


def grant(refusal: trust.Untrusted) -> None:
    """Allow just what the refusal listed, though the file may have changed since."""
    trust.grant(refusal.file, refusal.permissions)


def chosen_theme() -> str:
    path = places.state_home() / "theme"
    return "light" if path.exists() and path.read_bytes() == b"light" else "dark"


def remember_theme(name: str) -> None:
    write_whole(places.state_home() / "theme", name)


def crash_report(error: BaseException) -> str:
    """The traceback, with no local variable and no secret."""
    from macprobe.evidence.secrets import redact

    return redact(plain("".join(traceback.format_exception(error))))
