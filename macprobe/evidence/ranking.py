"""Ordering passages by what they have to do with a question: files first, then their passages, then one hop."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.passages import passages_of
from macprobe.evidence.query import Query
from macprobe.records.passage import Passage
from macprobe.records.text import terms

MAX_RANKED_BYTES = 2_000_000
ENOUGH_FILES = 50
FOLLOWED_NAMES = 3
MAX_USERS = 30
"""A name in more files than this says nothing about any of them."""
USE_SHARE = 0.5
"""What a use of the best name gains, as a share of the best passage's score."""
SIDELINED = 0.3
TESTS = 0.5
"""Tests repeat the words of the code that they test, and decide less."""

_GENERATED = r"""
      (?:^|/) (?: vendor(?:ed)? | _vendor | third[_-]party | node_modules | dist | (?:__)?generated(?:__)?
                | __snapshots__ | [^/]+\.(?:egg|dist)-info ) /
    | (?: \.(?:map|lock[b]?|lockfile|snap|svg|pb\.\w+) | [.-](?:min|lock|generated)\.\w+ | _pb2(?:_grpc)?\.pyi?
        | go\.(?:work\.)?sum | shrinkwrap\.json | Package\.resolved ) $
    """
_REPETITIVE = r"""
      (?:^|/) (?: releases | release[_-]?notes | changelogs? ) /
    | (?:^|/) (?: locales? | translations | i18n | l10n ) / (?: [^/]+/ | [a-z]{2}(?:[_-]\w+)?\.\w+$ )
    | (?:^|/) (?: changelog | changes | history | news | authors | licen[sc]e ) (?:\.(?:md|rst|txt))? $
    | \.(?:pot?|xliff) $
    """
GENERATED_PATH = re.compile(_GENERATED, re.IGNORECASE | re.VERBOSE)
_SIDELINED = re.compile(f"{_GENERATED}|{_REPETITIVE}", re.IGNORECASE | re.VERBOSE)
_TEST = re.compile(r"(?:^|/)(?:tests?/|__tests__/|test_)|[._](?:test|spec)\.\w+$")
_DEFINITION = re.compile(
    r"\b(?:def|class|function|func|fn|fun|struct|interface|const)[ ](?:\([^()\n]{0,80}\)[ ])?(\w{5,})"
)


class ScoredPassage(NamedTuple):
    score: float
    passage: Passage


def ranked(evidence: FrozenEvidence, sources: list[str], subject: str) -> list[ScoredPassage]:
    """The best first. Of very many sources, only the most promising are in it."""
    return evidence.remembered((subject, *sources), lambda: _Ranking(evidence, sources, subject).passages())


class _Ranking:
    def __init__(self, evidence: FrozenEvidence, sources: list[str], subject: str) -> None:
        self._evidence, self._sources, self._query = evidence, sources, Query.of(subject)
        self._subject = subject
        self._fits = sum(evidence.sizes[source] for source in sources) <= MAX_RANKED_BYTES
        counts = {source: self._query.in_file(source.encode() + b"\n" + text) for source, text in self._texts()}
        holders = Counter(clue for found in counts.values() for clue in found)
        self._worth = {
            clue: weight * math.log(1 + len(counts) / (1 + holders[clue]))
            for clue, weight in self._query.weights.items()
        }
        usual = sum(evidence.sizes[source] for source in counts) / max(len(counts), 1) or 1
        self._files = {
            s: self._score(found, evidence.sizes[s] / usual) * self._standing(s) for s, found in counts.items()
        }

    def passages(self) -> list[ScoredPassage]:
        shortlist = self._shortlist()
        scored = list(self._scored(shortlist))
        fits = self._defined(_best_first(scored))
        uses = self._uses(list(fits))
        scored += self._scored(sorted({source for users in uses.values() for source in users} - set(shortlist)))
        best = max((each.score for each in scored), default=0)
        shares = {name: best * USE_SHARE * fits[name] * 0.8**rank for rank, name in enumerate(uses)}
        gained = (ScoredPassage(score + _gain(p, uses, shares) * self._standing(p.source), p) for score, p in scored)
        return _best_first(gained)

    def _texts(self) -> Iterable[tuple[str, bytes]]:
        """A large repository is too slow to redact whole, so there it is raw text that picks the files to read."""
        evidence = self._evidence
        wanted = [s for s in self._sources if self._fits or self._standing(s) > SIDELINED] or self._sources
        raw = set() if self._fits else set(filter(evidence.is_tracked, wanted))
        yield from ((source, "\n".join(evidence.lines(source)).encode()) for source in wanted if source not in raw)
        yield from evidence.unredacted(sorted(raw))

    def _shortlist(self) -> list[str]:
        shortlist: list[str] = []
        room = MAX_RANKED_BYTES
        for source in sorted(self._sources, key=lambda source: -self._files.get(source, 0)):
            if not self._fits and len(shortlist) >= ENOUGH_FILES and room < MAX_RANKED_BYTES / 2:
                break
            if self._evidence.sizes[source] <= room:
                shortlist.append(source)
                room -= self._evidence.sizes[source]
        return shortlist

    def _scored(self, sources: list[str]) -> Iterable[ScoredPassage]:
        best_file = max(self._files.values(), default=0) or 1
        for source in sources:
            standing = self._standing(source) * (1 + self._files.get(source, 0) / best_file)
            in_name = self._score(self._query.in_passage(source), 1) / 3
            for passage in passages_of(self._evidence, source):
                text = passage.text
                yield ScoredPassage(
                    standing * (in_name + self._score(self._query.in_passage(text), len(text) / 700)), passage
                )

    def _standing(self, source: str) -> float:
        """Generated, vendored and translated files and release notes repeat the words of everything else."""
        if source.rpartition("/")[2] in self._subject:
            return 1
        return SIDELINED if _SIDELINED.search(source) else TESTS if _TEST.search(source) else 1

    def _score(self, counts: Mapping[str, int], length: float) -> float:
        """BM25. `length` is in usual lengths."""
        damping = 1.2 * (0.5 + 0.5 * length)
        return sum(self._worth[clue] * count / (count + damping) for clue, count in counts.items())

    def _defined(self, scored: list[ScoredPassage]) -> dict[str, float]:
        """Names that good passages define and that are made of the question's words. The closest gets 1."""
        names = dict.fromkeys(name for _, passage in scored[:30] for name in _DEFINITION.findall(passage.text))
        fits = {name: self._fit(name) for name in names if "test" not in terms(name)}
        closest = Counter(fits).most_common(FOLLOWED_NAMES)
        return {name: fit / closest[0][1] for name, fit in closest if fit > closest[0][1] / 2}

    def _fit(self, name: str) -> float:
        clues = self._query.in_passage(name)
        share = sum(word in clues for word in terms(name)) / (len(terms(name)) or 1)
        return share * sum(self._worth[clue] for clue in clues) if len(clues) > 1 else 0

    def _uses(self, names: list[str]) -> dict[str, set[str]]:
        wanted = set(self._sources)
        holders = [source for source in self._evidence.containing(names) if source in wanted]
        texts = dict(self._evidence.unredacted(list(filter(self._evidence.is_tracked, holders))))
        texts |= {source: "\n".join(self._evidence.lines(source)).encode() for source in holders if source not in texts}
        uses = {name: {source for source in holders if name.encode() in texts[source]} for name in names}
        return {name: users for name, users in uses.items() if len(users) <= MAX_USERS}


def _gain(passage: Passage, uses: dict[str, set[str]], shares: dict[str, float]) -> float:
    """An import alone shows nothing of how a name is used."""
    names = [name for name, users in uses.items() if passage.source in users]
    lines = [line for line in passage.lines if "import " not in line] if names else []
    used = (shares[name] for name in names if any(name in line for line in lines))
    return max(used, default=0)


def _best_first(scored: Iterable[ScoredPassage]) -> list[ScoredPassage]:
    return sorted(scored, key=lambda each: -each.score)
