"""Seats that macprobe does not call: a person, or a chat in a browser."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from macprobe.asking.run import Run
from macprobe.errors import BadInput
from macprobe.evidence.reader import Reader
from macprobe.evidence.relevance import joined
from macprobe.evidence.secrets import redact
from macprobe.formats.answers import meant_as_json, read_packet
from macprobe.formats.prose import authored, read_prose
from macprobe.formats.prose.review import Review
from macprobe.formats.replies.scanning import without_reasoning
from macprobe.method.checks.checking import run_checks
from macprobe.method.equipment import equipped
from macprobe.method.gate.draft import draft
from macprobe.method.tier1.filing import checked_packet, without_secrets
from macprobe.method.tier1.review import packet_question
from macprobe.records.brief import Brief
from macprobe.records.sealed import Reading
from macprobe.records.seat import Panelist
from macprobe.store.consent import require_consent
from macprobe.store.files import read_text


async def exported_brief(run: Run, lens: str | None, chars: int) -> str:
    """The very prompt that a seat without tools gets."""
    require_consent(run.dive)
    brief, evidence = run.dive.state.brief, await run.evidence()
    reader = Reader(evidence, has_tools=False)
    passages = joined(await asyncio.to_thread(reader.opening, brief.subject, chars))
    shown = {"passages": passages, "contents": reader.contents(), "freeze": evidence.freeze}
    async with equipped(packet_question(brief, lens), run, evidence, "outside") as question:
        return question.opening(has_tools=False, **shown)


def read_review(path: Path, brief: Brief) -> Review:
    text, dropped = read_text(path), list[str]()
    try:
        if path.suffix.lower() == ".json" or meant_as_json(authored(text)):
            packet = read_packet(text, brief, dropped)
            return Review(without_secrets(packet), dropped=tuple(map(redact, dropped)))
        return read_prose(redact(without_reasoning(text)), brief)
    except BadInput as error:
        raise BadInput(f"{path}: {str(error).rstrip('.')}.") from None


@dataclass(frozen=True)
class Corrections:
    """What the filer says that a prose review means."""

    choice: str | None = None
    sides: Sequence[str] = ()
    """Each as "x1=against"."""
    blockers: Sequence[str] = ()
    not_blockers: Sequence[str] = ()

    def applied(self, review: Review, brief: Brief) -> Review:
        if review.original is None and self != Corrections():
            raise BadInput("Only the reading of prose can be corrected. A packet in JSON is filed as it is.")
        if both := set(self.blockers) & set(self.not_blockers):
            raise BadInput(f"{min(both)} is given both as a blocker and as none.")
        if self.choice is not None:
            review = review.with_choice(self.choice, brief)
        for crux, _, side in (each.lower().partition("=") for each in self.sides):
            review = review.with_side(crux, side, brief)
        for claim in (*self.blockers, *self.not_blockers):
            review = review.with_blocker(claim, claim in self.blockers)
        return review


async def file_review(run: Run, review: Review, author: Panelist, *, blind: bool) -> None:
    """Filing the same answer again only finishes what a kill left undone."""
    checked = await checked_packet(run, author, review.packet, Reading(dropped=review.dropped), blind=blind)
    sealed = checked.model_copy(update={"original": review.original, "corrected": review.corrected})
    if run.dive.state.packets.get(author.name) != sealed:
        run.dive.seal_packet(sealed)
    await (draft(run) if run.dive.state.draft else run_checks(run))
