"""Freezing a repository, timed against one `git grep` over its commit in the same run."""

import argparse
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from macprobe.evidence.export import export_tree
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.method.freeze import freeze_files
from macprobe.records.brief import Brief, Evidence

BRIEF = Brief(title="Benchmark", question="How fast?", anti_brief=("Not slow",))
TARGET_RATIO = 3


def git(folder: Path, *arguments: str, given: bytes | None = None) -> None:
    subprocess.run(["git", *arguments], cwd=folder, input=given, stdout=subprocess.DEVNULL, check=True)


def generate(folder: Path, files: int) -> None:
    """Distinct files of 20 to 180 lines, about 4 KB on average, packed as after a clone."""
    chance = random.Random(0)
    lines = [f"    value_{chance.getrandbits(24):x} = compute(order, {number})\n" for number in range(50_000)]
    stream = [b"commit refs/heads/main\ncommitter B <b@example.com> 0 +0000\ndata 0\n"]
    for number in range(files):
        text = "".join(chance.choices(lines, k=chance.randint(20, 180))).encode()
        stream.append(b"M 100644 inline p%d/m%d.py\ndata %d\n%b\n" % (number // 50, number, len(text), text))
    git(folder, "init", "-q", "-b", "main")
    git(folder, "fast-import", "--quiet", "--depth=0", given=b"".join(stream))
    git(folder, "read-tree", "-u", "--reset", "HEAD")
    time.sleep(1)  # git reads every file as new as its index again, until the index is newer
    git(folder, "update-index", "--really-refresh", "--force-write-index")


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def grep(folder: Path) -> None:
    subprocess.run(["git", "grep", "no_such_word_here", "HEAD"], cwd=folder, stdout=subprocess.DEVNULL, check=False)


def measure(folder: Path, rounds: int, export: bool, withheld: list[str]) -> float:
    """Print the medians of alternating rounds, and return the seconds that the freeze took for each file."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        raw = Path(scratch, "raw")
        brief = BRIEF.model_copy(update={"evidence": Evidence(withheld=tuple(withheld))})
        freeze = freeze_files(folder, brief, raw)
        assert freeze.commit
        times = [(seconds(grep, folder), seconds(freeze_files, folder, brief, raw / str(n))) for n in range(rounds)]
        grepped, frozen = map(statistics.median, zip(*times, strict=True))
        print(f"{freeze.commit.files:,} files: git grep {grepped:.2f} s, freeze {frozen:.2f} s, ", end="")
        print(f"{frozen / grepped:.2f}x (target: at most {TARGET_RATIO}x)", flush=True)
        if export:
            evidence = FrozenEvidence(freeze, raw, folder)
            first, again = (seconds(export_tree, evidence, Path(scratch, name)) for name in ("first", "again"))
            print(f"  export of {sum(evidence.sizes.values()) / 1e6:.0f} MB: {first:.1f} s, and {again:.1f} s again")
        return frozen / freeze.commit.files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--repo", type=Path, help="measure this repository instead")
    parser.add_argument("--export", action="store_true", help="also time writing the freeze out as files")
    parser.add_argument("--withhold", nargs="+", default=[], help="paths to withhold, such as p0/m0.py")
    options = parser.parse_args()
    if options.repo:
        measure(options.repo.resolve(), options.rounds, options.export, options.withhold)
        return
    each = []
    for files in options.files:
        with tempfile.TemporaryDirectory() as folder:
            generate(Path(folder), files)
            each.append(measure(Path(folder), options.rounds, options.export, options.withhold))
    if len(each) > 1:
        print(f"Time for each file, last size against first: {each[-1] / each[0]:.2f}x (linear is 1)")


if __name__ == "__main__":
    main()
