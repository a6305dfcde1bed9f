"""Checking a packet's citations and sealing it, wherever it was written."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.evidence.citations import check
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.secrets import redact
from macprobe.records.answers import meant_as_json, read_packet
from macprobe.records.packet import Citation, Packet
from macprobe.records.prose import packet_from_prose
from macprobe.records.replies.scanning import without_reasoning
from macprobe.records.sealed import CheckedCitation, Reading, SealedPacket
from macprobe.records.seat import Panelist
from macprobe.records.text import counted
from macprobe.stages.run import Run
from macprobe.store.files import read_text
from macprobe.store.views import write_views


async def file_packet(run: Run, path: Path, author: Panelist, *, blind: bool) -> None:
    """File an answer that was written elsewhere, as JSON or as prose."""
    text, brief, dropped = read_text(path), run.dive.state.brief, list[str]()
    try:
        original = None if path.suffix.lower() == ".json" or meant_as_json(text) else redact(without_reasoning(text))
        packet = read_packet(text, brief, dropped) if original is None else packet_from_prose(original, brief)
    except BadInput as error:
        raise BadInput(f"{path}: {str(error).rstrip('.')}.") from None
    await seal(run, author, packet, Reading(dropped=tuple(dropped)), blind=blind, original=original)
    write_views(run.dive)


async def seal(
    run: Run, author: Panelist, packet: Packet, reading: Reading, *, blind: bool, original: str | None = None
) -> SealedPacket:
    evidence, packet = await run.evidence(), Packet.model_validate(_redacted(packet.model_dump()))
    reading = reading.model_copy(update={"dropped": tuple(map(redact, reading.dropped))})
    checked = await asyncio.to_thread(lambda: tuple(checked_in(evidence, c.citations, reading) for c in packet.claims))
    sealed = SealedPacket(
        author=author, blind=blind, packet=packet, checked=checked, reading=reading, original=original
    )
    run.dive.seal_packet(sealed)
    return sealed


def _redacted(value: object) -> object:
    """Whoever wrote it elsewhere may have read the live tree, and a packet is committed."""
    if isinstance(value, dict):
        return {key: _redacted(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_redacted, value))
    return redact(value) if isinstance(value, str) else value


def checked_in(
    evidence: FrozenEvidence, citations: Iterable[Citation], reading: Reading
) -> tuple[CheckedCitation, ...]:
    found_live = {source.url.rstrip("/") for source in reading.web}
    live = {"live": True, "problem": "from its web search, and not in the freeze"}
    return tuple(
        each.model_copy(update=live) if not each.located and each.cited.source.rstrip("/") in found_live else each
        for each in (check(citation, evidence) for citation in citations)
    )


def filing_summary(sealed: SealedPacket) -> str:
    citations = [citation for checked in sealed.checked for citation in checked]
    found = f"{sum(citation.located for citation in citations)} of {counted(len(citations), 'citation')} found"
    dropped = f", {counted(len(sealed.reading.dropped), 'value')} dropped" if sealed.reading.dropped else ""
    return f"sealed: {counted(len(sealed.checked), 'claim')}, {found if citations else 'no citations'}{dropped}"
