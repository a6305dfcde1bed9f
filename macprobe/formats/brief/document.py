"""A brief as the Markdown that a person would write, in both directions."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from macprobe.errors import BadFile, BadInput
from macprobe.formats.brief.escapes import escaped, hide_comments, restore_comments, unescaped
from macprobe.formats.brief.evidence import entries_with_lines, evidence_lines, evidence_of, is_labelled
from macprobe.formats.brief.lines import BriefLine, read_lines
from macprobe.formats.brief.lists import PLACEHOLDER, entries_of, entry_text, without_bullet
from macprobe.formats.brief.sections import Section, sections_of
from macprobe.formats.brief.visuals import Visuals
from macprobe.formats.brief.withholding import refuse_unread
from macprobe.records.brief import Brief, Evidence
from macprobe.records.text import clip, one_line

MAX_ENTRIES = {"Options": 20, "Cruxes": 50, "Anti-brief": 50, "Seats": 50, "Kind": 1}
_ID_PREFIXES = {"Options": "o", "Cruxes": "x", "Anti-brief": "n"}
_TITLE_WIDTH = 72
_SENTENCE_CHARS = 160
_STRAY = re.compile(r"[*_`]*(repo|diff|paths?|files?|urls?)[*_`]*\s*:[*_`]*\s*(?:`[^`]+`|\S*(?:/|\.\w)|\S+\s*$)", re.I)
_WANTED = {
    "Question": "Say what is to be decided.",
    "Anti-brief": 'Name a kind of problem that this dive is not about, such as "Not an ORM rewrite".',
}


def parse_brief(text: str, name: str) -> Brief:
    brief, sections = _read(text, name)
    for line in _lines(sections, "Context") if brief.evidence == Evidence() else ():
        if line.kind != "code" and (stray := _STRAY.match(without_bullet(line.text))):
            raise line.error(f'"{stray[1].lower()}:" has no effect here. Move it under "## Evidence", or reword it.')
    _require("Question", (brief.question,), sections, name)
    _require("Anti-brief", brief.anti_brief, sections, name)
    if brief.evidence.shown:
        Visuals(_lines(sections, "Evidence")).require_options(list(brief.options_by_id))
    return brief


def parse_draft(text: str, name: str) -> Brief:
    """A brief that may still lack its question and anti-brief."""
    return _read(text, name)[0]


def parse_evidence(typed: Sequence[str], name: str) -> Evidence:
    lines = read_lines("\n".join(typed), name)
    return _evidence([line for line in lines if line.kind != "comment"], lines)


def place_of_withhold(path: str, text: str, name: str) -> str:
    """Such as "brief.md, line 9", for a fault that only the freeze can find."""
    lines = entries_with_lines(Visuals(_lines(sections_of(read_lines(text, name)), "Evidence")).rest)
    found = (line for line, key, value in lines if (key, value.replace("\\", "/")) == ("withhold", path))
    return next((f"{name}, line {line.number}" for line in found), name)


def _read(text: str, name: str) -> tuple[Brief, list[Section]]:
    lines = read_lines(text, name)
    sections = sections_of(lines)
    return _brief(sections, _evidence(_lines(sections, "Evidence"), lines)), sections


def _evidence(listed: list[BriefLine], every_line: list[BriefLine]) -> Evidence:
    visuals = Visuals([line.saying(restore_comments(line.text)) for line in listed])
    evidence = visuals.added_to(evidence_of(visuals.rest))
    read = visuals.read | {line.number for line in listed if is_labelled(line)}
    keys = {line.number: key for line, key, _ in entries_with_lines(visuals.rest)}
    refuse_unread(every_line, read, keys, (*evidence.withheld, *evidence.doctrine))
    return evidence


def _require(wanted: str, said: tuple[str, ...], sections: list[Section], file: str) -> None:
    section = next((section for section in sections if section.name == wanted), None)
    if section is None:
        raise BadFile(file, f'the {wanted.lower()} is missing. Add "## {wanted}". {_WANTED[wanted]}')
    if not any(said):
        raise section.start.error(f"the {wanted.lower()} is empty. {_WANTED[wanted]}")
    if placeholder := next(filter(PLACEHOLDER.match, said), None):
        line = next((line for line in section.lines if placeholder in line.text), section.start)
        raise line.error(f'"{clip(placeholder, 40)}" is a placeholder for the {wanted.lower()}. {_WANTED[wanted]}')


def _brief(sections: list[Section], evidence: Evidence) -> Brief:
    question = _prose(sections, "Question")
    lists = {name: _list(sections, name) for name in MAX_ENTRIES}
    asides = [text for _, aside in lists.values() for text in aside]
    return Brief(
        title=_title(sections) or _title_from(question),
        question=question,
        context="\n\n".join(filter(None, [_prose(sections, "Context"), *asides])),
        options=lists["Options"][0],
        cruxes=lists["Cruxes"][0],
        anti_brief=lists["Anti-brief"][0],
        kind=one_line("".join(lists["Kind"][0])).strip("`*.").lower() or "general",
        seats=_seat_names(lists["Seats"][0]),
        evidence=evidence,
    )


def _lines(sections: list[Section], name: str) -> list[BriefLine]:
    return [line for section in sections if section.name == name for line in section.lines]


def _title(sections: list[Section]) -> str:
    titles = [line.text.strip() for line in _lines(sections, "Title") if line.text.strip()]
    return restore_comments(titles[0].removeprefix("\\")) if titles else ""


def _title_from(question: str) -> str:
    """A question no longer than a sentence is its own title, whole."""
    line = one_line(question)
    return line if len(line) <= _SENTENCE_CHARS else clip(line, _TITLE_WIDTH)


def _prose(sections: list[Section], name: str) -> str:
    return "\n\n".join(filter(None, (_passage(section.lines) for section in sections if section.name == name)))


def _passage(lines: list[BriefLine]) -> str:
    filled = [index for index, line in enumerate(lines) if not line.blank]
    shown = lines[filled[0] : filled[-1] + 1] if filled else []
    return "\n".join(line.text if line.kind == "code" else unescaped(line.text) for line in shown).strip()


def _list(sections: list[Section], name: str) -> tuple[tuple[str, ...], list[str]]:
    """The section's entries, and any remarks around them, which become context."""
    entries, remarks = entries_of(_lines(sections, name))
    if len(entries) > (limit := MAX_ENTRIES[name]):
        raise entries[limit].error(f'"{name}" has {len(entries)} entries, and the limit is {limit}.')
    if name != "Anti-brief" and len(entries) == 1 and PLACEHOLDER.match(entries[0].text):
        entries = []
    texts = (entry_text(entry, _ID_PREFIXES.get(name, ""), place) for place, entry in enumerate(entries, 1))
    return tuple(map(unescaped, texts)), [f"{name}, in addition: {_passage(remarks)}"] if remarks else []


def _seat_names(entries: tuple[str, ...]) -> tuple[str, ...]:
    names = (name.strip().strip("`\"'") for entry in entries for name in re.split(r"[,;]|\sand\s", entry))
    return tuple(dict.fromkeys(filter(None, names)))


def brief_markdown(brief: Brief) -> str:
    """Backslashes are added only where something typed would otherwise be read back as markup."""
    natural, guarded = _written(brief, brief.title, str), _written(brief, _escaped_title(brief.title), escaped)
    with suppress(BadInput):
        if natural == guarded or parse_draft(natural, "") == parse_draft(guarded, ""):
            return natural
    return guarded


def _written(brief: Brief, title: str, escape: Callable[[str], str]) -> str:
    def bullets(entries: tuple[str, ...] | list[str]) -> str:
        return "\n".join(f"- {escape(_unbroken(text))}" for text in entries if text.strip())

    bodies = {
        "Question": escape(brief.question.strip()),
        "Context": escape(brief.context.strip()),
        "Options": bullets(brief.options),
        "Cruxes": bullets(brief.cruxes),
        "Anti-brief": bullets(brief.anti_brief),
        "Kind": "" if brief.kind == "general" else bullets([brief.kind]),
        "Evidence": "\n".join(re.sub(r"^ *", r"\g<0>- ", line) for line in evidence_lines(brief.evidence)),
        "Seats": bullets(brief.seats),
    }
    unfinished = not (bodies["Question"] and bodies["Anti-brief"])
    sections = [f"## {name}\n\n{body}".rstrip() for name, body in bodies.items() if body or unfinished]
    return "\n\n".join([f"# {_unbroken(title)}".rstrip(), *sections]) + "\n"


def _unbroken(text: str) -> str:
    return " ".join(part.strip() for part in text.strip().split("\n"))


def _escaped_title(title: str) -> str:
    with suppress(BadInput):
        if not title.strip() or parse_draft(f"# {title}", "").title == title:
            return hide_comments(title)
    return "\\" + hide_comments(title.strip()) + " #" * title.endswith("#")
