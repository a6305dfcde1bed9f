"""What a search found, and the earlier decisions on the paths in hand."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from macprobe.records.findable import Found, Hit, Match
from macprobe.records.text import clip, one_line
from macprobe.views.model.found import Dive, cautions, decision, notes, place, some_paths
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack

if TYPE_CHECKING:
    from macprobe.method.brief.precedents import Precedent


_DECIDED = "Decided before, on these paths"


def title_line(dive: Dive) -> Text:
    return Text.assemble((one_line(dive["title"]), "bold"), *((f"  {each}", "caution") for each in cautions(dive)))


def hit_detail(hit: Hit) -> RenderableType:
    dive = hit.summary
    decided = next((each for each in hit.matches if each.text == decision(dive)), None)
    facts = [
        (Text("dive", "muted"), Text(dive["dive"], "blue")),
        (Text("decision", "muted"), _marked(decided) if decided else Text(decision(dive))),
        *((Text(place(each), "muted"), _marked(each)) for each in hit.matches if each is not decided),
    ]
    facts += [
        (Text("moved", "muted"), Text(f"Ruling on {row}: {'; '.join(reasons)}", "caution"))
        for row, reasons in dive["moved"].items()
    ]
    return hanging(facts)


def found_page(found: Found) -> Group:
    parts: list[RenderableType] = []
    for hit in found.hits:
        parts += [title_line(hit.summary), Padding.indent(hit_detail(hit), 2), BLANK]
    said = [Text(note, "muted") for note in notes(found)]
    return stack([*parts, *said] if said else parts[:-1])


def precedents_page(precedents: Sequence["Precedent"], *, with_option: bool = False) -> Group:
    """`with_option` on the command line, where --accept sends one."""
    parts: list[RenderableType] = [heading(_DECIDED, "caution")]
    for (dive, paths, rulings), lesson, sent in precedents:
        unsent = "Seats are not told." + f" To tell them, start with --accept {lesson.id}" * with_option
        lines = [
            Text(decision(dive)),
            *(Text(clip(ruling, 200)) for ruling in rulings[:1]),
            Text(f"{dive['dive']} rests on {some_paths(paths)}.", "muted"),
            Text("Seats are told, in the brief." if sent else unsent, "muted"),
        ]
        parts += [title_line(dive), Padding.indent(stack(lines), 2)]
    return stack(parts)


def precedents_in_brief(precedents: Sequence["Precedent"]) -> Group:
    """Several get a line each, or they would push what is sent off the launch screen."""
    if len(precedents) == 1:
        return precedents_page(precedents)
    lines = [
        Text.assemble(
            ("Seats are told.  " if sent else "Not sent.  ", "muted"),
            title_line(decided.summary),
            f"  {decision(decided.summary)}",
            no_wrap=True,
            overflow="ellipsis",
        )
        for decided, _, sent in precedents
    ]
    return stack([heading(_DECIDED, "caution"), *lines])


def _marked(match: Match) -> Text:
    text = Text(match.text)
    for start, end in match.spans:
        text.stylize("accent.bold", start, end)
    return text
