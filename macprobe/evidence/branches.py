"""A repository's branches, and the work that is on none of them yet."""

from macprobe.errors import BadInput
from macprobe.evidence.admission import own_files
from macprobe.evidence.repository import Repository
from macprobe.store.dive import MARKER

DEFAULT_NAMES = ("main", "master", "trunk")
MAX_NEW_FILES = 200
_LOCAL, _ORIGIN = "refs/heads/", "refs/remotes/origin/"


class Branches(Repository):
    def current(self) -> str | None:
        """None where HEAD is detached."""
        return self.named("HEAD")

    def named(self, rev: str) -> str | None:
        """The branch that a revision names, if it names one."""
        ref = self._git.rev_parse(
            "--verify", "-q", "--symbolic-full-name", "--end-of-options", rev, with_exceptions=False
        )
        return str(ref).split("/", 2)[2] if ref.startswith((_LOCAL, "refs/remotes/")) else None

    def default(self) -> dict[str, str]:
        """The default branch's commit at origin and here, by name, as far as it is in either."""
        at_origin = self._git.symbolic_ref("-q", f"{_ORIGIN}HEAD", with_exceptions=False).removeprefix(_ORIGIN)
        for name in filter(None, (at_origin, *DEFAULT_NAMES)):
            refs = {f"origin/{name}": _ORIGIN + name, name: _LOCAL + name}
            if tips := {short: sha for short, ref in refs.items() if (sha := self._object(ref))}:
                return tips
        return {}

    def fork_point(self, tips: list[str], head: str) -> str:
        """The latest commit that `head` shares with any of them. One copy of a branch often lags behind another."""
        bases = list(dict.fromkeys(self.merge_base(tip, head) for tip in dict.fromkeys(tips)))
        return bases[0] if len(bases) == 1 else str(self._git.merge_base("--independent", *bases).split()[0])

    def parent(self, sha: str) -> str | None:
        """None for a first commit. A shallow clone is told from one by the commit's own text."""
        header = self._git.cat_file("commit", sha, stdout_as_string=False).split(b"\n", 2)[1]
        return self.commit(header.split()[1].decode()) if header.startswith(b"parent ") else None

    def has_work_in_hand(self) -> bool:
        return bool(self.work_in_hand())

    def work_in_hand(self) -> list[str]:
        return [*(path for path in self.uncommitted() if not self._is_own(path)), *self.new_files()]

    def new_files(self) -> list[str]:
        """What git neither tracks nor ignores, but for macprobe's own."""
        paths = self._fields("ls_files", "-z", "--others", "--exclude-standard")
        paths = [path for path in paths if not self._is_own(path)]
        if len(paths) > MAX_NEW_FILES:
            raise BadInput(
                f"More than {MAX_NEW_FILES} files are untracked, such as {paths[len(paths) // 2]}. "
                "Have git ignore those that are no part of the change, or `git add` those that are."
            )
        return paths

    def _is_own(self, path: str) -> bool:
        top, _, rest = path.partition("/")
        in_a_dive = top == "dives" and (self.folder / top / rest.partition("/")[0] / MARKER).is_file()
        return in_a_dive or bool(own_files([path], ()))
