"""What sets a round's review apart from other blind rounds: its task, the reviewer's own history, and what changed."""

import re
from dataclasses import replace
from functools import partial

from macprobe.asking.interview import critique
from macprobe.asking.question import Question
from macprobe.evidence.citations import check
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.raw import RawFolder
from macprobe.formats.prose import read_prose
from macprobe.modes.harden.differences import differences
from macprobe.modes.harden.document import hardening_of
from macprobe.records.hardening import DOCUMENT
from macprobe.records.packet import MAX_CITATIONS, Citation, Claim, Packet
from macprobe.records.pending import left_to_operator
from macprobe.store.dive import DiveFolder
from macprobe.store.files import read_text

LEAST_PROSE_CHARS = 400
"""Anything shorter is more likely an excuse than a review."""
_QUOTED = re.compile(r'["“]([^"“”\n]{12,400})["”]')


def review_question(usual: Question[Packet], dive: DiveFolder, seat: str, evidence: FrozenEvidence) -> Question[Packet]:
    brief = dive.state.brief
    earlier = [each for each in dive.whole.rounds()[: dive.state.round - 1] if seat in each.state.packets]

    def from_prose(text: str) -> Packet | None:
        """A model that has searched often answers in prose."""
        if len(text) < LEAST_PROSE_CHARS:
            return None
        packet = read_prose(text, brief).packet
        return packet.model_copy(update={"claims": tuple(_with_quotes(claim, evidence) for claim in packet.claims)})

    values: dict[str, object] = {
        "brief": brief,
        "history": {each.state.round: each.state.packets[seat] for each in earlier},
        "waiting": {
            (each.state.round, key)
            for each in earlier
            for key in left_to_operator(dive.whole.state, each.state)
            if key in {said.id for said in each.state.packets[seat].statements}
        },
        "changes": differences(_reviewed_in(earlier[-1]), list(evidence.lines(DOCUMENT))) if earlier else [],
    }
    unasked = (*usual.unasked, "conditions", "unknowns", "options", "check")
    return replace(
        usual,
        template="review",
        values=values,
        unasked=unasked,
        from_prose=from_prose,
        interview=partial(critique, brief),
    )


def _reviewed_in(earlier: DiveFolder) -> list[str]:
    """A clone lacks the frozen copy. It has the text that the author was given, which a rejection may have altered."""
    state = earlier.state
    assert state.freeze
    frozen = RawFolder(earlier.raw).path(state.freeze.stored[0].sha256, ".txt")
    text = read_text(frozen) if frozen.is_file() else hardening_of(earlier.whole).of_round(state.round)[0].before
    return text.removesuffix("\n").split("\n")


def _with_quotes(claim: Claim, evidence: FrozenEvidence) -> Claim:
    quoted = (Citation(source=DOCUMENT, quote=quote.strip(".,")) for quote in _QUOTED.findall(claim.text)[:10])
    found = (citation for citation in quoted if check(citation, evidence).located)
    return claim.model_copy(update={"citations": (*claim.citations, *found)[:MAX_CITATIONS]})
