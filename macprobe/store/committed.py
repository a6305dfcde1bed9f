"""Whether git could give a file back."""

import subprocess
from pathlib import Path


def is_committed(path: Path) -> bool:
    """HEAD holds it as it is, but for the line ends that a checkout may change."""
    held = subprocess.run(
        ["git", "-c", "safe.bareRepository=explicit", "cat-file", "blob", f"HEAD:./{path.name}"],
        cwd=path.parent,
        capture_output=True,
        check=False,
    )
    return not held.returncode and held.stdout.splitlines() == path.read_bytes().splitlines()
