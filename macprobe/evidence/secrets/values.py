"""Telling a value that could be a secret from one that only stands for it."""

import re

Span = tuple[int, int]

_STAND_IN = re.compile(
    r"""
      \$\{ | ^[\w-]{0,8}\$\([a-z_]+(?:\s|\)$) | \{\{ | \#\{ | %\(\w+\)s
    | \{[\w.\[\]]*[}(:!] | \[redacted[\]-] | \.\.\. | \*\*\* | xxxx
    | ^(?: \W* | \$[a-z_]+ | (?-i:\$[A-Z_][A-Z\d_]*) | %\w+%? | (?:%[sdr]\W{0,3})+ | <.*> | \[.*\]
         | your[-_ ].* | os\.environ/.* | none | null | nil | true | false | yes | no | undefined )$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LETTER_BESIDE_DIGIT = re.compile(r"[A-Za-z]\d|\d[A-Za-z]")
_SYLLABLE = re.compile(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|\d++")
_SPEAKABLE = re.compile(r"(?:[^aeiouy\d]{0,3}+[aeiouy]{1,2}+)++[^aeiouy\d]{0,3}+", re.IGNORECASE)
_TECHNICAL = re.compile(
    r"""
      :// | ^[~.]{0,2}/[a-z_.-]+(?:/|$) | ^[\w.@/:-]+\.[a-z]{2,6}(?::\d+)?$ | ^0[xX][\da-fA-F_]{1,16}[uUlL]*$
    | ^[\d\W_TZ]+$ | ^v?\d+\.\d | -> | \(\?|\[\^|a-z|0-9 | (?i:abcdef|01234567) | %[\d.]*[sdx]\b | ^--?[a-z]
    | ^\w*(?:\[\w*\]){2}
    | (?i: (?:^|[\W_]) (?:hmac|with)?
           (?: sha(?:ke)? | md | aes | rsa | [her]s(?=256|384|512) | utf | base | u?int | float | iso | rfc | pkcs
             | pbkdf | x(?=509|25519) | ed | secp | ecdsa | curve | chacha | argon | oauth | tlsv? | win | latin | cp )
           [-_]?\d+ (?:$|[\W_]|[a-z]{2}) )
    """,
    re.VERBOSE,
)
_PLAIN_NAME = re.compile(r"[a-z_./-]++|[A-Z_]++")
_TYPED = re.compile(r"(?=.*[A-Za-z]{2})(?=.*\d|(?:.+[!@#$%^&]){2})(?=.+[!@#$%^&*])(?![!$*&])[\w!@#$%^&*+?~.-]+")
_WORD_AND_NUMBER = re.compile(r"[A-Za-z][A-Za-z-]{3,}\d{2,}|[A-Za-z]+(?:\d[A-Za-z]+){2,}\d*")
_SMALL_WORDS = re.compile(
    r"\b(?:the|an?|to|for|of|if|else|or|and|not|is|are|be|in|on|as|by|with|from|your?|this|that|must|used?|new|await|yield"
    r"|optional|required|str|string|bytes|none|invalid|please|enter)\b",
    re.IGNORECASE,
)


def stands_in(value: str) -> bool:
    """A variable, a template's slot or a mask."""
    return _STAND_IN.search(value) is not None


def looks_generated(value: str, length: int) -> bool:
    """Long, unbroken, and mixing digits with letters more often than names such as sha256_digest do."""
    return len(value) >= length and " " not in value and len(_LETTER_BESIDE_DIGIT.findall(value[:200])) >= 2


def is_random(value: str) -> bool:
    """Unlike a name, noise has few separators, changes case often, and little of it can be spoken."""
    sample = value[-64:]
    if len(value) < 10 or _PLAIN_NAME.fullmatch(value) or sum(map(sample.count, "_-.:/ ,")) * 7 > len(sample):
        return False
    if stands_in(value) or is_technical(value):
        return False
    syllables = _SYLLABLE.findall(sample)
    in_words = sum(len(it) for it in syllables if len(it) > 3 and _SPEAKABLE.fullmatch(it)) / len(sample)
    if looks_generated(value, 10):
        return in_words < 0.45 or len(_LETTER_BESIDE_DIGIT.findall(sample)) >= 4
    return len(syllables) * 3.6 > len(sample) > 11 and in_words < 0.4 and "_" not in sample and "." not in sample


def looks_like_password(value: str, *, quoted: bool = True) -> bool:
    """Random, or as people make them up: Winter2024! and, where it cannot be a variable, Winter2024."""
    if len(value) < 8 or " " in value:
        return False
    made_up = len(value) <= 64 and (_TYPED.fullmatch(value) or (quoted and _WORD_AND_NUMBER.fullmatch(value)))
    return bool(made_up and not stands_in(value) and not is_technical(value)) or is_random(value)


def is_technical(value: str) -> bool:
    """An address, a path, a number, a pattern, a run of subscripts, or the name of an algorithm."""
    return _TECHNICAL.search(value[:200]) is not None


def is_prose(value: str) -> bool:
    """It has the small words that a sentence or an expression needs and a passphrase does not."""
    return _SMALL_WORDS.search(value) is not None
