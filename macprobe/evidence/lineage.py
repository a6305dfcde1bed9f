"""How a change stands to what was reviewed before it."""

from pathlib import Path

from macprobe.evidence.repository import Repository


class Lineage(Repository):
    def is_ancestor(self, older: str, newer: str) -> bool:
        status, _, _ = self._git.merge_base(
            "--is-ancestor", older, newer, with_extended_output=True, with_exceptions=False
        )
        return not status

    def touched(self, folder: Path, base: str, head: str) -> set[str]:
        """The folders within it whose tracked files differ from the base, at the head or on the disk."""
        asked = ("diff", "-z", "--name-only", "--relative", "--no-renames", "--no-ext-diff", base)
        paths = [*self._fields(*asked, head, "--", str(folder)), *self._fields(*asked, "--", str(folder))]
        return {Path(path).parts[1].casefold() for path in paths if "/" in path}
