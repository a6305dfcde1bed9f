"""What sets a round's review apart from any other blind round: its task, and the reviewer's own history."""

import re
from dataclasses import replace
from functools import partial

from macprobe.asking.conversation import Question
from macprobe.asking.interview import critique
from macprobe.evidence.citations import check
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.formats.prose import read_prose
from macprobe.records.hardening import DOCUMENT
from macprobe.records.packet import MAX_CITATIONS, Citation, Claim, Packet
from macprobe.store.dive import DiveFolder

LEAST_PROSE_CHARS = 400
"""Anything shorter is more likely an excuse than a review."""
_QUOTED = re.compile(r'["“]([^"“”\n]{12,400})["”]')


def review_question(usual: Question[Packet], dive: DiveFolder, seat: str, evidence: FrozenEvidence) -> Question[Packet]:
    brief = dive.state.brief
    earlier = (each.state for each in dive.whole.rounds()[: dive.state.round - 1])
    history = {state.round: state.packets[seat].packet for state in earlier if seat in state.packets}

    def from_prose(text: str) -> Packet | None:
        """A model that has searched often answers in prose."""
        if len(text) < LEAST_PROSE_CHARS:
            return None
        packet = read_prose(text, brief).packet
        return packet.model_copy(update={"claims": tuple(_with_quotes(claim, evidence) for claim in packet.claims)})

    values: dict[str, object] = {"brief": brief, "history": history}
    return replace(usual, template="review", values=values, from_prose=from_prose, interview=partial(critique, brief))


def _with_quotes(claim: Claim, evidence: FrozenEvidence) -> Claim:
    quoted = (Citation(source=DOCUMENT, quote=quote.strip(".,")) for quote in _QUOTED.findall(claim.text)[:10])
    found = (citation for citation in quoted if check(citation, evidence).located)
    return claim.model_copy(update={"citations": (*claim.citations, *found)[:MAX_CITATIONS]})
