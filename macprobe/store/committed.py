"""Whether git has a file, and could give it back."""

import subprocess
from pathlib import Path


def is_committed(path: Path) -> bool:
    """HEAD holds it as it is, but for the line ends that a checkout may change."""
    held = at_head(path)
    return held is not None and held.splitlines() == path.read_bytes().splitlines()


def at_head(path: Path) -> bytes | None:
    held = subprocess.run(
        ["git", "-c", "safe.bareRepository=explicit", "cat-file", "blob", f"HEAD:./{path.name}"],
        cwd=path.parent,
        capture_output=True,
        check=False,
    )
    return None if held.returncode else held.stdout
