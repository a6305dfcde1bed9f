"""Starting a hardening: the document, and who writes, reviews and judges."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from macprobe.asking.clerks import clerk_for, clerks
from macprobe.errors import BadInput
from macprobe.evidence.secrets import leads_to_secret_file, redact
from macprobe.formats.brief import brief_markdown
from macprobe.method.brief.options import DiveOptions
from macprobe.method.tier1.panel import propose_panel, require_panel
from macprobe.records.brief import Brief
from macprobe.records.encoding import Encoding
from macprobe.records.hardening import Charter
from macprobe.records.seat import MAX_PANEL, USUAL_PANEL, Seat
from macprobe.records.settings import Settings
from macprobe.records.text import clip, plain
from macprobe.seats.keys import require_key
from macprobe.store.dive import DiveFolder
from macprobe.store.files import read_text
from macprobe.store.places import from_root, under
from macprobe.store.workspace import Workspace

MAX_CHARS = 300_000
USUAL_ROUNDS = 5
QUESTION = "What is wrong with this document, and is it ready to be put to the test?"
OPTIONS = ("Put it to the test: more polishing is worth less", "Polish it further")


def begin(
    workspace: Workspace,
    subject: str,
    anti_brief: Sequence[str],
    options: DiveOptions,
    *,
    rounds: int | None = None,
    reviewers: int = USUAL_PANEL,
    author: str | None = None,
) -> DiveFolder:
    """`subject` is a file, or a sentence that stands in for one. Nothing is sent yet."""
    text, file = _document(workspace, subject)
    if not (lines := tuple(redact(line.strip()) for line in anti_brief if line.strip())):
        raise BadInput("Say what the review is not about.")
    title = f"Harden {Path(file).name}" if file else clip(text, 80)
    brief = Brief(title=title, question=QUESTION, options=OPTIONS, anti_brief=lines, kind="hardening")
    settings = workspace.settings()
    writer, panel, judge = _cast(workspace, settings, brief, options.seats, reviewers, author)
    reviewing = tuple(seat.panelist for seat in panel)
    clerk = clerk_for(settings, None, reviewing)
    charter = Charter(
        text=text,
        file=file,
        encoding=Encoding.of(under(workspace.root, subject).read_bytes() if file else b""),
        author=writer.panelist,
        reviewers=reviewing,
        judge=judge.panelist if judge else None,
        clerk=clerk.panelist if clerk else None,
        rounds=rounds or USUAL_ROUNDS,
    )
    if options.search is None:
        options = replace(options, search=settings.search)
    return options.open(workspace, brief, brief_markdown(brief), None, charter)


def search_is_undecided(workspace: Workspace, options: DiveOptions) -> bool:
    """Neither a flag nor a setting says. Search then stays off, unless the operator is asked and agrees."""
    return options.search is None and "search" not in workspace.settings().model_fields_set


def as_seen(text: str) -> str:
    return redact(plain(text))


def _document(workspace: Workspace, subject: str) -> tuple[str, str | None]:
    path = under(workspace.root, subject)
    if os.path.isfile(path):  # noqa: PTH113 - a long sentence makes Path raise
        if leads_to_secret_file(path):
            raise BadInput(f"{subject}: a secret file is never sent.")
        text, file = read_text(path), from_root(workspace.root, path)
    elif subject and os.path.isdir(path):  # noqa: PTH112
        raise BadInput(f"{subject}: it is a folder, and a hardening takes one document. Name a file in it.")
    elif _looks_like_a_path(subject):
        raise BadInput(f"{subject}: there is no such file. To harden a claim, write it as a sentence.")
    else:
        text, file = subject.strip() + "\n", None
    if not text.strip() or len(text) > MAX_CHARS or "\0" in text:
        raise BadInput(f"{file or 'The sentence'}: it must be text of 1 to {MAX_CHARS:,} characters.")
    return as_seen(text), file


def _looks_like_a_path(subject: str) -> bool:
    unspaced_script = any(character >= "\u0e00" for character in subject)
    one_word = len(subject.split()) < 2 and not unspaced_script
    return one_word or subject.lower().endswith((".md", ".txt", ".rst", ".markdown", ".tex", ".adoc"))


def _cast(
    workspace: Workspace, settings: Settings, brief: Brief, named: Sequence[str], size: int, author: str | None
) -> tuple[Seat, list[Seat], Seat | None]:
    require_panel(settings, named)
    if author and author not in settings.seats:
        raise BadInput(f'The settings have no seat "{author}". They have: {", ".join(settings.seats)}.')
    ranked = [candidate.seat for candidate in propose_panel(settings, brief, workspace.past(), named)]
    willing = [seat for seat in ranked if seat.name != author and seat in settings.reviewers]
    panel = [seat for seat in ranked if seat.name in named][:MAX_PANEL] or willing[:size] or ranked[:1]
    writer = settings.seats[author] if author else min(ranked, key=lambda seat: (seat.trial, seat in panel))
    labs = {seat.lab for seat in panel}
    judge = min(clerks(settings), key=lambda seat: (seat.lab in labs, seat in panel, seat == writer), default=None)
    for seat in (writer, *panel):
        require_key(seat)
    return writer, panel, judge
