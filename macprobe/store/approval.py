"""The settings under which agents were last served. An agent can edit a settings file, but only to allow less."""

from pathlib import Path

from macprobe.records.base import digest
from macprobe.records.settings import Settings
from macprobe.store import places
from macprobe.store.files import write_whole
from macprobe.store.trust import Untrusted


def agents_state(root: Path) -> Path:
    """Outside the workspace, where neither a clone nor an edit reaches."""
    return places.state_home() / "agents" / digest(str(root))[:20]


def is_remembered(root: Path) -> bool:
    return _file(root).exists()


def forget(root: Path) -> None:
    """The operator has trusted the settings as they now stand."""
    _file(root).unlink(missing_ok=True)


def require_no_more(root: Path, settings: Settings, file: Path) -> None:
    """The first settings that name a seat are remembered. After that, only those that ask for nothing new."""
    if is_remembered(root):
        if more := beyond(settings, Settings.model_validate_json(_file(root).read_bytes())):
            raise Untrusted(file, more)
    elif not settings.seat:
        return
    text = settings.model_dump_json(exclude_unset=True)
    if not is_remembered(root) or _file(root).read_text(encoding="utf-8") != text:
        write_whole(_file(root), text)


def beyond(settings: Settings, before: Settings) -> list[str]:
    """What they would send, run or spend that was not allowed before."""
    spelled_out = settings.model_copy(update=vars(settings))  # A limit that was deleted is raised to its default.
    allowed = before.permissions(before)
    return [line for line in spelled_out.permissions(before) if line not in allowed]


def _file(root: Path) -> Path:
    return agents_state(root) / "settings.json"
