"""Checking a packet's citations and sealing it, wherever it was written."""

import asyncio
from collections.abc import Callable, Iterable
from functools import cache

from macprobe.asking.run import Run
from macprobe.evidence.citations import check
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.secrets import redact
from macprobe.records.packet import Citation, Packet
from macprobe.records.sealed import CheckedCitation, Reading, SealedPacket
from macprobe.records.seat import Panelist
from macprobe.store import trust
from macprobe.store.permissions import check_permission


async def seal(run: Run, author: Panelist, packet: Packet, reading: Reading, *, blind: bool) -> SealedPacket:
    sealed = await checked_packet(run, author, packet, reading, blind=blind)
    run.dive.seal_packet(sealed)
    return sealed


async def checked_packet(run: Run, author: Panelist, packet: Packet, reading: Reading, *, blind: bool) -> SealedPacket:
    sealed = await asyncio.to_thread(_checked, await run.evidence(), author, packet, reading, blind=blind)
    commands = (claim.check.command for claim in sealed.packet.claims if claim.check)
    trust.grant(run.dive.folder / "brief.md", map(check_permission, commands))
    return sealed


def _checked(
    evidence: FrozenEvidence, author: Panelist, packet: Packet, reading: Reading, *, blind: bool
) -> SealedPacket:
    packet = without_secrets(packet)
    reading = reading.model_copy(update={"dropped": tuple(map(redact, reading.dropped))})
    return SealedPacket(
        author=author,
        blind=blind,
        packet=packet,
        checked=tuple(checked_in(evidence, claim.citations, reading) for claim in packet.claims),
        frozen_paths=_frozen_paths(packet, evidence),
        reading=reading,
    )


def _frozen_paths(packet: Packet, evidence: FrozenEvidence) -> dict[int, tuple[str, ...]]:
    claims = enumerate(packet.claims, 1)
    return {number: paths for number, claim in claims if (paths := evidence.names.named_in(claim.text))}


def without_secrets(packet: Packet) -> Packet:
    """Whoever wrote it elsewhere may have read the live tree, and a packet is committed."""
    return Packet.model_validate(_redacted(packet.model_dump(), cache(redact)))  # many of its words repeat


def _redacted(value: object, screen: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        return {key: _redacted(each, screen) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted(each, screen) for each in value]
    return screen(value) if isinstance(value, str) else value


def checked_in(
    evidence: FrozenEvidence, citations: Iterable[Citation], reading: Reading
) -> tuple[CheckedCitation, ...]:
    found_live = {source.url.rstrip("/") for source in reading.web}
    live = {"live": True, "problem": "from its web search, and not in the freeze"}
    return tuple(
        each.model_copy(update=live) if not each.located and each.cited.source.rstrip("/") in found_live else each
        for each in (check(citation, evidence) for citation in citations)
    )
