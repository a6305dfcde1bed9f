"""The [keys] table of the user's own settings, checked and made into Textual's keymap."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import combinations

from textual.binding import Binding
from textual.keys import Keys, _character_to_key, key_to_character
from textual.widgets import Input, TextArea

from macprobe.engine.personal import user_file, user_settings
from macprobe.errors import BadInput
from macprobe.records.text import clip, plain
from macprobe.tui.keys import KEYS, key_name
from macprobe.tui.keys.table import GROUPS

Keymap = Mapping[str, list[str]]

_MODIFIERS = {"alt", "ctrl", "shift", "super"}
_NAMED = {key.value for key in Keys if re.fullmatch(r"[a-z]+|f\d+", key.value)} - {"return"}
_ALSO_CALLED = {"esc": "escape", "return": "enter", "del": "delete", "pgup": "pageup", "pgdn": "pagedown"}
_SENT_AS = {"ctrl+h": "backspace", "ctrl+i": "tab", "ctrl+m": "enter", "ctrl+left_square_bracket": "escape"}
_ALWAYS_QUITS = "ctrl+q"


def user_keymap() -> dict[str, str]:
    try:
        written = user_settings().keys
    except BadInput:  # Home says what is wrong with the file
        return {}
    try:
        keymap = {_known(key_id): _keys(key_id, keys) for key_id, keys in written.items()}
        if keymap and (clashes := list(dict.fromkeys(_clashes(keymap)))):
            raise BadInput(" ".join(clashes[:5]))
    except BadInput as error:
        raise BadInput(f"{user_file()}: [keys]: {error}") from None
    return {key_id: ",".join(keys) for key_id, keys in keymap.items()}


def _known(key_id: str) -> str:
    if key_id in KEYS:
        return key_id
    likely = get_close_matches(key_id, KEYS, 1) or [each for each in KEYS if each.endswith(f".{key_id}")]
    advice = f"Did you mean {' or '.join(likely)}?" if likely else "docs/reference.md lists them."
    raise BadInput(f'no key has the id "{clip(plain(key_id), 40)}". {advice}')


def _keys(key_id: str, written: str | list[str]) -> list[str]:
    listed = re.split(r"(?<=[^+,]),(?=.)", written) if isinstance(written, str) else written
    if not listed:
        raise BadInput(f"{key_id} needs a key.")
    return list(dict.fromkeys(_key(key_id, each.strip() or each) for each in listed))


def _key(key_id: str, written: str) -> str:
    """The name under which Textual hears it."""
    *held, last = re.split(r"(?<=\w)\+", written)
    modifiers, name = {each.lower() for each in held}, _ALSO_CALLED.get(last.lower(), last.lower())
    if len(last) == 1 and last.isprintable():
        name = _character_to_key(name if modifiers else last)
        if modifiers == {"shift"}:
            modifiers, name = set(), last.upper() if last.isalpha() else ""
    elif name not in _NAMED and not (_is_typed(name) and _character_to_key(key_to_character(name) or "") == name):
        name = ""
    if not name or modifiers - _MODIFIERS:
        shown = clip(plain(written), 20)
        raise BadInput(f'{key_id}: "{shown}" is not a key. Write one as "r", "R", "+", "ctrl+r", "enter" or "f2".')
    key = "+".join([*sorted(modifiers), name])
    if key in _SENT_AS:
        raise BadInput(f"{key_id}: a terminal sends {written} as {_SENT_AS[key]}. Choose another key.")
    if key == _ALWAYS_QUITS:
        raise BadInput(f"{key_id}: {key} always quits. Choose another key.")
    return key


def _is_typed(key: str) -> bool:
    return (key_to_character(key) or "\0").isprintable()


def _usual(key_id: str) -> set[str]:
    return {binding.key for binding in Binding.make_bindings([(KEYS[key_id].keys, "")])}


def _clashes(keymap: Keymap) -> Iterator[str]:
    for name, group in GROUPS.items():
        live = [f"{each}.{key.name}" for each in (name, *group.beside) for key in GROUPS[each].keys]
        live = list(dict.fromkeys([*live, "app.palette"]))  # it is heard in dialogs too
        keys = {key_id: set(keymap.get(key_id) or _usual(key_id)) for key_id in live}
        for one, other in combinations(sorted(live), 2):
            for key in sorted(keys[one] & keys[other]):
                yield f'{one} and {other} would both be "{key_name(key)}". Give one of them another key.'
        for key_id in live if group.has_field else ():
            if KEYS[key_id].priority or not key_id.startswith("app."):  # Quit and Help give way to a field
                yield from _taken_by_field(key_id, keys[key_id] - _usual(key_id))


def _taken_by_field(key_id: str, keys: set[str]) -> Iterator[str]:
    editing = {binding.key for binding in Binding.make_bindings([*Input.BINDINGS, *TextArea.BINDINGS])}
    for key in sorted(keys):
        if _is_typed(key) or key in editing:
            yield f'{key_id} is used beside a text field, which needs "{key_name(key)}". Choose another key.'
