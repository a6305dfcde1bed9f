"""Markdown that reads well without macprobe. It is rewritten from the state and never read back."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from macprobe.records import headline
from macprobe.records.deltas import rows_of
from macprobe.records.dive import DiveState
from macprobe.records.freeze import EXPORT_MARK
from macprobe.records.map import wording
from macprobe.records.map.row import in_reading_order
from macprobe.records.outcomes import view_lines
from macprobe.records.pending import contradictions, waiting_rulings
from macprobe.records.plan import waves
from macprobe.records.text import one_line
from macprobe.views.markdown.movement import movement

_MARKUP = re.compile(r"[\\`*\[\]<|~$]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|^[#>+=-]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_REFERENCE = re.compile(r"@(?=\w)|#(?=\d)|\bGH-(?=\d)|:(?=//)|\bwww(?=\.)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


class _Verbatim(str):
    """Markdown that macprobe made itself."""


def without_references(text: str) -> str:
    """GitHub acts on a mention or an issue's number in spite of a backslash, so an invisible character splits it."""
    return _REFERENCE.sub(rf"\g<0>{_WORD_JOINER}", text)


def _as_text(value: object) -> str:
    """Every value goes through here, so that nobody's words can become a link, an image, a tag or a heading."""
    return value if isinstance(value, _Verbatim) else _MARKUP.sub(r"\\\g<0>", one_line(str(value)))


def _as_issue_text(value: object) -> str:
    return value if isinstance(value, _Verbatim) else _as_text(without_references(str(value)))


def _backticks(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def _fenced(text: str) -> _Verbatim:
    fence = _backticks(text, 3)
    return _Verbatim("\n".join([fence, text.rstrip("\n"), fence]))


def _code(*texts: str) -> _Verbatim:
    def span(text: str) -> str:
        ticks, padding = _backticks(text, 1), " " * ("`" in text)
        return f"{ticks}{padding}{one_line(text)}{padding}{ticks}"

    return _Verbatim(", ".join(map(span, texts)))


@cache
def _templates(for_issue: bool) -> Environment:
    templates = Environment(
        loader=PackageLoader(__name__, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_as_issue_text if for_issue else _as_text,
    )
    templates.filters |= {"fenced": _fenced, "code": _code, "codes": lambda texts: _code(*texts)}
    templates.globals |= {"headline": headline, "wording": wording, "rows_of": rows_of, "waves": waves}
    templates.globals |= {"movement": movement, "retro_lines": view_lines, "h": lambda depth: _Verbatim("#" * depth)}
    return templates


def render(name: str, *, for_issue: bool = False, **values: object) -> str:
    return _templates(for_issue).get_template(f"{name}.md.j2").render(**values)


def markdown(name: str, state: DiveState, *, for_issue: bool = False, **values: object) -> str:
    rows = in_reading_order(state.draft.rows) if state.draft else []
    return render(name, for_issue=for_issue, state=state, rows=rows, plan=state.plan, **values)


def marked(text: str) -> str:
    return f"<!-- {EXPORT_MARK} -->\n{text}"


def view(name: str, state: DiveState, **values: object) -> str:
    return marked(markdown(name, state, for_issue=False, **values))


def log_of(whole: DiveState) -> str:
    return view("hardening", whole, fights=contradictions(whole), rulings=waiting_rulings(whole))
