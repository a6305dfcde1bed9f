"""The HTML report: one file that runs nothing and fetches nothing."""

import base64
import hashlib
from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup, escape

from macprobe.records.call import spending
from macprobe.records.dive import DiveState
from macprobe.records.freeze import EXPORT_MARK, Freeze
from macprobe.store.templates import templates_beside
from macprobe.views.html.gallery import BUDGET, Gallery
from macprobe.views.html.shots import Shots
from macprobe.views.markdown.escaping import CODE_SPAN
from macprobe.views.model import DiveView
from macprobe.views.model.pairs import PairsView
from macprobe.views.model.rows import SIGNS, signs_used
from macprobe.views.model.scenes import pages_of, scenes_of
from macprobe.views.model.sections import SECTIONS
from macprobe.views.model.summary import summary_of
from macprobe.views.model.summary.shape import excerpt

_OPTION_TONES = 4


@cache
def _templates() -> Environment:
    templates = templates_beside(__file__, autoescape=True)
    templates.filters |= {"tone": _tone, "prose": _prose, "spending": spending, "excerpt": excerpt}
    return templates


def html_report(state: DiveState, raw: Path | None = None, *, logged_in: bool = False) -> str:
    """Its pictures come from `raw`. Those taken behind a login go in only with `logged_in`."""
    gallery = Gallery()
    render = _renderer(state, raw, gallery)
    bare = render()
    if not gallery.wanted:
        return bare
    gallery.embed(BUDGET - len(bare.encode()), logged_in=logged_in)
    return render()


def pictures_behind_login(state: DiveState, raw: Path) -> int:
    """How many the report would show if the operator agreed."""
    pages = (page for pages in (state.freeze, state.pairing) if pages for page in pages.pages)
    if not any(page.behind_login for page in pages):
        return 0
    gallery = Gallery()
    _renderer(state, raw, gallery)()
    return sum(shot.behind_login for shot in set(gallery.wanted))


def _renderer(state: DiveState, raw: Path | None, gallery: Gallery) -> Callable[[], str]:
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    dive = DiveView(state)
    return partial(
        _templates().get_template("report.html.j2").render,
        dive=dive,
        summary=summary_of(state) if dive.lead else None,
        sections=SECTIONS,
        legend=signs_used(dive.rows),
        calls=state.calls,
        scenes=scenes_of(state),
        pages=pages_of(state),
        gallery=gallery,
        pairs=PairsView(state),
        shots=Shots(state.freeze or Freeze(), raw),
        style=style,
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
        generator=EXPORT_MARK,
    )


def _tone(side: str) -> str:
    if side[:1] == "o" and side[1:].isdigit():
        return f"option{int(side[1:]) % _OPTION_TONES}"
    return side if side in SIGNS else "own" if side else "silent"


def _prose(words: object) -> Markup:
    """Escaped, with its code spans as code."""
    return Markup(CODE_SPAN.sub(r'<code class="span">\g<code></code>', str(escape(words))))
