"""Markdown that reads well without macprobe. It is rewritten from the state and never read back."""

from functools import cache, partial

from jinja2 import Environment

from macprobe.records.dive import DiveState
from macprobe.records.freeze import EXPORT_MARK
from macprobe.records.headline import round_figures
from macprobe.records.map.calls import SIDE_WORDS
from macprobe.records.map.wording import RECALLED
from macprobe.records.pending import contradictions, open_tasks, waiting_rulings
from macprobe.store.templates import templates_beside
from macprobe.views.markdown.escaping import Exact, Verbatim, as_text, code, fenced
from macprobe.views.model import DiveView
from macprobe.views.model.rows import RowView
from macprobe.views.model.sections import SECTIONS


@cache
def _templates(for_issue: bool) -> Environment:
    templates = templates_beside(
        __file__, "-issue" * for_issue, keep_trailing_newline=True, finalize=partial(as_text, for_issue=for_issue)
    )
    templates.filters |= {"fenced": fenced, "code": code, "codes": lambda texts: code(*texts), "exact": Exact}
    templates.globals["h"] = lambda depth: Verbatim("#" * depth)
    templates.globals |= {"SECTIONS": SECTIONS, "SIDE_WORDS": SIDE_WORDS, "RECALLED": RECALLED}
    return templates


def compile_map_templates() -> None:
    for name in ("packet", "cited", "claim_check", "map", "lead", "rows", "positions", "appendices"):
        _templates(False).get_template(f"{name}.md.j2")


def render(name: str, *, for_issue: bool = False, **values: object) -> str:
    return _templates(for_issue).get_template(f"{name}.md.j2").render(**values)


def marked(text: str) -> str:
    return f"<!-- {EXPORT_MARK} -->\n{text}"


def page(name: str, **values: object) -> str:
    return marked(render(name, for_issue=False, **values))


def log_of(whole: DiveState) -> str:
    return page(
        "hardening",
        dive=DiveView(whole),
        hardening=whole.hardening,
        rounds=map(DiveView, whole.rounds),
        round_figures=round_figures(whole),
        fights=[(each.round, RowView.of(each, row)) for each, row in contradictions(whole)],
        tasks=open_tasks(whole),
        rulings=waiting_rulings(whole),
    )
