"""A few lines by which a seat finds its way into the evidence."""

from collections import Counter
from collections.abc import Iterable, Sequence

from macprobe.records.freeze import DIFF_PREFIX

CONTENTS_CHARS = 1_200


def entries_of(folder: str, sources: Iterable[str]) -> list[tuple[str, int]]:
    """Its folders, with how many files each holds, and then its files. `folder` is empty or ends in a slash."""
    inside = [source.removeprefix(folder) for source in sources if source.startswith(folder)]
    entries = Counter(name if "://" in name else "".join(name.partition("/")[:2]) for name in inside)
    counts = [(name, 0 if "://" in name or not name.endswith("/") else files) for name, files in entries.items()]
    return sorted(counts, key=lambda entry: (not entry[1], entry[0]))


def contents(sources: Iterable[str], shown: Sequence[str], cut_diffs: Sequence[str]) -> str:
    """The changes that are not shown whole, the top folder, and the folders from which most is shown.

    `shown` holds a path for each line that is shown.
    """
    files = [source for source in sources if not source.startswith(DIFF_PREFIX)]
    lines = [_line("More changes", cut_diffs, CONTENTS_CHARS * 4)] if cut_diffs else []
    if sum(len(name) + 2 for name in files) <= CONTENTS_CHARS / 2:
        return "\n".join([*lines, ", ".join(files)])
    near = Counter(path.rpartition("/")[0] + "/" for path in shown if "/" in path and "://" not in path)
    for folder in ("", *(folder for folder, count in near.most_common(2) if count > len(shown) / 5)):
        names = [f"{name} ({count})" if count else name for name, count in entries_of(folder, files)]
        lines += [_line(folder or "./", names, CONTENTS_CHARS // 3)] if names else []
    return "\n".join(lines)


def _line(heading: str, names: Sequence[str], chars: int) -> str:
    kept = [name for name in names if (chars := chars - len(name) - 2) >= 0]
    return f"{heading}: " + ", ".join(kept + [f"and {len(names) - len(kept):,} more"] * (len(kept) < len(names)))
