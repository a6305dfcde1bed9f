"""The pictures that one seat is shown: some with the question, and others when it asks."""

import asyncio
from collections.abc import Sequence

from pydantic import Field

from macprobe.asking.caller import SeatCaller
from macprobe.asking.prompts import prompt
from macprobe.errors import BadInput
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.pointing import labelled
from macprobe.records.freeze import Picture
from macprobe.records.packet import Written
from macprobe.records.screenshot import width_of
from macprobe.records.sealed import CheckedCitation
from macprobe.seats.wire import Json

MAX_AT_FIRST = 12
MAX_ASKED_FOR = 12


class ViewPicture(Written):
    """See a picture in the frozen evidence that you have not been shown."""

    source: str
    picture: str = Field("", description="Its label.")


class Album:
    def __init__(
        self, evidence: FrozenEvidence, caller: SeatCaller, cited: Sequence[CheckedCitation] = (), *, sees: bool = False
    ) -> None:
        self._evidence, self._caller = evidence, caller
        self.every = evidence.pictures()
        self.shown = shown_first(evidence.picture_turns(), cited) if sees else []
        self._unsent, self._most = list(self.shown), len(self.shown) + MAX_ASKED_FOR

    @property
    def unseen(self) -> list[Picture]:
        seen = {picture.sha256 for picture in self.shown}
        return [picture for picture in self.every if picture.sha256 not in seen]

    @property
    def screenshot_labels(self) -> list[str]:
        return sorted({picture.label for picture in self.every if width_of(picture)})

    async def view(self, asked: ViewPicture) -> str:
        if not (meant := self._evidence.names.resolve(asked.source)):
            raise BadInput(f'the freeze has no source "{asked.source}"')
        there = self._evidence.pictures_of(meant.source)
        if not (pictures := labelled(asked.picture or meant.remark, there)):
            raise BadInput(f"the pictures of {meant.source} are: {', '.join(p.label for p in there) or 'none'}")
        if not (picture := next((each for each in pictures if each not in self.shown), None)):
            raise BadInput("you have been shown it")
        if len(self.shown) >= self._most:
            raise BadInput(f"no more than {MAX_ASKED_FOR} pictures may be asked for")
        self.shown.append(picture)
        self._unsent.append(picture)
        return prompt("picture_follows")

    async def before(self, text: str) -> str | list[Json]:
        """A user's message: the pictures that are still to be sent, each under its label, and then the text."""
        pictures, self._unsent = self._unsent, []
        parts = [part for each in pictures for part in await asyncio.to_thread(self._parts, each)]
        return [*parts, *[{"type": "text", "text": text}] * bool(text)] if parts else text

    def _parts(self, picture: Picture) -> list[Json]:
        evidence = self._evidence
        size, option = evidence.shown_size(picture), evidence.option_of(picture.source)
        label = prompt("picture", picture=picture, size=size, option=option)
        return [{"type": "text", "text": label}, self._caller.attach(evidence.png(picture))]


def shown_first(turns: list[list[Picture]], cited: Sequence[CheckedCitation] = ()) -> list[Picture]:
    """Whole turns, so that no option is shown more than another. A cited picture comes first, with its turn."""
    wanted = list(dict.fromkeys(picture for citation in cited for picture in citation.pictures))
    duplicates = [[picture] for picture in wanted if not any(picture in turn for turn in turns)]
    chosen: list[Picture] = []
    for turn in sorted(duplicates + turns, key=set(wanted).isdisjoint):
        if chosen and len(chosen) + len(turn) > MAX_AT_FIRST:
            break
        chosen += turn
    return chosen
