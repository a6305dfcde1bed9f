"""Secrets in a column that is headed as such: CSV and its kin, Markdown tables, and SQL's INSERT and COPY."""

import re
from collections.abc import Generator, Iterator

from macprobe.evidence.secrets.assignments import is_message
from macprobe.evidence.secrets.hints import on_lines_of, places, starting_at
from macprobe.evidence.secrets.values import Span, stands_in

_HINTS = ("pass", "pwd", "secret", "token", "key")
_HEADING = re.compile(
    r"[\w ]{0,30}?(?:pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd)|secret|token"
    r"|(?:api|access|secret|private)[ _]?key)"
    r"(?:[ _]?(?:hash|digest))?",
    re.IGNORECASE,
)
_HEADER = re.compile(
    r"""^[+-]?[ \t|]*+[\w "'*`#./()-]{1,60}+(?P<gap>[,;\t|])[\w "'*`#./(),;\t|-]*+\r?\n""", re.MULTILINE
)
_CELLS = {
    gap: re.compile(rf"""[ ]*+(?:"(?P<quoted>(?:[^"\n]|"")*+)"[ ]*+|(?P<bare>[^{gap}\r\n]*+))(?:[{gap}]|\r?$)""")
    for gap in ",;\t|"
}
_ROW = re.compile(r"[^\r\n]++(?=\r?(?:\n|\Z))")
_DECORATION = " \t*`'\"+-"

_COPY = re.compile(r"COPY [\w.\"]{1,100}+ \((?P<columns>[^()\n]{1,2000}+)\) FROM stdin;\r?\n")
_INSERT = re.compile(r"""insert\s[\w\s."`\[\]]{1,100}+\((?P<columns>[^()]{1,2000}+)\)\s*+values""", re.IGNORECASE)
_SQL_VALUE = re.compile(
    r"""[\s+-]*+ (?: (?:\w++\()?[NE]?'(?P<value>(?:[^'\n]|'')*+)' )?
        (?: [^,()'] | '[^'\n]*+' | \([^()]{0,200}+\) ){0,200}+ (?: \)(?=,\s*+[^\s(]|\)) )? (?P<end>[,)])""",
    re.VERBOSE,
)
_SQL_ROW = re.compile(r"[\s,+-]*+\(")


def column_secrets(text: str) -> Iterator[Span]:
    hinted, position, copied = places(text, *_HINTS), 0, 0
    for header in on_lines_of(_HEADER, text, hinted):
        if header.start() < position:
            continue
        names = [text[slice(*cell)] for cell in _cells(header["gap"], text, header.start(), header.end() - 1)]
        if _is_header(header, names):
            position = yield from _rows(text, header.end(), header["gap"], _secret_columns(names))
    for copy in starting_at(_COPY, text, places(text, "copy ")):
        if copy.start() >= copied:
            copied = yield from _rows(text, copy.end(), "\t", _secret_columns(copy["columns"].split(",")))
    for insert in starting_at(_INSERT, text, places(text, "insert")):
        yield from _inserted(insert)


def _rows(text: str, position: int, gap: str, columns: set[int]) -> Generator[Span, None, int]:
    """Returns where the table ends."""
    while columns and (row := _ROW.match(text, position)):
        if len(cells := _cells(gap, text, *row.span())) <= max(columns):
            break
        position = text.find("\n", row.end()) + 1 or len(text)
        yield from (cells[column] for column in columns if _is_value(text[slice(*cells[column])]))
    return position


def _is_header(header: re.Match[str], names: list[str]) -> bool:
    """A list of parameters or of imports has commas too, but also a margin, spaces after them, or one at the end."""
    line = header[0].rstrip()
    if header["gap"] == "|":
        return not any("(" in name for name in names)
    is_code = line.lstrip("+-").startswith(("  ", "\t")) or line.endswith((",", ";", "(")) or "(" in names[0]
    return not is_code and all(name.count(" ") <= 2 for name in names) and (", " not in line or header.start() == 0)


def _secret_columns(names: list[str]) -> set[int]:
    return {place for place, name in enumerate(names) if _HEADING.fullmatch(name.strip(_DECORATION + "\r\n[]"))}


def _cells(gap: str, text: str, start: int, end: int) -> list[Span]:
    cells = []
    while start < end and (cell := _CELLS[gap].match(text, start, end)):
        part = "quoted" if cell["quoted"] is not None else "bare"
        first, value = cell.start(part), cell[part]
        cells.append((first + len(value) - len(value.lstrip(" `")), first + len(value.rstrip(" `"))))
        start = cell.end()
    return cells


def _is_value(value: str) -> bool:
    return len(value) >= 4 and not stands_in(value) and not is_message(value)


def _inserted(insert: re.Match[str]) -> Iterator[Span]:
    text, position, columns = insert.string, insert.end(), _secret_columns(insert["columns"].split(","))
    while columns and (row := _SQL_ROW.match(text, position)):
        position, place = row.end(), 0
        while cell := _SQL_VALUE.match(text, position):
            if place in columns and _is_value(cell["value"] or ""):
                yield cell.span("value")
            position, place = cell.end(), place + 1
            if cell["end"] == ")":
                break
