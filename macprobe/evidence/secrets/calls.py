"""Secrets passed to a function, where only its name says what they are: login("ada", "x"), jwt.sign(claims, "x")."""

import re
from collections.abc import Iterator

from macprobe.evidence.secrets.assignments import could_be_secret, is_message
from macprobe.evidence.secrets.hints import places, starting_at
from macprobe.evidence.secrets.values import Span, is_technical, looks_like_password

# The functions whose secret has a known place, counted from 0. There even a plain word goes.
_PLACES = {
    r"(?:getconnection|mysqli?(?:_p?connect)?|(?<=new )pdo|sequelize|ldap_bind|ftp_login)": 2,
    r"(?:credentials?|basic_?auth\w{0,14}|digestauth|passwordauthentication(?:token)?|login|authenticate|simple_bind_s"
    r"|jwt\.(?:sign|verify|encode|decode)|createhmac|wifi\.(?:begin|softap)|x509certificate2)": 1,
    r"(?:(?<=[.\w])password|passphrase|hmac(?:256|384|512)|hmac\.new|fernet|cookieparser|hashpw|password_hash)": 0,
}
_SURE = {re.compile(name + r"\Z", re.IGNORECASE): place for name, place in _PLACES.items()}
_HINTS = ["auth", "login", "connect", "cred", "client", "sign", "verif", "crypt", "cipher", "hmac", "hash", "jwt"]
_HINTS += ["bind", "mysql", "pdo", "sequelize", "fernet", "cookie", "pass", "secret", "key", "token", "session"]
_HINTS += ["create_user", "createuser", "superuser", "add_user", "adduser", "wifi", "certificate"]
_CALL = re.compile(r"[\w.:]{1,40}+\(")
_ARGUMENT = re.compile(
    r"""
    [\s+-]{0,80}+
    (?: (?:\[\]byte\(|[bru@])? (?P<quote>["'`]) (?P<value>[^"'`\\\n]{1,300}+) (?P=quote) \)??
        (?:\.\w++\([^()\n]{0,40}+\))? (?=\s{0,80}+[,)])
      | (?: [^,()"'{}] | "[^"\n]{0,300}+" | '[^'\n]{0,300}+' | \([^()]{0,200}+\) | \{[^{}]{0,200}+\} ){1,120}+
    ) \s{0,80}+ (?P<more>,)?
    """,
    re.VERBOSE,
)
_MOST_ARGUMENTS = 6
_FIELD_NAME = re.compile(r"pass(?:word|wd)?|pwd|secret|user(?:name)?|utf-?8|ascii|sha\d*|md5|hex", re.IGNORECASE)


def call_secrets(text: str) -> Iterator[Span]:
    for call in starting_at(_CALL, text, places(text, *_HINTS)):
        name, position = text[max(0, call.start() - 20) : call.end() - 1], call.end()
        for place in range(_MOST_ARGUMENTS):
            if not (argument := _ARGUMENT.match(text, position)):
                break
            if argument["value"] and _is_secret(argument["value"], name, place):
                yield argument.span("value")
            if not argument["more"]:
                break
            position = argument.end()


def _is_secret(value: str, function: str, place: int) -> bool:
    if looks_like_password(value):
        return True
    if not any(place == known and name.search(function) for name, known in _SURE.items()):
        return False
    harmless = is_message(value) or is_technical(value) or _FIELD_NAME.fullmatch(value) or value.endswith((":", " "))
    return not harmless and could_be_secret("password", value)
