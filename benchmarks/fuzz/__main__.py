"""Runs each reader for its time, and counts how the inputs ended."""

import argparse
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from random import Random

from benchmarks import fuzz as package
from benchmarks.fuzz.journals import ROOT
from benchmarks.fuzz.readers import READERS, Readers, TooSlow
from macprobe.errors import MacprobeError


def _place_of(error: BaseException) -> str:
    first, *inner = traceback.extract_tb(error.__traceback__)
    last = [first, *(frame for frame in inner if Path(frame.filename).is_relative_to(ROOT / "macprobe"))][-1]
    return f"{os.path.relpath(last.filename, ROOT)}:{last.lineno} {type(error).__name__}"


def fuzz(read: Callable[[Random], None], options: argparse.Namespace) -> int:
    """Prints each kind of fault once, and returns how many inputs had one."""
    end, ends, seen = time.process_time() + options.seconds, dict.fromkeys(("read", "refused", "faults"), 0), set()
    for number in islice(count(options.first), options.inputs):
        try:
            read(Random(f"{options.seed} {number}"))
            ends["read"] += 1
        except MacprobeError:
            ends["refused"] += 1
        except (Exception, TooSlow) as error:
            if options.inputs == 1:
                raise
            ends["faults"] += 1
            if (place := _place_of(error)) not in seen:
                seen.add(place)
                print(f"  {read.__name__} {number}: {place} {str(error)[:80]!a}", flush=True)
        if time.process_time() > end:
            break
    tally = ", ".join(f"{number:,} {end}" for end, number in ends.items())
    print(f"{read.__name__}: {sum(ends.values()):,} inputs, {tally}", flush=True)
    return ends["faults"]


def main() -> int:
    parser = argparse.ArgumentParser(description=package.__doc__)
    parser.add_argument("--only", choices=READERS, action="append")
    parser.add_argument("--seconds", type=float, default=30, help="of CPU, for each reader")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--inputs", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({f"XDG_{kind}_HOME": f"{scratch}/{kind}" for kind in ("CONFIG", "STATE", "CACHE")})
        readers = Readers(Path(scratch))
        return int(sum(fuzz(getattr(readers, name), options) for name in options.only or READERS) > 0)


if __name__ == "__main__":
    sys.exit(main())
