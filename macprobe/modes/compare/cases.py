"""What is to be compared, and who judges. Whatever would be refused is refused here, before anything is spent."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from macprobe.asking.clerks import clerks
from macprobe.errors import BadInput, Remedy
from macprobe.evidence.secrets import leads_to_secret_file
from macprobe.modes.harden.charter import MAX_CHARS, as_seen
from macprobe.modes.harden.document import hardening_of
from macprobe.records import headline
from macprobe.records.base import digest
from macprobe.records.brief import Brief
from macprobe.records.comparison import HARDENED, Entrant
from macprobe.records.family import UNKNOWN_FAMILY
from macprobe.records.seat import Panelist, Seat
from macprobe.records.settings import SEARCH_PERMISSION, Settings
from macprobe.records.text import plain
from macprobe.seats.keys import require_key
from macprobe.store import places, trust
from macprobe.store.dive import DiveFolder
from macprobe.store.files import read_text
from macprobe.store.workspace import Workspace

_TWO_FILES = Brief(title="Compare two documents", question="Which is better?", anti_brief=("Not their length",))


@dataclass(frozen=True)
class Start:
    """What the baselines are made from."""

    author: Seat
    text: str
    search: bool


@dataclass(frozen=True)
class Matchup:
    name: str
    folder: Path
    """Where the result is written."""
    brief: Brief
    subject: Entrant
    against: Entrant | Start
    judge: Seat
    independent: bool | None
    caveats: tuple[str, ...]

    @property
    def searches(self) -> bool:
        return isinstance(self.against, Start) and self.against.search

    @property
    def announcement(self) -> str:
        judging = f"{self.name}: {self.judge.name} judges, at {self.judge.destination}."
        return plain(judging + " The author searches the web, as in the hardening." * self.searches)


def prepare(workspace: Workspace, names: Sequence[str], judge: str | None) -> list[Matchup]:
    if any(os.path.isfile(places.under(workspace.root, name)) for name in names):  # noqa: PTH113
        if len(names) != 2:
            raise BadInput("Give two files, or any number of finished hardenings.")
        return [_of_files(workspace, names[0], names[1], judge)]
    dives = {dive.folder: dive for dive in map(workspace.open_any, names)}
    return [_of_hardening(workspace, dive, judge) for dive in dives.values()]


def _of_files(workspace: Workspace, one: str, other: str, named: str | None) -> Matchup:
    subject, rival = _given(workspace, one), _given(workspace, other)
    folder = places.state_home() / "comparisons" / digest(sorted([subject.text, rival.text]))[:16]
    judge = _judge(workspace.settings(), named, (), ())
    caveat = "Who wrote these files is not known, so the judge may not be independent."
    return Matchup(f"{one} against {other}", folder, _TWO_FILES, subject, rival, judge, None, (caveat,))


def _given(workspace: Workspace, name: str) -> Entrant:
    path = places.under(workspace.root, name)
    if leads_to_secret_file(path):
        raise BadInput(f"{name}: a secret file is never sent.")
    text = read_text(path)
    if not text.strip() or len(text) > MAX_CHARS or "\0" in text:
        raise BadInput(f"{name}: it must be text of 1 to {MAX_CHARS:,} characters.")
    return Entrant.of(name, as_seen(text))


def _of_hardening(workspace: Workspace, dive: DiveFolder, named: str | None) -> Matchup:
    state, hardening, settings = dive.state, hardening_of(dive), workspace.settings(dive)
    if state.stage != "done":
        raise BadInput(f"{state.id} is not finished.", Remedy("resume", state.id))
    charter = hardening.charter
    start = Start(_author(settings, charter.author), charter.text, bool(state.search))
    trust.require(dive.folder / "brief.md", [SEARCH_PERMISSION] * start.search)
    writers = [charter.author, *charter.reviewers, *(s for each in dive.rounds() for s in each.state.panel.values())]
    judge = _judge(settings, named, writers, {call.seat for call in state.calls})
    doubts = _dependence(judge, writers)
    caveats = (*doubts, *(f"In the hardening: {caveat}." for caveat in headline.caveats(state)))
    subject = Entrant.of(HARDENED, hardening.text, state.calls)
    return Matchup(state.id, dive.folder, state.brief, subject, start, judge, not doubts, caveats)


def _author(settings: Settings, author: Panelist) -> Seat:
    if author.trial:
        raise BadInput(
            f'The author "{author.name}" is a trial-size model, which cannot revise without findings, so there is no '
            "baseline.",
            Remedy("change_author"),
        )
    seat = settings.seats.get(author.name)
    if not seat or seat.label != author.model:
        raise BadInput(f'The baselines need the same author. Put seat "{author.name}" ({author.model}) back.')
    require_key(seat)
    return seat


def _judge(settings: Settings, named: str | None, writers: Sequence[Panelist], involved: Collection[str]) -> Seat:
    """The one named, else one of an outside family, and of those one that had no part in the hardening."""
    if named and named not in settings.seats:
        raise BadInput(f'The settings have no seat "{named}". They have: {", ".join(settings.seats)}.')
    able = [seat for seat in ([settings.seats[named]] if named else clerks(settings)) if not seat.trial]
    if not able:
        raise BadInput("The judge must be a full-size model with its key set. Add such a seat to macprobe.toml.")
    labs = [writer.family for writer in writers]
    judge = min(able, key=lambda s: (s.lab in labs[:1], s.lab in labs, s.lab == UNKNOWN_FAMILY, s.name in involved))
    require_key(judge)
    return judge


def _dependence(judge: Seat, writers: Sequence[Panelist]) -> list[str]:
    if unknown := [seat.name for seat in (judge.panelist, *writers) if seat.family == UNKNOWN_FAMILY]:
        return [f"The judge is not independent, as far as can be told: the family of {unknown[0]} is unknown."]
    kin = ", ".join(sorted({seat.name for seat in writers if seat.family == judge.lab}))
    return [f"The judge is not independent: its family, {judge.lab}, wrote or reviewed the document ({kin})."] * bool(
        kin
    )
