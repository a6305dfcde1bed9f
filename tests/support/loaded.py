"""What a process of macprobe loads once, and each test would load again."""

from functools import cache
from types import SimpleNamespace

from macprobe.sandbox import locating
from macprobe.seats import encoder

_OWN_HOME = ("XDG_CONFIG_HOME", "XDG_STATE_HOME")
_ask, _answers = locating._said, {}
_load = encoder._Model


def share_what_is_slow_to_load(monkeypatch):
    """A test with its own cache folder, PATH or program still loads and asks for itself."""
    monkeypatch.setattr(encoder, "_Model", _model_in)
    monkeypatch.setattr(locating, "_said", _said_in_any_home)


@cache
def _model_in(folder):
    """It outlives the test that closes it."""
    return SimpleNamespace(vector=_load(folder).vector, stop=lambda: None)


def _said_in_any_home(command, env):
    question = command, tuple(variable for variable in env if variable[0] not in _OWN_HOME)
    if question not in _answers:
        _answers[question] = _ask(command, env)
    return _answers[question]
