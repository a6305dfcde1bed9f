"""How grave a point is, where its author marked that."""

import re
from collections.abc import Sequence

from macprobe.formats.prose.marks import BOX, heading_words
from macprobe.formats.prose.markup import unquoted
from macprobe.records.packet import Severity

_SEVERITIES: dict[str, Severity] = {
    **dict.fromkeys(("blocker", "blocking", "critical", "showstopper", "must fix", "p0"), "blocker"),
    "major": "major",
    **dict.fromkeys(("minor", "nit", "nitpick", "non blocking", "non blocker"), "minor"),
}
_MARK = "(" + "|".join(mark.replace(" ", "[ -]") for mark in _SEVERITIES) + ")s?"
_THINGS = r"(?:issue|finding|problem|flaw|bug|gap|concern|point|comment|note|weaknesse)s?"
_SETTLED = r"resolved|fixed|addressed|closed|previous|\bnone\b|\bnot?\b"
_MARKED = re.compile(
    rf"^\W{{0,4}}(?:\d{{1,3}}[.)] )?{_MARK}(?: {_THINGS})?(?: #?\d{{1,3}})?"
    r"(?::|\.| [-–—] |—)"
    rf"|(?<!\w)[\[(]{_MARK}[\])]"
    rf"|\b(?:severity|priority): {_MARK}\b"
    rf"|(?:^|[.;,] )(?:this|that|it)(?: is|['’]s) (?:a |only a |just a )?{_MARK}(?=[.,;:!]|$| because| for me)"
    rf"|[.!] {_MARK}\.?$",
    re.IGNORECASE,
)
_MARKED_HEADING = re.compile(rf"{_MARK}(?: and (?:nits|minor))?(?: {_THINGS}(?: (?!.*(?:{_SETTLED})).*)?)?")
_FAULT = (
    rf"(?:{_THINGS}|{_MARK}|objections?|risks?|defects?|errors?|vulnerabilit\w+|red flags?|deal.?breakers?"
    r"|anything|any(?! of))"
)
_NONE = re.compile(
    r"(?:(?:I|we) (?:have |could |can )?(?:found|find|see|saw|have|spotted|noticed|identified) "
    r"|there (?:are|is|were) )?"
    rf"(?:(?:none|nothing|n/?a|nil|nope|no|0|zero|not applicable|no response)|(?:no|nothing|0|zero)(?: \w+)? {_FAULT})"
    r"(?: (?:were |was )?(?:found|identified|noted|seen|here|to report|at all|so far|for me|from me))*",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    rf"(?:\b(?:no|not|none|nothing|never|zero|0|without|cannot|unable to|failed to|free of)|n['’]t)"
    rf"(?: [\w-]+){{0,4}} {_FAULT}(?=$|[^\w -]"
    r"| (?:in|with|here|that|were|was|are|is|found|to|at|from|for|so|of|on"
    r"|I|but|and|as|this|worth|remains?|left|identified)\b| -)"
    r"|\b(?:none|nothing|n/a|nil)\b(?=$|[^\w ]| \W"
    r"| (?:that|which|I|we|found|so|at|as|to|from|for|here|in|this|worth)\b)"
    r"|\b(?:withdrawn|retracted|(?:now|already|been|since|all) (?:fixed|addressed|resolved))\b|\bresolved\W*$"
    r"|^not really\b|count: 0$",
    re.IGNORECASE,
)
_SECTION_LABEL = re.compile(r"[\w -]{1,30}s:")
_NOT_BLOCKING = re.compile(r"(?:\bnot|n['’]t|\bno longer) (?:an? )?(?:block|critical)", re.IGNORECASE)
_REASSURING = re.compile(
    r"\b(?:nothing|none(?! of the \w+ (?:is|are|has|have) \w+ed\b)"
    r"|lgtm|all (?:good|clear|fine)|so far|empty[- ]handed"
    r"|(?:came|come|turned) up (?:empty|clean)|(?:good|ready|safe|fine|ok|okay) to (?:go|ship|merge))\b"
    r"|\b(?:looks?|seems?|is|are|am|was|were|['’][sm]) (?:\w+ly )?"
    r"(?:good|fine|ok|okay|clean|clear|solid|sound|safe|correct|great|happy|satisfied|in order|in good)\b"
    r"|\b(?:I|we)(?: \w+)?(?: not|n['’]t) (?:find|see|spot|notice|identify|think|found|seen)\b"
    r"|^(?:(?:I|we) (?:have )?(?:checked|looked|reviewed|read|went|searched|tested)|keine|aucun|ningun|nenhum)"
    r"|^\W*(?:\w+\W*){0,1}$|^[<\[(_].*[>\])_]\.?$|^(?:list|describe) (?:any|each|your)\b|^not (?:at|this|that|yet)\b",
    re.IGNORECASE,
)
_PRAISE = re.compile(
    r"\b(?:(?<!as )well|nice(?:ly)?|good|great|excellent|solid|clean(?:ly)?|tidy|fine|careful(?:ly)?|thorough(?:ly)?"
    r"|thanks|checks? out|holds? up|as expected|confident|comfortable)\b",
    re.IGNORECASE,
)
_CONTRAST = re.compile(r"\b(?:not?|never|but|yet|however|only|until|unless|must|needs?)\b|n['’]t\b", re.IGNORECASE)


def severity_marked(text: str) -> Severity | None:
    found = _MARKED.search(unquoted(text))
    return _meant(found) if found else None


def severity(text: str, under: Sequence[str]) -> Severity | None:
    """Its own mark, else that of the nearest heading which has one."""
    inherited = next(filter(None, map(_of_heading, reversed(under))), None)
    return severity_marked(text) or (None if inherited == "blocker" and _NOT_BLOCKING.search(text) else inherited)


def reports_none(text: str) -> bool:
    """Whether it says, beyond doubt, that there is nothing to report."""
    return bool(_NONE.fullmatch(_after_mark(text).strip(" .!()-–—✅✔🎉👍") or "none"))


def may_report_none(text: str) -> bool:
    """A point with its own mark is doubted only when it denies. One under a heading is also when it reassures."""
    opening = unquoted(_after_mark(text)).partition(". ")[0][:300]
    if BOX.match(text) or _DENIAL.search(opening) or _NOT_BLOCKING.search(unquoted(text)):
        return True
    singles_out = severity_marked(text) and not _SECTION_LABEL.match(text)
    praises = _PRAISE.search(opening) and not _CONTRAST.search(opening)
    closes_by_denying = _NONE.fullmatch(text.rpartition(". ")[2].strip(".!"))
    return not singles_out and bool(praises or closes_by_denying or _REASSURING.search(opening))


def _after_mark(text: str) -> str:
    found = _MARKED.match(text)
    return text[found.end() :].strip() or text if found else text


def _of_heading(heading: str) -> Severity | None:
    found = _MARKED_HEADING.fullmatch(heading_words(heading))
    return _meant(found) if found else None if may_report_none(heading) else severity_marked(heading[:300])


def _meant(found: re.Match[str]) -> Severity | None:
    return _SEVERITIES.get(next(filter(None, found.groups())).casefold().replace("-", " "))
