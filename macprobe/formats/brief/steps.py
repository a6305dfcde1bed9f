"""Steps in plain words, such as: click the "Save" button, then wait for "Saved"."""

import re

from macprobe.formats.brief.lines import BriefLine
from macprobe.records.walk import PLACES, SiteStep

FORMS = (
    'click "Upgrade"; click the "Save" button; fill "Email" with "a@b.c"; fill "Password" with $VARIABLE; '
    'select "Monthly" in "Plan"; check, uncheck or hover "Terms"; press Escape; scroll to "Pricing"; '
    'scroll to the bottom; wait for "Thanks"'
)
_THEN = r"(?:(?:and\s+)?then\s+|and\s+)?"
OPENING = re.compile(rf"{_THEN}(?:click|fill|select|check|uncheck|hover|press|scroll|wait)\s", re.I)

_ROLES = {name: name for name in ("button", "link", "tab", "checkbox", "radio", "switch", "option", "heading", "row")}
_ROLES |= {name: name for name in ("cell", "dialog", "menuitem", "textbox", "searchbox", "combobox", "img")}
_ROLES |= {"radiobutton": "radio", "image": "img", "field": ""}
_KEY_NAMES = "Escape Enter Tab Space Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight"
_KEYS = {name.lower(): name for name in (*_KEY_NAMES.split(), *(f"F{number}" for number in range(1, 13)))}
_KEYS |= {"esc": "Escape", "return": "Enter"} | {way: f"Arrow{way.title()}" for way in ("up", "down", "left", "right")}
_MODIFIERS = {name.lower(): name for name in ("Control", "Shift", "Alt", "Meta")} | {"ctrl": "Control", "cmd": "Meta"}

_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|[“„”][^“”]*+[“”]|['‘](?:[^'‘’]|(?<=\w)['’](?=\w))*+['’]|`[^`]*+`)"""
_ROLE = r"radio\s+button|menu\s+item|(?:text|search|combo|check)\s+box|" + "|".join(_ROLES)
_TARGET = rf"(?:the\s+)?(?:(?P<which>{'|'.join(PLACES)})\s+)?(?P<target>{_QUOTED})(?:\s+(?P<role>{_ROLE}))?"
_END = rf"(?:\s*[,;.]?\s*$|(?:\s*[,;.]\s*|\s+(?=(?:and|then)\s)){_THEN})"
_GRAMMAR = [
    re.compile(form + _END, re.I)
    for form in (
        rf"(?P<action>click|hover|check|uncheck)\s+(?:on\s+|over\s+)?{_TARGET}",
        rf"(?P<action>fill)\s+(?:in\s+)?{_TARGET}\s+with\s+(?P<value>{_QUOTED})",
        rf"(?P<action>fill)\s+(?:in\s+)?{_TARGET}\s+with\s+\$(?P<brace>{{)?(?P<variable>[a-z_]\w*)(?(brace)}})",
        rf"(?P<action>select)\s+(?P<value>{_QUOTED})\s+(?:in|from)\s+{_TARGET}",
        rf"(?P<action>press)\s+(?:the\s+)?(?P<key>{_QUOTED}|[\w+]+|[/?])(?:\s+key)?",
        rf"(?P<action>scroll)\s+(?:down\s+|up\s+)?to\s+(?:{_TARGET}|(?:the\s+)?(?P<edge>top|bottom))",
        rf"(?P<action>wait)\s+for\s+{_TARGET}",
    )
]


def steps_in(line: BriefLine, text: str) -> list[SiteStep]:
    """Every word must belong to a step. No message repeats the line, which may hold a password."""
    steps: list[SiteStep] = []
    place = found.end() if (found := re.match(_THEN, text, re.I)) else 0
    while place < len(text):
        if not (found := next(filter(None, (form.match(text, place) for form in _GRAMMAR)), None)):
            which = f"what follows step {len(steps)} on this line" if steps else "this"
            raise line.error(f"{which} is not a step. These forms work: {FORMS}.")
        steps.append(_step(line, found.groupdict("")))
        place = found.end()
    return steps


def _step(line: BriefLine, said: dict[str, str]) -> SiteStep:
    target, value = _unquoted(said.get("target", "")), said.get("value", "")
    if said.get("target") and not target.strip():
        raise line.error("this step names nothing. Put a label, or some of the page's text, between the quotes.")
    if re.fullmatch(r".\$\{?[A-Za-z_]\w*\}?.", value):
        raise line.error(r'is this an environment variable? Write $NAME with no quotes if so, and "\$NAME" if not.')
    key = _key(line, _unquoted(said["key"])) if "key" in said else ""
    return SiteStep.model_validate(
        {
            "action": said["action"].lower(),
            "target": target,
            "role": _ROLES.get("".join(said.get("role", "").lower().split()), ""),
            "which": said.get("which", "").lower(),
            "value": key or said.get("edge", "").lower() or _unquoted(value),
            "variable": said.get("variable", ""),
        }
    )


def _unquoted(text: str) -> str:
    return re.sub(r'\\([\\"$])', r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text


def _key(line: BriefLine, written: str) -> str:
    """As Playwright names it. Control+K means the key, and not the capital, which Shift would make."""
    *held, last = re.split(r"\+(?=.)", written)
    character = last.lower() if held else last
    is_character = len(last) == 1 and "!" <= last <= "~"
    names = [*(_MODIFIERS.get(name.lower()) for name in held), character if is_character else _KEYS.get(last.lower())]
    if not all(names):
        raise line.error(
            f"this is not a key. Press one character, a chord such as Control+K, or one of: {_KEY_NAMES}. "
            'For a button, write click "Save".'
        )
    return "+".join(filter(None, names))
