"""How an outside answer was read, before it is sealed."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from macprobe.formats.prose.review import CHOICE, Review
from macprobe.records.brief import Brief
from macprobe.records.packet import UNSURE
from macprobe.records.text import clip, counted
from macprobe.views.terminal import marks
from macprobe.views.terminal.layout import BLANK, hanging, heading
from macprobe.views.terminal.packets import SEVERITY_STYLES

_CLAIM_CHARS = 160


def review_page(review: Review, brief: Brief, *, every_claim: bool = False) -> Group:
    """Without `every_claim`, only the blockers and the claims that were doubted or corrected."""
    marked = {*review.blockers, *review.doubts, *review.corrected}
    claims = hanging(
        _line(review, key, Text(f"{claim.severity:7}", SEVERITY_STYLES[claim.severity]), clip(claim.text, _CLAIM_CHARS))
        for key, claim in review.claims.items()
        if every_claim or key in marked
    )
    counts = f"{counted(len(review.claims), 'claim')}, {counted(len(review.blockers), 'blocker')}"
    listed: list[RenderableType] = [claims, BLANK] if claims.row_count else []
    stances = hanging([*_stances(review, brief), (Text("claims", "muted"), Text(counts))])
    return Group(BLANK, heading("How it was read"), *listed, stances, BLANK)


def corrections_hint(review: Review, brief: Brief) -> Group:
    crux = next(iter(brief.cruxes_by_id), None)
    claim = next((key for key in review.doubts if key in review.claims), next(iter(review.claims), None))
    option = next(iter(brief.options_by_id), None)
    hints = {
        f"choice {option or 'WORDS'}": "sets the choice: an option, other words, or unsure",
        crux and f"{crux} against": "sets a side: for, against or unsure",
        claim: "makes that claim a blocker, or no longer one",
        "quit": "files nothing",
    }
    return Group(hanging((Text(typed, "accent"), Text(does, "muted")) for typed, does in hints.items() if typed))


def _stances(review: Review, brief: Brief) -> Iterator[tuple[Text, Table]]:
    choice = review.packet.choice
    style = "caution.bold" if choice == UNSURE else "accent.bold"
    if choice in (UNSURE, *brief.options_by_id):
        yield _line(review, CHOICE, Text(f"{choice:7}", style), brief.options_by_id.get(choice, ""))
    else:
        yield _line(review, CHOICE, Text("other  ", style), choice)
    for crux, text in brief.cruxes_by_id.items():
        side = review.packet.cruxes.get(crux)
        yield _line(review, crux, Text(f"{side or 'silent':7}", marks.side_style(side) if side else "muted"), text)


def _line(review: Review, key: str, reading: Text, words: str) -> tuple[Text, Table]:
    parts = [Text(words), Text(f"? {review.doubts[key]}" if key in review.doubts else "", "caution")]
    if key in review.corrected:
        parts.append(Text("corrected by you", "muted"))
    return Text(key, "muted"), hanging([(reading, Text("\n").join(filter(None, parts)))])
