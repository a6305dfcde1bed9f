"""A screen's bindings, and the keys that its hints name, as the user has mapped them."""

import re

from textual._context import active_app
from textual.binding import Binding, BindingType
from textual.keys import format_key

from macprobe.tui.keys.table import GROUPS, Key, Shown

KEYS = {f"{name}.{key.name}": key for name, group in GROUPS.items() for key in group.keys}
KEY_ID = re.compile(r"\{(\w+\.\w+)\}")
_SPELLED_OUT = ("enter", "backspace")


def bindings(group: str) -> list[BindingType]:
    return [_binding(f"{group}.{key.name}", key) for key in GROUPS[group].keys]


def rebound(key_id: str, action: str) -> Binding:
    """The same keys, for a widget or a screen that does the job in its own way."""
    return Binding(KEYS[key_id].keys, action, show=False, id=key_id)


def keyed(hint: str) -> str:
    """Turns "or {map.staff} to staff it" into "or s to staff it". Two arrows need no slash between them."""
    return re.sub("(?<=[↑←])/(?=[↓→])", "", KEY_ID.sub(lambda found: _first_key(found[1]), hint))


def key_name(key: str) -> str:
    return key if key in _SPELLED_OUT else format_key(key)


def _first_key(key_id: str) -> str:
    return key_name(active_app.get()._keymap.get(key_id, KEYS[key_id].keys).split(",")[0])


def _binding(key_id: str, key: Key) -> Binding:
    tooltip, shown = key.does if key.label else "", isinstance(key, Shown)
    return Binding(key.keys, key.action, key.label, shown, priority=key.priority, tooltip=tooltip, id=key_id)
