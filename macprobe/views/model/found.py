"""A dive that a search found, in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from macprobe.records.findable import Found, Hit, Match
from macprobe.records.freeze import NAMED
from macprobe.records.listing import stage_word
from macprobe.records.map.row import DECISION
from macprobe.records.text import counted

Dive = Mapping[str, Any]


def decision(dive: Dive) -> str:
    return str(dive["answer"]["verdict"]) if dive["answer"] else f"No decision yet; it is at {stage_word(dive)}."


def cautions(dive: Dive) -> list[str]:
    """Why its decision may no longer hold."""
    superseded = [f"superseded by {later}" for later in dive["superseded_by"]]
    return [*superseded, *["archived"] * dive["archived"], *["ground moved"] * bool(dive["moved"])]


def place(match: Match) -> str:
    row = "reasons" if match.row == DECISION else match.row
    on_rows = {"ruling": f"ruling on {match.row}", "comment": f"comment on {match.row}", "row": row}
    return (on_rows | {"option": f"option {match.row}", "decision": "choice"}).get(match.part, match.part)


def some_paths(paths: Sequence[str]) -> str:
    return ", ".join(paths[:NAMED]) + f" and {len(paths) - NAMED:,} more" * (len(paths) > NAMED)


def notes(found: Found) -> list[str]:
    said = {
        "No dive has these words or paths.": not found.total,
        "No dive has all of these words. These have the most.": found.partly,
        f"The best {len(found.hits):,} of {found.total:,}.": len(found.hits) < found.total,
        f"{counted(len(found.unread), 'dive')} could not be read: {some_paths(found.unread)}.": found.unread,
    }
    return [note for note, applies in said.items() if applies]


def hit_report(hit: Hit) -> dict[str, Any]:
    """As `list --json` has it, and more."""
    return hit.summary | {"decision": decision(hit.summary), "matches": [each._asdict() for each in hit.matches]}


def hit_for_agent(hit: Hit) -> dict[str, Any]:
    dive = hit.summary
    told = {"dive": dive["dive"], "title": dive["title"], "opened": dive["opened"][:10], "decision": decision(dive)}
    matches = [f"{place(each)}: {each.text}" for each in hit.matches]
    return told | {"matches": matches} | ({"is": cautions(dive), "moved": dive["moved"]} if cautions(dive) else {})
