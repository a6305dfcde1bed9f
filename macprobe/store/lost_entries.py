"""Entries that git has seen and the journal lacks. Hashes cannot show that an end is missing, but git's copies can."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from git import Git

from macprobe.records.journal import Entry
from macprobe.store import journal_lines

MOST_COMMITS = 200
"""Of those that touch the journal. Git reads the whole file for each."""
_IN_USE = ("HEAD", "MERGE_HEAD", ":2", ":3")
"""The last two are the sides of a conflict, in a rebase, a cherry-pick or a stash too."""
_SETTINGS = ["safe.bareRepository=explicit", "log.follow=false", "log.diffMerges=separate", "log.showSignature=false"]
_PLAIN_DIFFS = ("-m", "-U0", "--text", "--full-index", "--no-color", "--no-ext-diff", "--no-textconv", "--format=")


class Lost(NamedTuple):
    entry: Entry
    copy: str
    """What `git show` takes, in the dive's folder, to print a journal that has it."""
    as_advised: bool
    """Format 1 could not be merged, and its manual said to keep one side."""


def lost_entries(path: Path, reading: journal_lines.Reading) -> list[Lost]:
    """Only those that follow from the journal's own, since another dive may once have had this folder."""
    git = Git(path.parent)
    git.set_persistent_git_options(c=_SETTINGS)
    here = {entry.id for entry in reading.entries}
    in_use = _lacking(_lines_in_use(git, path.name), here)
    copies = _lacking(_lines_removed(git, path.name), here) | in_use
    if not copies:
        return []
    both = journal_lines.read(b"\n".join([*reading.parsed, *copies]), reading.parsed)
    lines = {entry.id: line for line, entry in both.parsed.items()}
    lost = []
    for entry in both.entries:
        if entry.id not in here and entry.after and here.issuperset(entry.after):
            here.add(entry.id)
            line = lines[entry.id]
            lost.append(Lost(entry, copies[line], journal_lines.is_format_1(line) and line not in in_use))
    return lost


def copies_to_restore(lost: Sequence[Lost]) -> list[str]:
    """A copy that has an entry has those before it."""
    followed = {parent for each in lost for parent in each.entry.after}
    return list(dict.fromkeys(each.copy for each in lost if each.entry.id not in followed))


def _lacking(lines: Iterator[tuple[bytes, str]], here: set[str]) -> dict[bytes, str]:
    return {line.strip(): copy for line, copy in lines if (key := journal_lines.stated_id(line)) and key not in here}


def _lines_in_use(git: Git, name: str) -> Iterator[tuple[bytes, str]]:
    for copy in (f"{revision}:./{name}" for revision in _IN_USE):
        content = git.cat_file("blob", copy, with_exceptions=False, stdout_as_string=False)
        yield from ((line, copy) for line in content.split(b"\n"))


def _lines_removed(git: Git, name: str) -> Iterator[tuple[bytes, str]]:
    """By any commit, and by a merge from either of its sides."""
    commits = ("--full-history", f"--max-count={MOST_COMMITS}", "--ignore-missing", "HEAD", "MERGE_HEAD")
    log = git.log(*_PLAIN_DIFFS, *commits, "--", name, with_exceptions=False, stdout_as_string=False)
    before = ""
    for line in log.split(b"\n"):
        if line.startswith(b"index "):
            before = line.removeprefix(b"index ")[:12].decode()
        elif line.startswith(b"-"):
            yield line[1:], before
