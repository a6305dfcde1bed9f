"""Secrets that only their name gives away: DB_PASSWORD=..., "token": "...", in any common syntax.

The hard part is leaving code alone, since a reviewer needs to read `password = form["password"]` as it is.
"""

import re
from collections.abc import Iterator

from macprobe.evidence.secrets.hints import places, starting_at
from macprobe.evidence.secrets.values import Span, is_prose, looks_generated, stands_in

# The telling word must end the name: api_key_env, token_url and max_tokens hold no secret.
_ASSIGNMENT = re.compile(
    r"""
    (?P<word> (?i: pass(?:word|wd|phrase|code)? | pwd? | psk | secret | token | key | credentials? | auth )
              (?i: [_-]?(?:\d{1,2}|base|value|prod|production|staging|dev|test|live) )? )
    (?P<link>
        \\?["']?\]?[ \t]*+ (?: :[ \t]*+[\w&.\[\] |]{1,30}?[ ]=(?=[ ]\w?["']) | ===? | != | := | => | \?= | [:=] )
      | ["'],(?=[ ]?["'][^"'\n]{1,200}["']\))
      | >(?=[^<\s]{1,200}</)
      | ["']?\r?\n[+-]?[ \t]++value:
    ) (?P<space>[ \t]*+)
    (?: [bru@]?(?P<quote>\"\"\"|'''|\\"|["'`]) (?P<quoted> (?: (?!(?P=quote)) (?:\\.|[^\\\n]) )*+ ) (?P=quote)
      | (?P<bare> (?: [^\s"'`,;()\[\]{}<\\&] | &(?!\w{1,30}=|&) )++ ) )
    """,
    re.VERBOSE,
)
HINTS = ("pass", "pw", "psk", "secret", "token", "key", "credential", "auth")
_NAME_START = re.compile(r"[\w.-]*")
_SURELY_SECRET = re.compile(
    r"password|passwd|passphrase|passcode|secret|[a-z]_(?:pass|pwd?|psk)$|^(?:db|root|bind|admin|store|smtp)(?:pass|pwd?)$|^pwd$"
    r"|(?:api|access|private|signing|encryption|master|account|license)_?key"
    r"|(?:api|access|auth|refresh|bearer|bot|admin|github|slack|vault)_?token"
)
_TELLING_WORD = re.compile(r"pass|pwd|secret|token|key|cred|auth", re.IGNORECASE)
_NOT_A_SECRET_NAME = re.compile(
    r"(?:public|pub|primary|foreign|cache|sort|partition|idempotency|object|page|next|continuation|client|request)"
    r"_?(?:key|token)$"
)
_FLAG_OR_MESSAGE = re.compile(r"(?:^|_)(?:is|has|use|on|include|show|hide|invalid|missing|forgot|reset|change|enter)_")
_CONSTANT = re.compile(r"[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++")
_LOCATION = re.compile(r"(?:[~.]{0,2}/[a-z_.-]+(?:/|$)|https?://|arn:|urn:)")
_PATTERN = re.compile(r"\(\?[:=!]|a-z|0-9\]")
_EXPRESSION = re.compile(r"[*&!@:-]{0,2}[A-Za-z_$][\w$]*+(?:(?:[?!]?\.|::|->|\|)[A-Za-z_$][\w$]*+)*+[?!:.]?")
_OPERATOR = re.compile(r"\?[?.]\w|[=!]==.|\|\||^\w+\?[\w.]+:")
_TRANSLATED_LABEL = re.compile(r"\D*[^\x00-\u036f]")
_TYPE = re.compile(
    r"str|string|text|bytes|bytearray|int|integer|number|float|bool|boolean|any|unknown|object|dict|list|varchar"
    r"|required|optional|await|new|not|lambda|function|async|inherit|self|this|(?:base|[iuf])(?:8|16|32|64)",
    re.IGNORECASE,
)
_REST_OF_WORD = re.compile(r"""[^\s"'`\\]{0,200}""")
_LINE_END = re.compile(r"[ \t]*+(?:#|\r?$)", re.MULTILINE)
_ARGUMENT_END = re.compile(r"""[,)]+(?!\S)|[(\[]["')]""")
_NEXT_PIECE = re.compile(r"""[\s+.\\-]{1,80}+(["'])(?P<value>[^\s"'\\]{4,500}+)\1(?![ ]?[:=])""")
_LOOK_BACK = 80
_MARGINS = ("", "+", " ")  # What a diff puts before a line. A minus is read as part of the name.


def assigned_secrets(text: str) -> Iterator[Span]:
    for found in starting_at(_ASSIGNMENT, text, places(text, *HINTS)):
        before, name = name_at(found)
        if found["quote"]:
            if could_be_secret(name, found["quoted"]) and _is_quoted_secret(found, before, name):
                yield found.span("quoted")
                yield from further_pieces(found)
            continue
        start, end = found.start("bare"), _bare_end(found, before)
        if could_be_secret(name, text[start:end]) and _is_literal(found, before, name):
            yield start, end


def further_pieces(found: re.Match[str]) -> Iterator[Span]:
    """The rest of a secret that is written as several strings."""
    position = found.end()
    while (piece := _NEXT_PIECE.match(found.string, position)) and not stands_in(piece["value"]):
        yield piece.span("value")
        position = piece.end()


def name_at(found: re.Match[str]) -> tuple[str, str]:
    """What stands before the name on its line, and the whole name."""
    line = found.string[max(0, found.start() - _LOOK_BACK) : found.start()].rpartition("\n")[2]
    start = _NAME_START.match(line[::-1])
    cut = len(line) - (start.end() if start else 0)
    return line[:cut], line[cut:] + found["word"]


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[.-]", "_", name).lower().strip("_")


def could_be_secret(name: str, value: str) -> bool:
    snake = _snake(name)
    if len(value) < 3 or stands_in(value) or _CONSTANT.fullmatch(value) or _LOCATION.match(value):
        return False
    if _NOT_A_SECRET_NAME.search(snake) or _TYPE.fullmatch(value.rstrip("?,;")) or _PATTERN.search(value):
        return False
    if _SURELY_SECRET.search(snake) and not _FLAG_OR_MESSAGE.search(snake):
        return not _names_a_field(snake, value)
    # "key" and "token" name many harmless things, so here the value has to look the part.
    if snake.endswith("key") and not name.isupper():
        return looks_generated(value, 24) and value.isalnum()
    return looks_generated(value, 8)


def _names_a_field(name: str, value: str) -> bool:
    """PASSWORD_KEY = "password" and API_KEY = "x-api-key" say what a field is called."""
    letters, named = (re.sub(r"[\W_]", "", words.lower()) for words in (value, name))
    return bool(_TELLING_WORD.search(value)) and (letters.removeprefix("x") in named or _snake(value).endswith(name))


def _is_quoted_secret(found: re.Match[str], before: str, name: str) -> bool:
    value = found["quoted"]
    if found["link"].endswith(","):
        return name.isupper() and before[-2:-1] == "("  # getenv("DB_PASSWORD", "fallback")
    # In input("Password: ") + "x" the quote closes a string, and what follows it is code.
    if (value[0] in " ),+" and not looks_generated(value, 16)) or (
        found["quote"] == "`" and found["space"] and found["link"] == ":"
    ):
        return False
    if before.endswith(('?"', '? "')) or _TRANSLATED_LABEL.match(value):  # hidden ? "password" : "search"
        return False
    return not is_message(value)


def is_message(value: str) -> bool:
    is_sentence = value[:1].isupper() and (is_prose(value) or not value.istitle())
    return " " in value and (is_sentence or _TELLING_WORD.search(value) is not None)


def _is_literal(found: re.Match[str], before: str, name: str) -> bool:
    """Whether an unquoted value is the secret itself, as in shell and YAML, or code that yields it."""
    value, link, after = found["bare"], found["link"], found.string[found.end() : found.end() + 1]
    if link.endswith(("==", "!=")) or _TYPE.fullmatch(value):
        return False
    if link == ">" or link.endswith("value:") or (_is_setting(found, before, name) and not _ends_argument(found)):
        return True
    if (value[0] in "*&!|>=:" or after in ("(", "[", "<", "{", '"', "'")) and not looks_generated(value, 16):
        return False
    if _OPERATOR.search(value):
        return False
    if not _EXPRESSION.fullmatch(value):
        return len(value) >= 6 and not re.fullmatch(r"[\d.+-]{1,5}|[A-Za-z_/.+-]+", value)
    return _is_lone_word(found, before)


def _is_setting(found: re.Match[str], before: str, name: str) -> bool:
    """NAME=value, --name=value, and the pairs of a connection string."""
    if found["link"] != "=" or found["space"]:
        return False
    return name.isupper() or name.startswith("-") or before in _MARGINS or bool(re.search(r"=[^\s,(]+[; ]$", before))


def _ends_argument(found: re.Match[str]) -> bool:
    return _ARGUMENT_END.match(found.string, found.end()) is not None


def _is_lone_word(found: re.Match[str], before: str) -> bool:
    """A word such as hunter2 is spelt like a variable, so its surroundings decide."""
    value = found["bare"]
    if "." not in value and "_" not in value and looks_generated(value, 16):
        return True
    if not _LINE_END.match(found.string, found.end()) or not value.replace("_", "").isalnum():
        return False
    if "_" not in value and not value.isalpha():
        return True
    in_configuration = not before.strip(" \t+-") if found["link"] == ":" else before in _MARGINS
    return in_configuration and value.islower() and "_" not in value


def _bare_end(found: re.Match[str], before: str) -> int:
    """On a line of its own, the value runs on through brackets and commas."""
    rest = _REST_OF_WORD.match(found.string, found.end())
    alone = before.strip(" \t+-") in ("", "export", "ENV") and found["link"] != ">"
    return rest.end() if rest and alone and len(rest[0]) > 1 and "=" not in rest[0] else found.end()
