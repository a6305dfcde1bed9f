"""How alike texts are in their letters: the cosine of TF-IDF over short runs of bytes."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

MAX_BYTES = 1_200
_MAX_COLUMNS = 4_096
_SPACE = ord(" ")


def wording(texts: Sequence[str]) -> Matrix:
    """Only the first MAX_BYTES of a text count. A run weighs more the fewer of these texts have it."""
    runs, counts = zip(*(np.unique(_runs(text), return_counts=True) for text in texts), strict=True)
    owners = np.repeat(np.arange(len(texts)), [len(each) for each in runs])
    _, terms, spread = np.unique(np.concatenate(runs), return_inverse=True, return_counts=True)
    weights = (1 + np.log(np.concatenate(counts))) * (1 + np.log((1 + len(texts)) / (1 + spread)))[terms]
    weights /= np.sqrt(np.bincount(owners, weights**2))[owners]
    shared = (spread > 1)[terms]
    table = _folded(len(texts), owners[shared], np.cumsum(spread > 1, dtype=np.intp)[terms[shared]], weights[shared])
    cosines = table @ table.T
    # Folding can stretch a row past unit length. A row that is short has runs which no other text shares.
    lengths = np.sqrt(np.maximum(cosines.diagonal(), 1))
    cosines /= np.outer(lengths, lengths)
    np.fill_diagonal(cosines, 1)
    return cosines


def opening_of(text: str) -> str:
    return text[:MAX_BYTES].encode(errors="replace")[:MAX_BYTES].decode(errors="ignore")


def _runs(text: str) -> NDArray[np.int64]:
    """Every three and four bytes within a word, as numbers. Three bytes are a whole character of Chinese."""
    opening = opening_of(text)
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", opening).casefold()) or [opening]
    codes = np.frombuffer(f" {' '.join(words)} ".encode(), np.uint8).astype(np.int64)
    inside = codes[1:-1] != _SPACE
    threes = codes[:-2] << 16 | codes[1:-1] << 8 | codes[2:]
    fours = threes[:-1] << 8 | codes[3:]
    return np.concatenate([threes[inside], fours[inside[:-1] & inside[1:]]])


def _folded(height: int, rows: NDArray[np.intp], terms: NDArray[np.intp], weights: NDArray[np.float64]) -> Matrix:
    """Past the limit, terms share columns. Their random signs make the collisions cancel out."""
    width = terms.max(initial=0) + 1
    signs = np.random.default_rng(0).choice((-1, 1), width)
    table = np.zeros((height, min(width, _MAX_COLUMNS)), np.float32)
    np.add.at(table, (rows, terms % _MAX_COLUMNS), (weights * signs[terms]).astype(np.float32))
    return table
