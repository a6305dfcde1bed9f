"""Secrets given on a command line, as the word after an option."""

import re
from collections.abc import Iterator

from macprobe.evidence.secrets.assignments import could_be_secret
from macprobe.evidence.secrets.hints import on_lines_of, places
from macprobe.evidence.secrets.values import Span, stands_in

_VALUE = r"""(?: (?P<quote>["']) (?P<quoted>[^"'\n]{1,500}+) (?P=quote) | (?P<bare>[^\s"'`;|&<>()\\]{1,500}+) )"""
_LONG_OPTION = re.compile(
    rf"""
    -(?<![\w-]-) (?:-|(?=(?:store|key|srcstore|deststore)pass|Password))
    (?P<name> (?!no-|ask-|prompt-) [\w-]{{0,40}}? (?:[Pp]ass(?:word|wd|phrase)?|pwd|secret|token|key) )
    (?: [ \t]++ (?:\\\r?\n[+-]?[ \t]++)? | (?P<listed>["'],\s{{0,40}}+)(?=["']) ) (?!-) {_VALUE}
    """,
    re.VERBOSE,
)
# A single letter means a password only to certain programs.
_SHORT_OPTION = re.compile(
    rf"""
    \b(?: (?:mysql(?:dump|admin)?|mariadb|7z[azr]?|(?:un)?rar) [ ] (?:[^\n|;&]{{0,200}}?[ ])? -p
        | (?:sshpass|(?:docker|podman|az)[ ]login|mongo(?:sh|dump|restore)?) [ ] (?:[^\n|;&]{{0,200}}?[ ])?? -p[ ]
        | redis-cli [ ] (?:[^\n|;&]{{0,200}}?[ ])? -a[ ]
        | (?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool) [ ] (?:[^\n|;&]{{0,200}}?[ ])? -P[ ]
        | ldap(?:search|add|modify|delete|whoami) [ ] (?:[^\n|;&]{{0,200}}?[ ])? -w[ ]
        | pass(?:in|out)?[ ]pass: | ConvertTo-SecureString[ ](?:-String[ ])?
        | htpasswd[ ]-\w*b\w*[ ]\S++[ ]\S++[ ] | rabbitmqctl[ ](?:add_user|change_password)[ ]\S++[ ]
        | net[ ]use[ ] (?:[^\n|;&]{{0,200}}?[ ])? /user:\S++[ ](?!/) | net[ ]user[ ]\S++[ ](?=\S++[ ]/add)
        | (?:smb|rpc)client [ ] (?:[^\n|;&]{{0,200}}?[ ])? -U[ ]?["']?[\w./\\-]++%
    ) (?!-) {_VALUE}
    """,
    re.VERBOSE,
)
_SHORT_OPTION_HINTS = (
    " -p",
    " -a ",
    " -w ",
    " pass:",
    "-securestring",
    "htpasswd",
    "rabbitmqctl",
    "net use",
    "client ",
)
_USER_AND_PASSWORD = re.compile(r""" (?:-u|--user|--proxy-user)[ =]["']?[A-Za-z][\w.@-]{0,80}+:([^\s"'`;|&]{3,200}+)""")
_PIPED = re.compile(
    r"""\becho[ ](?:-n[ ])?["']?(?:\w++:)?([^\s"'|]{3,200}+)["']?"""
    r"""[ ]?\|[^|\n]{0,120}?(?:chpasswd|password-stdin|sudo[ ]-S|passwd)"""
)
_DECLARATION = re.compile(r"(?:option|argument|flag|opt)\w*\(\s*(?:\S+,\s*)?[\"']$", re.IGNORECASE)
_PROSE = re.compile(
    r"[A-Z_-]+|[A-Z][a-z]+|[\[{=].*|.*[,.:]|.{0,3}|options?|flags?|arguments?|parameters?|switch|value|instead"
    r"|with|without|when|will|must|should|from|that|which|takes|sets|only|also|requires?|cannot|specifies|overrides"
)


def command_secrets(text: str) -> Iterator[Span]:
    for found in _LONG_OPTION.finditer(text):
        part = "quoted" if found["quote"] else "bare"
        if could_be_secret(found["name"], found[part]) and not _only_mentions(found):
            yield found.span(part)
    for found in on_lines_of(_SHORT_OPTION, text, places(text, *_SHORT_OPTION_HINTS)):
        part = "quoted" if found["quote"] else "bare"
        if could_be_secret("password", found[part]):
            yield found.span(part)
    for found in on_lines_of(_PIPED, text, places(text, "echo ")):
        if not stands_in(found[1]):
            yield found.span(1)
    for found in _USER_AND_PASSWORD.finditer(text):
        if "curl " in text[max(0, found.start() - 300) : found.start() + 1] and not stands_in(found[1]):
            yield found.span(1)


def _only_mentions(found: re.Match[str]) -> bool:
    """Help, prose and the code that declares an option all put a word after it."""
    if found["listed"]:
        return _DECLARATION.search(found.string[max(0, found.start() - 80) : found.start()]) is not None
    if found["quote"]:
        return found["quoted"][0] in " ),+"  # The quote closed a string: "--password " + value + " "
    return _PROSE.fullmatch(found["bare"]) is not None
