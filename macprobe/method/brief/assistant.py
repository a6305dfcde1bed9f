"""What a seat may be asked about a brief: to draft the rest of it, and to check its wording."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from macprobe.asking.question import Question, asking_for
from macprobe.errors import BadInput
from macprobe.evidence.listing import folders_of, readme, shortened, visible_names
from macprobe.evidence.secrets import redact
from macprobe.formats.brief import brief_markdown, parse_draft
from macprobe.formats.proposal import in_neutral_order
from macprobe.method.brief.proposals import Source
from macprobe.records.brief import Brief
from macprobe.records.packet import Words, Written
from macprobe.records.suggestion import Section, Suggestion
from macprobe.records.text import bare, counted, one_line

MAX_LISTING_CHARS = 4_000
README_CHARS = 2_500
MAX_DRAFTED = 8
"""Lines in each section."""


class Drafted(Written):
    question: str = ""
    problem: str = ""
    options: tuple[Words, ...] = ()
    cruxes: tuple[Words, ...] = ()
    anti_brief: tuple[Words, ...] = ()
    paths: tuple[Words, ...] = ()


class Unclear(Written):
    id: Words
    fault: Literal["two_readings", "two_statements"]
    readings: tuple[Words, ...]
    rewording: tuple[Words, ...]


class Checked(Written):
    unclear: tuple[Unclear, ...]


@dataclass(frozen=True)
class Request:
    label: str
    sends: str
    question: Question[Any]
    suggestions: Callable[[Any], list[Suggestion]]


def drafting(root: Path, brief: Brief, source: Source | None) -> Request:
    if not brief.question.strip():
        raise BadInput("Type the question first. One sentence will do.")
    names = visible_names(root, brief)
    listed = shortened(names, MAX_LISTING_CHARS)
    about = redact(readme(root, brief, names))[:README_CHARS].strip()
    values = {"brief": _redacted(brief), "names": redact("\n".join(listed)), "document": source and source.text}
    sends = ["the brief so far", *["the whole document, conclusion included"] * bool(source)]
    sends += ["the top of the README"] * bool(about)
    sends += [f"the names of {counted(len(listed), 'file')}, without their contents"] * bool(listed)
    return Request(
        "Drafting the brief",
        "; ".join(sends),
        asking_for(Drafted, "brief_draft", "submit_draft", readme=about, **values),
        lambda drafted: list(_drafted(drafted, brief, names, source)),
    )


def checking(brief: Brief) -> Request:
    if not (brief.options or brief.cruxes):
        raise BadInput("The brief has no option or crux to check.")
    question = asking_for(Checked, "brief_check", "submit_check", brief=_redacted(brief))
    return Request("Checking the wording", "the brief, and no evidence", question, lambda said: _reworded(said, brief))


def _redacted(brief: Brief) -> Brief:
    return parse_draft(redact(brief_markdown(brief)), "The brief")


def _drafted(drafted: Drafted, brief: Brief, names: list[str], source: Source | None) -> Iterator[Suggestion]:
    """It may replace only what was read from a document's headings and has not been touched since."""
    if source and brief.question == source.proposal.question and (question := one_line(drafted.question)):
        yield Suggestion(section="question", lines=(question,), replaces=(brief.question,))
    if source and not brief.context and (problem := one_line(drafted.problem)):
        yield Suggestion(section="context", lines=(problem,))
    options = in_neutral_order(_new(drafted.options, ()))
    if source and brief.options == source.proposal.options and len(options) > 1 and not brief.evidence.shown:
        yield Suggestion(section="options", lines=options, replaces=brief.options)
        options = ()
    there = {name.rstrip("/"): name for name in (*names, *folders_of(names))}
    paths = [there[path] for said in drafted.paths if (path := said.strip("`").removeprefix("./").rstrip("/")) in there]
    added: dict[Section, list[str]] = {
        "options": _new(options, brief.options),
        "cruxes": _new(drafted.cruxes, brief.cruxes),
        "anti_brief": _new(drafted.anti_brief, brief.anti_brief),
        "evidence": _new(paths, brief.evidence.paths),
    }
    yield from (Suggestion(section=section, lines=(line,)) for section, lines in added.items() for line in lines)


def _new(lines: Sequence[str], held: Sequence[str]) -> list[str]:
    known = set(map(bare, held))
    return list({bare(line): one_line(line) for line in lines if bare(line) not in known}.values())[:MAX_DRAFTED]


def _reworded(checked: Checked, brief: Brief) -> list[Suggestion]:
    lines = brief.options_by_id | brief.cruxes_by_id
    found = {each.id.lower(): each for each in checked.unclear if each.rewording}
    return [
        Suggestion(
            section="options" if key in brief.options_by_id else "cruxes",
            lines=tuple(_new(found[key].rewording, ())),
            replaces=(line,),
            fault=found[key].fault,
            readings=tuple(_new(found[key].readings, ())),
        )
        for key, line in lines.items()
        if key in found
    ]
