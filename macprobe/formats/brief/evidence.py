"""The Evidence section: lines of "key: value", or a bare URL or path."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NoReturn
from urllib.parse import unquote, urlsplit

from macprobe.formats.brief.escapes import hide_comments
from macprobe.formats.brief.lines import BriefLine
from macprobe.formats.brief.lists import BULLET, PLACEHOLDER, without_bullet
from macprobe.formats.brief.withholding import HIDING, PATH
from macprobe.records.brief import MAX_DEPTH, MAX_PAGES, Evidence
from macprobe.records.text import clip

MAX_EVIDENCE_LINES = 500

_FIELDS = {
    "repo": "repo",
    "rev": "rev",
    "diff": "diff",
    "path": "paths",
    "url": "urls",
    "follow": "follow",
    "deployed": "deployed",
    "login": "login",
    "pages": "pages",
    "depth": "depth",
    "file": "files",
    "withhold": "withheld",
    "doctrine": "doctrine",
    "audits": "audits",
}
_SINGLE = ("repo", "rev", "diff", "deployed", "login", "pages", "depth", "audits")
_ON_DISK = ("repo", "path", "file", "login", "withhold", "doctrine")
KEPT_BACK = ("withhold", "doctrine")
_NUMBERS = {"pages": range(1, MAX_PAGES + 1), "depth": range(MAX_DEPTH + 1)}
_SYNONYMS = {
    "repository": "repo",
    "revision": "rev",
    "commit": "rev",
    "branch": "rev",
    "document": "file",
    "withheld": "withhold",
    "audit": "audits",
}
_DIFF = re.compile(r"(?![-.])(?:(?!\.\.)\S)+(?:\.{2,3}(?![-.])(?:(?!\.\.)\S)+)?")

_PAIR = re.compile(r"[*_`]{0,2}([^\W\d_][\w -]{1,30}?)[*_`]{0,2}\s*[:=](?!//)(?:[*_`]{1,2}(?=\s|$))?(.*)")
_WRAPPED = re.compile(
    r"""(?:\[[^\]]*\]\(<?(?P<link>(?:[^()<>\s]|\([^()]*\))++)>?(?:\s"[^"]*")?\)"""
    r"""|`([^`]+)`|"([^"]+)"|'([^']+)'|“([^”]+)”|‘([^’]+)’|<([^>]+)>)(?=$|[\s,;]|\.$)"""
)
_SEPARATOR = re.compile(r"(\s*(?:[,;]\s*(?:and\s+)?|and\s+)?)")
_URL = re.compile(r"[a-z][a-z0-9+.-]+://|www\.|(?:localhost|[\d.]+):\d", re.I)
_BARE_PATH = re.compile(r"(?:~/)?[\w./\\@][^\s|!~*]*")
_EXCEPTION = re.compile(
    r"(?:^|[\s(,])(?::?!|~~|(?:not|except|excluding|without|minus|apart from|other than)\s)"
    r"|[\s(,]withh[eo]ld(?:\)?$|:)",
    re.I,
)
UNTICKED = re.compile(r"[\W\d]*\[ ?\]\s")
_DOCUMENT = re.compile(r"\.(?:md|markdown|txt|rst|pdf|png|jpe?g|gif|webp)$", re.I)


def evidence_lines(evidence: Evidence) -> list[str]:
    """Steps are indented under the line that they belong to."""
    by_option = [walk.steps for walk in evidence.walks if walk.option in evidence.shown]
    shared = by_option[0] if len(by_option) > 1 and len(set(by_option)) == 1 else ()
    lines = []
    for key, field in _FIELDS.items():
        held = getattr(evidence, field)
        for value in held if isinstance(held, tuple) else [held]:
            lines += _lines_for(evidence, key, str(value), bool(shared)) if value not in (None, "") else []
    lines += ["steps:"] * bool(shared) + [f"  {step}" for step in shared] + ["dark: yes"] * evidence.dark
    return list(map(hide_comments, lines))


def _lines_for(evidence: Evidence, key: str, value: str, steps_are_shared: bool) -> list[str]:
    written, lines = _quoted(" ".join(part.strip() for part in value.split("\n"))), []
    for walk in (walk for walk in evidence.walks if (key, value) == ("url", walk.url)):
        tied = walk.option in evidence.shown
        lines.append(f"{walk.option if tied else key}: {written}")
        lines += [] if tied and steps_are_shared else [f"  {step}" for step in walk.steps]
    option = next((option for option, shown in evidence.shown.items() if (key, value) == ("file", shown)), None)
    return lines or [f"{option or key}: {written}".rstrip()]


def _quoted(value: str) -> str:
    if not (_WRAPPED.match(value) or _EXCEPTION.search(value) or re.search(r"[,;]|^\[", value)):
        return value
    return next((f"{left}{value}{right}" for left, right in ("``", '""', "''", "“”") if right not in value), value)


def is_labelled(line: BriefLine) -> bool:
    pair = _PAIR.match(entry(line))
    return bool(pair and _key(pair[1]) and line.kind != "heading")


def is_evidence(line: BriefLine) -> bool:
    return is_labelled(line) or bool(PATH.fullmatch(entry(line)))


def evidence_of(lines: list[BriefLine]) -> Evidence:
    found: dict[str, list[str]] = {key: [] for key in _FIELDS}
    for count, (line, key, value) in enumerate(entries_with_lines(lines), 1):
        if count > MAX_EVIDENCE_LINES:
            raise line.error(f"more than {MAX_EVIDENCE_LINES} pieces of evidence. Name their folders instead.")
        if key in _SINGLE and found[key]:
            raise line.error(f'"{key}" is given twice, and a brief can have only one.')
        found[key].append(_checked(line, key, value))
        if found["rev"] and any(".." in diff for diff in found["diff"]):
            raise line.error('"diff: A..B" already freezes B. Drop "rev", or write "diff: A".')
    return Evidence.model_validate(
        {_FIELDS[key]: held[0] if key in _SINGLE else tuple(dict.fromkeys(held)) for key, held in found.items() if held}
    )


def entries_with_lines(lines: list[BriefLine]) -> Iterator[tuple[BriefLine, str, str]]:
    lines = [line for line in lines if says_something(line)]
    all_unticked = all(UNTICKED.match(line.text) for line in lines)
    group = _Group(BriefLine("", 0, ""), None)
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        text = entry(line)
        if line.kind == "heading":
            group = _subheading(line)
            continue
        if (pair := _PAIR.match(text)) and not _URL.match(text):
            key, text = _key(pair[1]) or _refuse_key(line, pair[1]), pair[2].strip()
            several = key == "withhold" or (pair[1].strip().lower().endswith("s") and key not in _SINGLE)
            group = group.after(line, key, has_value=bool(text))
            if key == "withhold" and not text and (below is None or (is_labelled(below) and not group.holds(below))):
                raise line.error('"withhold:" names nothing. Put a path after it, or delete it.')
        else:
            key, several = group.key_for(line), True
        if UNTICKED.match(line.text) and key not in KEPT_BACK and not (key and all_unticked):
            raise line.error('is this unticked line evidence? Tick it, delete it, or write "withhold: PATH".')
        yield from ((line, key or _bare_key(value), value) for value in _values(line, text, key, several))


def says_something(line: BriefLine) -> bool:
    text = entry(line)
    return not (line.blank or text.startswith(("```", "~~~")) or (text != "." and PLACEHOLDER.match(text)))


@dataclass
class _Group:
    """A key or subheading, which may speak for unlabelled lines below it. A subheading that is no key has ""."""

    opener: BriefLine
    key: str | None
    has_value: bool = False
    has_list: bool = False

    def holds(self, line: BriefLine) -> bool:
        over_bullets = BULLET.match(line.text) and not BULLET.match(self.opener.text) and not self.has_value
        return line.indent > self.opener.indent or bool(over_bullets) or self.opener.kind == "heading"

    def after(self, line: BriefLine, key: str, *, has_value: bool) -> "_Group":
        """The group that a labelled line leaves open."""
        if self.key not in KEPT_BACK or not self.holds(line):
            return _Group(line, key if key in KEPT_BACK or not has_value else None, has_value)
        if key not in KEPT_BACK:
            raise line.error(f'is this withheld? Drop its key, or move it out from under "{self.key}:".')
        return self

    def key_for(self, line: BriefLine) -> str:
        """An unlabelled line's key. It has none only where nothing above could be meant to keep it back."""
        if self.key and self.holds(line):
            self.has_list = not self.has_value
            return self.key
        list_has_ended = self.has_list and BULLET.match(line.text)
        if (self.key in KEPT_BACK and not list_has_ended) or (self.key == "" and not _URL.match(entry(line))):
            raise line.error('is this withheld? Write "withhold:" before it if so, and "path:" or "file:" if not.')
        return ""


def _subheading(line: BriefLine) -> _Group:
    if HIDING.search(line.text) or re.search(r"\b(?:not?|only|internal|mine)\b", line.text, re.I):
        raise line.error('is what follows withheld? Write "withhold: PATH" if so, and reword this if not.')
    return _Group(line, _key(line.text) or "")


def entry(line: BriefLine) -> str:
    """Without its bullet, or marks around the whole of "key: value"."""
    return re.sub(r"^(`|\*\*)(\w+: [^`*]+)\1$", r"\2", without_bullet(line.text))


def _key(written: str) -> str | None:
    word = written.strip(" :").casefold()
    singular = word if word in _FIELDS else word.removesuffix("s")
    return key if (key := _SYNONYMS.get(singular, singular)) in _FIELDS else None


def _refuse_key(line: BriefLine, written: str) -> NoReturn:
    keys = [*_FIELDS, "steps", "dark", "o1"]
    close = ["withhold"] if HIDING.search(written) else get_close_matches(written.strip().casefold(), keys, 1)
    hint = f'Did you mean "{close[0]}"?' if close else f"The keys are {', '.join(keys)}."
    raise line.error(f'"{written.strip()}" is not a kind of evidence. {hint}')


def _values(line: BriefLine, text: str, key: str, several: bool) -> list[str]:
    """Words after a quoted value or a link are a remark on it, and are dropped only where that is safe."""
    if key == "withhold" and (listed := re.fullmatch(r"\[(.*)\]", text)):
        text = listed[1]
    values, rest, gap = [], text, ""
    while wrapped := _WRAPPED.match(rest):
        value = next(filter(None, wrapped.groups()))
        values.append(unquote(value) if wrapped["link"] and not _URL.match(value) else value)
        gap, rest = _SEPARATOR.split(rest[wrapped.end() :], 1)[1:]
    if _EXCEPTION.search(rest) or any(value.startswith("!") for value in values if key != "withhold"):
        raise line.error('an exception cannot be read here. Give it a line of its own: "withhold: PATH".')
    if not values:
        values = re.split(r"[,;]\s+" if _URL.match(text) else r"[,;]", text) if several else [text]
        if not key and not all(_URL.match(each) or _BARE_PATH.fullmatch(each) for each in _filled(values)):
            raise line.error('this is not evidence. Write a line such as "path: app/", and put remarks under Context.')
    elif rest.strip(".") and (gap.strip() or not _is_remark(rest, key or ("url" if _URL.match(values[0]) else ""))):
        raise line.error(f'"{clip(rest, 40)}" cannot be read. Write one key and one path, such as "withhold: PATH".')
    return _filled(values)


def _filled(values: list[str]) -> list[str]:
    return [value.strip() for value in values if value.strip()]


def _is_remark(words: str, key: str) -> bool:
    if key in KEPT_BACK:
        return words[0] in "(-–—#" and not PATH.search(words)
    return bool(key) and not HIDING.search(words)


def _bare_key(value: str) -> str:
    return "url" if _URL.match(value) else "file" if _DOCUMENT.search(value) else "path"


def _checked(line: BriefLine, key: str, value: str) -> str:
    # Checked first, and without the value, so that no message repeats a password.
    if re.match(r"(?:[\w+.-]+://)?[^/\s:@]*:[^/\s]*@", value) and (key == "url" or "://" in value):
        raise line.error("this URL holds a password, which would be saved with the dive. Take it out.")
    if key == "url":
        return _web_address(line, value)
    if key in _NUMBERS and value not in map(str, allowed := _NUMBERS[key]):
        raise line.error(f'"{key}" is a whole number from {allowed[0]} to {allowed[-1]}.')
    if key == "diff" and not _DIFF.fullmatch(value):
        raise line.error(f'"{clip(value, 80)}" is not a diff. Write "A..B", "A...B" or "A", with git revisions.')
    if key in _ON_DISK and key != "repo" and "://" in value:
        raise line.error(f'"{key}" names something on disk. For a web page, write "url:".')
    return value.replace("\\", "/") if key in _ON_DISK else value


def _web_address(line: BriefLine, url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or len(url.split()) > 1:
        raise line.error(f'"{clip(url, 80)}" is not one http:// or https:// address.')
    return url
