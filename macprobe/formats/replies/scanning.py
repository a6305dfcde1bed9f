"""A reply's text, taken apart into JSON and prose, with the model's reasoning left out."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from macprobe.errors import BadInput

_MAX_PIECES = 2_000
_THOUGHT = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|analysis|scratch_?pad|inner_monologue)"
_MARK = re.compile(
    rf"""(?P<opens> <{_THOUGHT}(?:\s[^<>\n]{{0,200}})?> | \[THINK\] | ◁think▷ | <\|channel>thought
        | <\|(?:begin_of_thought|START_THINKING)\|> | <\|channel\|>analysis(?!\s+to=) | \Aanalysis(?-i:(?=[A-Z])) )
    | (?P<closes> </{_THOUGHT}\s*> | \[/THINK\] | ◁/think▷ | <\|(?:end_of_thought|END_THINKING)\|> | <channel\|>
        | <\|channel\|>final(?:<\|message\|>)? | assistantfinal | assistantcommentary )
    | (?P<ends> <\|end\|> | <\|channel\|> )
    | (?P<fenced> ^```{_THOUGHT}\n (?s:.*?) (?:^```$|\Z) )
    | (?P<xml> <(?:function=|invoke\s+name=")(?P<tool>[\w.]+)"?>(?=\s*<parameter)
        | <tool_call>\s*(?P<glm>[\w.]+)(?=\s*<arg_key>) )
    | (?P<json> (?:\[\s*)?\{{\s*(?:["'“]|\w+\s*:|//) )
    | (?P<quoted> `[<\[][^`\s{{]{{1,40}}` )
    | (?P<fence> ^\ {{0,3}}(?:```|~~~) )""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_IN_CALL = r"((?:(?!<function=|<invoke\s|<tool_call>).)*?)"
_PARAMETER = re.compile(
    rf"""\s*(?:<parameter(?:=|\s+name=")(\w+)"?[^<>]*>\n?{_IN_CALL}\n?</parameter>
    | <arg_key>(\w+)</arg_key>\s*<arg_value>{_IN_CALL}</arg_value>)""",
    re.VERBOSE | re.DOTALL,
)
_CALL_END = re.compile(r"\s*</(?:function|invoke|tool_call)>")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[{}\[\]]', re.DOTALL)
_FENCED = re.compile(r"\A```\w*\s*(.*)```\Z", re.DOTALL)


class Found(NamedTuple):
    value: Any
    lead: str = ""
    """The prose just before it, which may name the tool that it is meant for."""


class Broken(NamedTuple):
    text: str
    start: int
    problem: str

    def extent(self) -> str | None:
        """Up to the bracket that closes it, or None if it was cut off."""
        depth = 0
        for mark in _STRING_OR_BRACKET.finditer(self.text, self.start):
            depth += (mark[0] in "{[") - (mark[0] in "}]")
            if not depth:
                return self.text[self.start : mark.end()]
        return None


@dataclass
class Scanned:
    found: list[Found] = field(default_factory=list)
    broken: list[Broken] = field(default_factory=list)
    prose: list[str] = field(default_factory=lambda: [""])
    """What stands before each value that was found, and last what follows them all."""
    pieces: list[str] = field(default_factory=list)
    """All of it but the reasoning."""
    unfinished: bool = False
    """It ends inside its reasoning."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if repeated := [key for key, value in pairs if value is not members[key] and value != members[key]]:
        raise ValueError(f'"{repeated[0][:40]}" is given twice, with different values')
    return members


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeats)


def decoded(value: Any) -> Any:
    """The list or object that a string holds, whole, even if it was encoded twice. Any other value is unchanged."""
    inner = value
    while isinstance(inner, str):
        try:
            inner = _DECODER.decode(_FENCED.sub(r"\1", inner.strip()))
        except (ValueError, RecursionError):
            return value
    return inner if isinstance(inner, dict | list) else value


def scan(text: str) -> Scanned:
    if text.lstrip().startswith('"') and (inner := decoded(text)) is not text:
        return Scanned([Found(inner)])
    return _Scanner(text, in_prose=False).run()


def without_reasoning(text: str) -> str:
    """For a review in prose, where a tag in code or in the middle of a sentence is being talked about."""
    return "".join(_Scanner(text, in_prose=True).run().pieces)


class _Scanner:
    """Steps over JSON as it goes, so a tag inside a string is only text."""

    def __init__(self, text: str, *, in_prose: bool) -> None:
        self._text, self._in_prose = text, in_prose
        self._seen, self._kept_to, self._met = Scanned(), 0, 0
        self._thoughts: list[str] = []
        self._in_fence = False

    def run(self) -> Scanned:
        position = 0
        while mark := _MARK.search(self._text, position):
            position = self._take(mark)
        self._keep(len(self._text))
        self._seen.unfinished = bool(self._thoughts)
        return self._seen

    def _take(self, mark: re.Match[str]) -> int:
        if mark["json"] or mark["xml"]:
            return self._value(mark)
        if mark["fence"]:
            self._in_fence = not (self._in_fence or self._thoughts)
        elif mark["ends"]:
            if self._thoughts and self._thoughts[0].startswith("<|channel|>"):
                self._skip(mark)
                self._thoughts.clear()
        elif not (mark["quoted"] or self._is_mention(mark)):
            self._skip(mark)
            if mark["opens"]:
                self._thoughts.append(mark[0].lower())
            elif mark["closes"]:
                self._close(mark[0].lower())
        return mark.end()

    def _close(self, tag: str) -> None:
        if not self._thoughts:  # The chat template opened it, so all that came before was reasoning.
            self._seen = Scanned()
        elif len(self._thoughts) > 1 and tag.strip("</>") != self._thoughts[0].strip("<>"):
            self._thoughts.pop()
        else:
            self._thoughts.clear()

    def _is_mention(self, mark: re.Match[str]) -> bool:
        if not self._in_prose or self._thoughts or "|" in mark[0]:
            return False
        before, after = self._text[mark.start() - 1 : mark.start()], self._text[mark.end() : mark.end() + 1]
        stands_apart = before in "\r\n" or bool(mark["closes"] and after in "\r\n" and before != " ")
        return self._in_fence or not stands_apart

    def _value(self, mark: re.Match[str]) -> int:
        self._met += 1
        if self._met > _MAX_PIECES:
            raise BadInput(f"it holds over {_MAX_PIECES:,} separate pieces of JSON")
        try:
            value, end = self._xml_call(mark) if mark["xml"] else _DECODER.raw_decode(self._text, mark.start())
        except RecursionError:
            raise BadInput("its JSON is nested too deeply") from None
        except ValueError as error:
            self._seen.broken += [] if self._thoughts else [Broken(self._text, mark.start(), str(error))]
            return mark.end()
        if not self._thoughts:
            self._keep(mark.start())
            self._seen.found.append(Found(value, self._seen.prose[-1]))
            self._seen.prose.append("")
            self._seen.pieces.append(self._text[mark.start() : end])
            self._kept_to = end
        return end

    def _xml_call(self, mark: re.Match[str]) -> tuple[Any, int]:
        pairs, position = [], mark.end()
        while parameter := _PARAMETER.match(self._text, position):
            pairs.append((parameter[1] or parameter[3], parameter[2] or parameter[4]))
            position = parameter.end()
        if not (end := _CALL_END.match(self._text, position)):
            raise ValueError("the tool call is not closed")
        return {"name": mark["tool"] or mark["glm"], "arguments": _without_repeats(pairs)}, end.end()

    def _keep(self, end: int) -> None:
        if not self._thoughts:
            self._seen.prose[-1] += self._text[self._kept_to : end]
            self._seen.pieces.append(self._text[self._kept_to : end])

    def _skip(self, mark: re.Match[str]) -> None:
        self._keep(mark.start())
        self._kept_to = mark.end()
