"""The HTML report: one file that runs nothing and fetches nothing."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from macprobe.records.call import spending
from macprobe.records.dive import DiveState
from macprobe.records.freeze import EXPORT_MARK
from macprobe.views.markdown.escaping import CODE_SPAN
from macprobe.views.model import DiveView
from macprobe.views.model.rows import SIGNS, signs_used
from macprobe.views.model.sections import SECTIONS
from macprobe.views.model.summary import summary_of
from macprobe.views.model.summary.shape import excerpt

_OPTION_TONES = 4


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        undefined=StrictUndefined,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"tone": _tone, "prose": _prose, "spending": spending, "excerpt": excerpt}
    return templates


def html_report(state: DiveState) -> str:
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    dive = DiveView(state)
    return (
        _templates()
        .get_template("report.html.j2")
        .render(
            dive=dive,
            summary=summary_of(state) if dive.lead else None,
            sections=SECTIONS,
            legend=signs_used(dive.rows),
            calls=state.calls,
            style=style,
            style_hash=style_hash,
            generator=EXPORT_MARK,
        )
    )


def _tone(side: str) -> str:
    if side[:1] == "o" and side[1:].isdigit():
        return f"option{int(side[1:]) % _OPTION_TONES}"
    return side if side in SIGNS else "own" if side else "silent"


def _prose(words: object) -> Markup:
    """Escaped, with its code spans as code."""
    return Markup(CODE_SPAN.sub(r'<code class="span">\g<code></code>', str(escape(words))))
