"""Average-linkage clustering by chains of nearest neighbours, which takes quadratic time."""

import numpy as np

from macprobe.method.gate.likeness.wording import Matrix


def average_linkage(scores: Matrix, at_least: float, largest: int) -> list[list[int]]:
    """Join groups while their mean score is high enough. A pair that scores minus infinity is never joined."""
    groups = _Groups(scores, largest)
    for start in range(len(scores)):
        while groups.sizes[start] and groups.pulls(start).max() >= at_least:
            groups.join(*groups.mutually_nearest(start))
    return [sorted(members) for members in groups.members.values()]


class _Groups:
    def __init__(self, scores: Matrix, largest: int) -> None:
        self._means, self._largest = scores.copy(), largest
        np.fill_diagonal(self._means, -np.inf)
        self.members = {place: [place] for place in range(len(scores))}
        self.sizes = np.ones(len(scores), int)

    def pulls(self, group: int) -> Matrix:
        fits = (self.sizes > 0) & (self.sizes <= self._largest - self.sizes[group])
        return np.where(fits, self._means[group], -np.inf)

    def mutually_nearest(self, start: int) -> tuple[int, int]:
        previous, current = start, int(self.pulls(start).argmax())
        while (pulls := self.pulls(current)).max() > pulls[previous]:
            previous, current = current, int(pulls.argmax())
        return previous, current

    def join(self, kept: int, gone: int) -> None:
        both = [kept, gone]
        self._means[kept] = self._means[:, kept] = np.average(self._means[both], axis=0, weights=self.sizes[both])
        self.sizes[both] = self.sizes[both].sum(), 0
        self.members[kept] += self.members.pop(gone)
