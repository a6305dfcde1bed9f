"""Outside words stay text: no link, image, tag, heading, table break or mention. Only their code spans are kept."""

import re

from macprobe.records.text import one_line

CODE_SPAN = re.compile(r"(?<!`)(?P<ticks>`{1,3})(?!`)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)", re.DOTALL)
"""As CommonMark pairs backticks. Longer runs stay text, because parsers differ on how long one may be."""
# A bare web address becomes a link that swallows a backslash or a backtick, and so frees the markup after it.
_RUNS_INTO_MARKUP = r"(?=(?:[^\s\\`*\[\]<~_]|(?<=[^\W_])_(?=[^\W_])){0,500}+\S)"
_MARKUP = re.compile(
    r"[\\`*\[\]<|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>+=-]|^\d{1,2}[.)]|^\d+[.)](?!\S)"
    rf"|:(?=//){_RUNS_INTO_MARKUP}|(?i:www)\.{_RUNS_INTO_MARKUP}"
)
_REFERENCE = re.compile(r"@(?=\w)|#(?=\d)|\b(?i:GH)-(?=\d)|:(?=//)|\b(?i:www)(?=\.)")
_MARKUP_OR_CODE, _REFERENCE_OR_CODE = (
    re.compile(f"{CODE_SPAN.pattern}|{each.pattern}") for each in (_MARKUP, _REFERENCE)
)
_WORD_JOINER = "\u2060"


class Verbatim(str):
    """Markdown that macprobe made itself."""


class Exact(str):
    """Words whose backticks are no code spans: a quotation, or a table's cell, which a span could not protect."""


def without_references(text: str) -> str:
    """GitHub acts on a mention or an issue's number in spite of a backslash, so an invisible character splits it."""
    return _REFERENCE.sub(rf"\g<0>{_WORD_JOINER}", text)


def as_text(value: object, *, for_issue: bool = False) -> str:
    """Every value in a template goes through here."""
    if isinstance(value, Verbatim):
        return value
    references, markup = (_REFERENCE, _MARKUP) if isinstance(value, Exact) else (_REFERENCE_OR_CODE, _MARKUP_OR_CODE)
    text = one_line(str(value))
    if for_issue:
        text = references.sub(lambda found: found[0] if found.lastgroup else found[0] + _WORD_JOINER, text)
    return markup.sub(lambda found: found[0] if found.lastgroup else f"{found[0][:-1]}\\{found[0][-1]}", text)


def fenced(text: str) -> Verbatim:
    fence = _backticks(text, 3)
    return Verbatim("\n".join([fence, text.rstrip("\n"), fence]))


def code(*texts: str) -> Verbatim:
    def span(text: str) -> str:
        ticks, padding = _backticks(text, 1), " " * ("`" in text)
        return f"{ticks}{padding}{one_line(text)}{padding}{ticks}"

    return Verbatim(", ".join(map(span, texts)))


def _backticks(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])
