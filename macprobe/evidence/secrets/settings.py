"""Secrets in the spellings of configuration: a variable's default, XML, a directive, and a phrase without quotes."""

import re
from collections.abc import Iterator

from macprobe.evidence.secrets.assignments import HINTS, could_be_secret, is_message, name_at
from macprobe.evidence.secrets.hints import places, starting_at
from macprobe.evidence.secrets.values import Span, is_prose, is_technical

_WORD = r"(?P<word> (?i: pass(?:word|wd|phrase)? | pwd? | secret | token | key | credentials? ) )"
_XML_TEXT = r"\s{0,80}+ (?:<!\[CDATA\[)? (?P<value>(?:(?!\]\]>)[^<\r\n]){1,500}+) (?:\]\]>)? [\s+-]{0,80}+ </"
_FORMS = (
    r"(?<=[A-Z_a-z]) :[-=]? (?![?+\s]) (?P<value>[^{}\n]{1,500}+) \} (?P<default>)",  # ${DB_PASSWORD:-x}
    r"""[ ]?[:=][ ]?["']? \$\{ [\w.]{1,80}+ :[-=]? (?![?+]) (?P<value>[^{}\n]{1,500}+) \}""",  # password: ${DB:x}
    rf"""(?: ["'] [^<>\n]{{0,120}}+ | [ ]\w++=["'][^<>\n]{{0,120}}+ )? (?<!/)> (?P<element>) {_XML_TEXT}""",
    rf"""(?: </[\w-]++> | ["']> ) [\s+-]{{0,80}}+ <(?:string|[\w-]{{0,10}}value)> {_XML_TEXT}""",  # a plist
    r"""[ \t]++ (?:<-[ ])? @?(?P<quote>["']) (?P<value>[^"'\n]{1,500}+) (?P=quote) (?P<directive>) (?=[ ;)]*+\r?$)""",
    r"""[ \t]++ (?P<value>[^\s"'`=:(){}<>;,]{6,500}+) (?P<directive>) (?P<bare>) (?=;?[ \t]*+\r?$)""",
    r"""(?::[ ]|[ ]?=[ ]?) (?P<value>[A-Za-z0-9][\w!-]*+(?:[ ][A-Za-z0-9][\w!-]*+){1,23}+) (?P<phrase>)
        (?=[ \t]*+(?:\r?$|\#))""",
)
_SETTINGS = [re.compile(_WORD + form, re.VERBOSE | re.MULTILINE) for form in _FORMS]
_ANY = re.compile(_WORD + r"""(?=[ \t:="'<>])""", re.VERBOSE)
_COMMAND = re.compile(r"[ \t+-]*+(?:\(|#define |[\w-]++ |(?:[\w./-]++ ){1,4}(?:set|config|add|--global) )?")


def setting_secrets(text: str) -> Iterator[Span]:
    named = [word.start() for word in starting_at(_ANY, text, places(text, *HINTS))]
    for pattern in _SETTINGS:
        for found in starting_at(pattern, text, named):
            before, name = name_at(found)
            value = found["value"].rstrip()
            if could_be_secret(name, value) and not is_message(value) and _fits(found, before, name):
                yield found.start("value"), found.start("value") + len(value)


def _fits(found: re.Match[str], before: str, name: str) -> bool:
    form, value = found.groupdict(), found["value"]
    if "default" in form:
        return before.endswith("${")
    if "element" in form:
        return before.endswith(("<", ":", 'name="', 'key="', "name='", "key='"))
    if "phrase" in form:
        return before.strip(" \t+-") in ("", "export") and not is_prose(value)
    if "directive" not in form:
        return True
    if not _COMMAND.fullmatch(before):
        return False
    is_plain_word = re.fullmatch(r"[A-Z]?[a-z]+", name) is not None
    if "bare" not in form:
        return not (is_plain_word and before.strip(" \t+-"))
    # A sentence can end in "password field", and a declaration in "apiKey Secret".
    is_set = before.endswith(("set ", "config ")) and not is_plain_word
    return is_set or (
        bool(re.search(r"[A-Za-z]-?\d|\d[A-Za-z]", value)) and "." not in value and not is_technical(value)
    )
