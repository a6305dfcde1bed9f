"""The Evidence lines of a visual decision: steps under a url, what shows each option, and dark mode."""

import re
from dataclasses import dataclass, field

from macprobe.errors import BadInput
from macprobe.formats.brief import evidence
from macprobe.formats.brief.lines import BriefLine
from macprobe.formats.brief.lists import BULLET, without_bullet
from macprobe.formats.brief.steps import OPENING, steps_in
from macprobe.records.brief import Evidence
from macprobe.records.walk import SiteStep, Walk

MAX_STEPS = 30
MAX_WALKS = 20

_OWN_KEY = re.compile(
    r"[*_`]{0,2}(?:(?P<steps>steps?)|(?P<dark>dark(?:[ -]mode)?)|(?:o|option\s+o?)(?P<number>\d{1,2}))"
    r"[*_`]{0,2}\s*[:=](?:[*_`]{1,2}(?=\s|$))?\s*(?P<rest>.*)",
    re.I,
)
_INLINE = re.compile(rf"(?<!\S)(?=\S*?https?://)(?P<url>\S+?)[,;:]?\s+(?:[-–—]\s+)?(?={OPENING.pattern})", re.I)
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp)$", re.I)
_SWITCH = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


@dataclass
class _Opener:
    """A line that steps may stand under. The "steps:" that all options share has no url."""

    line: BriefLine
    url: str = ""
    option: str | None = None
    steps: list[SiteStep] = field(default_factory=list)

    def holds(self, line: BriefLine) -> bool:
        over_bullets = BULLET.match(line.text) and not BULLET.match(self.line.text)
        beside = not self.url and OPENING.match(without_bullet(line.text))
        return line.kind != "heading" and (line.indent > self.line.indent or bool(over_bullets or beside))

    def add(self, line: BriefLine, text: str) -> None:
        if evidence.UNTICKED.match(line.text):
            raise line.error("is this unticked step to be taken? Tick it, or delete it.")
        self.steps += steps_in(line, text)


class Visuals:
    """Takes its own lines out of the section, and leaves the `rest` as ordinary evidence."""

    def __init__(self, lines: list[BriefLine]) -> None:
        self.rest: list[BriefLine] = []
        self.read: set[int] = set()
        self._ties: dict[str, tuple[BriefLine, str]] = {}
        self._sites: list[_Opener] = []
        self._open: _Opener | None = None
        self._shared: _Opener | None = None
        self._dark: tuple[BriefLine, bool] | None = None
        for line in filter(evidence.says_something, lines):
            self._take(line, evidence.entry(line))

    def added_to(self, named: Evidence) -> Evidence:
        self._share_steps()
        sites = [site for site in self._sites if site.steps or site.option]
        for count, site in enumerate(sites, 1):
            if site.url not in named.urls:
                raise site.line.error('steps start from a "url:" line.')
            if len(site.steps) > MAX_STEPS:
                raise site.line.error(f"more than {MAX_STEPS} steps from one url. Start from a later page.")
            if count > MAX_WALKS:
                raise site.line.error(f"more than {MAX_WALKS} urls have steps or show an option.")
        sites.sort(key=lambda site: named.urls.index(site.url))
        walks = dict.fromkeys(Walk(url=site.url, option=site.option, steps=tuple(site.steps)) for site in sites)
        dark = bool(self._dark and self._dark[1])
        if self._dark and dark and not named.urls:
            raise self._dark[0].error('dark mode is for a site, and there is no "url:" line.')
        shown = {option: value for option, (_, value) in sorted(self._ties.items())}
        return named.model_copy(update={"walks": tuple(walks), "shown": shown, "dark": dark})

    def require_options(self, ids: list[str]) -> None:
        for option, (line, _) in self._ties.items():
            if option not in ids:
                raise line.error(f'there is no option {option}. "## Options" has {", ".join(ids) or "none"}.')

    def _take(self, line: BriefLine, text: str) -> None:
        holder = self._open if self._open and self._open.holds(line) else None
        own = _OWN_KEY.match("dark: yes" if text.casefold() == "dark mode" else text)
        if own and line.kind != "heading":
            self._take_own(line, own, holder)
        elif holder and self._is_meant_as_step(line, holder):
            holder.add(line, text)
        elif self._open and OPENING.match(text) and line.kind != "heading":
            raise line.error('where is this step taken? Indent it under its url, or under "steps:" for every option.')
        else:
            self._take_evidence(line, holder)
            return
        self.read.add(line.number)

    def _is_meant_as_step(self, line: BriefLine, holder: _Opener) -> bool:
        """A path or a URL may stand under a url too, but not among steps, where it is likely a slip."""
        entries = _entries(_split(line)[0])
        if evidence.is_labelled(line) or (entries and entries[0][0] == "url"):
            return False
        return bool(holder.steps or holder.option or not holder.url or not entries)

    def _take_own(self, line: BriefLine, own: re.Match[str], holder: _Opener | None) -> None:
        if own["number"]:
            self._tie(line, f"o{int(own['number'])}", own["rest"])
        elif own["dark"]:
            if self._dark or own["rest"].lower() not in _SWITCH:
                raise line.error('write "dark: yes" or "dark: no", once. It applies to every url.')
            self._dark = line, _SWITCH[own["rest"].lower()]
        elif holder:
            holder.add(line, own["rest"])
        elif self._shared:
            raise line.error('"steps" is given twice. Indent the steps of each url under it.')
        else:
            self._open = self._shared = _Opener(line)
            self._shared.add(line, own["rest"])

    def _take_evidence(self, line: BriefLine, holder: _Opener | None) -> None:
        head, steps = _split(line)
        if steps and _is_only_mentioned(line, head):
            head, steps = line, ""
        match _entries(head):
            case [("url", url)]:
                self._start(head, url, None, steps)
            case entries:  # A key with no value, or one that withholds, speaks for the lines below it.
                self.rest.append(line)
                self._open = holder if entries and entries[0][0] not in evidence.KEPT_BACK else None

    def _start(self, line: BriefLine, url: str, option: str | None, steps: str) -> None:
        self.rest.append(line)
        self._open = _Opener(line, url, option)
        self._sites.append(self._open)
        if steps:
            self._open.add(line, steps)

    def _tie(self, line: BriefLine, option: str, text: str) -> None:
        if option in self._ties:
            raise line.error(f"{option} is given twice. An option has one URL or one picture.")
        margin = bullet[0] if (bullet := BULLET.match(line.text)) else " " * line.indent
        as_url, steps = _split(line.saying(f"{margin}url: {text}"))
        match _entries(as_url):
            case [(_, value)] if "://" in value:
                self._start(as_url, value, option, steps)
            case [(_, value)] if _PICTURE.search(value := value.replace("\\", "/")):
                if value in (other for _, other in self._ties.values()):
                    raise line.error("this picture already shows another option.")
                self.rest.append(line.saying(f"{margin}file: {text}"))
                self._open = None
            case _:
                raise line.error(f'write "{option}:" and one http:// or https:// address, or a PNG, JPEG, GIF or WebP.')
        self._ties[option] = line, value

    def _share_steps(self) -> None:
        if not (shared := self._shared):
            return
        if not shared.steps:
            raise shared.line.error('"steps:" names no step. Put one after it or under it, or delete it.')
        sites = [site for site in self._sites if site.option] or (self._sites if len(self._sites) == 1 else [])
        if not sites:
            raise shared.line.error('where are these steps taken? Indent them under a url, or add "o1: URL".')
        for site in sites:
            site.steps += shared.steps


def _split(line: BriefLine) -> tuple[BriefLine, str]:
    """A line up to the end of its URL, and the steps that follow on it."""
    if not (inline := _INLINE.search(line.text)):
        return line, ""
    return line.saying(line.text[: inline.end("url")]), line.text[inline.end() :]


def _is_only_mentioned(line: BriefLine, head: BriefLine) -> bool:
    """Whether the address that ends `head` is in a remark or a link's text, and is not what the line names."""
    named = _entries(line)
    if not named or any(" " in value for _, value in named):
        return False
    return named != _entries(head) or named[-1][1] not in head.text.split()[-1]


def _entries(line: BriefLine) -> list[tuple[str, str]]:
    """What the line would name by itself. Its faults are reported when the section is read whole."""
    try:
        return [(key, value) for _, key, value in evidence.entries_with_lines([line])]
    except BadInput:
        return []
