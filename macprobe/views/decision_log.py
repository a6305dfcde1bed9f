"""The records of a numbered log, and its index."""

from collections.abc import Mapping, Sequence
from urllib.parse import quote

from macprobe.records.dive import DiveState
from macprobe.store.decision_log import LogLine, number_of
from macprobe.views.documents import decision_record
from macprobe.views.markdown import page
from macprobe.views.markdown.escaping import Verbatim


def log_record(state: DiveState, files: Mapping[str, str]) -> str:
    """`files` has each dive's record."""

    def name(dive: str) -> str:
        return f"ADR-{number_of(files[dive]):04}" if dive in files else dive

    shelving = state.shelving
    sides = {"Supersedes": shelving.supersedes, "Superseded by": shelving.superseded_by}
    links = [
        Verbatim(f"{side} [{name(dive)}]({quote(files[dive])}).")
        for side, dives in sides.items()
        for dive in dives
        if dive in files
    ]
    return decision_record(state, name, links, {"macprobe-dive": state.id})


def log_index(lines: Sequence[LogLine], files: Mapping[str, str]) -> str:
    """A title is Markdown already, so only what would break the table is escaped."""

    def cell(text: str) -> str:
        return text.strip().replace("\\|", "|").replace("|", "\\|")

    rows = [f"| [{each.number:04}]({quote(each.file)}) | {cell(each.title)} | {cell(each.status)} |" for each in lines]
    given = [f"<!-- macprobe-dive {dive} {file} -->" for file, dive in sorted((f, d) for d, f in files.items())]
    return page("log", rows=map(Verbatim, rows), given=map(Verbatim, given))
