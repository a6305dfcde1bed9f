"""The user's git repository. Nothing here writes to its tree, its index or its refs."""

import os
import shlex
import tempfile
from pathlib import Path

from git import Git, GitCommandError

from macprobe.errors import BadInput
from macprobe.evidence.changes import SAFE_SETTINGS

_PATHS_PER_COMMAND = 500
_UNTRACKED_FILES = 200
_DEEPEN = (
    "This clone is shallow. Deepen it with `git fetch --unshallow`, and get a branch that it lacks with "
    "`git fetch origin BRANCH:BRANCH`."
)


class Repository:
    """A folder under git. It may lie below the repository's root, and then only that part is seen."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._git = Git(folder)
        self._git.set_persistent_git_options(c=list(SAFE_SETTINGS))
        self._git.update_environment(GIT_OPTIONAL_LOCKS="0")

    def problem(self) -> str | None:
        """Why this folder cannot be frozen as a repository."""
        if not self.folder.is_dir():
            return "there is no such folder"
        status, _, said = self._git.rev_parse("--show-toplevel", with_extended_output=True, with_exceptions=False)
        if status:
            return "it is not in a git repository" if "not a git repository" in said else f"git says: {said}"
        if not self._object("HEAD^{commit}"):
            return "the repository has no commits yet"
        return None

    def commit(self, rev: str) -> str:
        if not (sha := self._object(f"{rev}^{{commit}}")):
            raise BadInput(f'git knows no commit "{rev}" in {self.folder}' + f". {_DEEPEN}" * self._is_shallow())
        return sha

    def has(self, sha: str) -> bool:
        return self._object(f"{sha}^{{commit}}") is not None and self._object(f"{sha}^{{tree}}") is not None

    @property
    def remedy(self) -> str:
        """For a commit that is not here."""
        return _DEEPEN if not self.problem() and self._is_shallow() else "Fetch it."

    def is_partial(self) -> bool:
        marks = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        return bool(self._git.config("--get-regexp", marks, with_exceptions=False))

    def unfetched(self, base: str, sha: str) -> str:
        return (
            "This is a partial clone, and it lacks files of the diff. Fetch them, then try again: "
            f"git -C {shlex.quote(str(self.folder))} diff --stat {base[:12]} {sha[:12]}"
        )

    def tree(self, sha: str) -> str | None:
        return self._object(f"{sha}:./")

    def merge_base(self, one: str, other: str) -> str:
        base = self._git.merge_base(one, other, with_exceptions=False)
        # Where history is cut off above the ancestor that git finds, a nearer one may be hidden.
        if base not in (one, other) and self._is_shallow() and (not base or self._is_cut_above(base, one, other)):
            raise BadInput(f"git cannot tell where commits {one[:7]} and {other[:7]} parted. {_DEEPEN}")
        if not base:
            raise BadInput(f'commits {one[:7]} and {other[:7]} have no common ancestor here. Write "A..B".')
        return str(base)

    def commits_since(self, sha: str) -> int:
        return int(self._git.rev_list("--count", f"{sha}..HEAD", "--"))

    def log(self, base: str, sha: str, most: int) -> list[tuple[str, list[str]]]:
        """The latest commits after `base` but for merges, each as its message and the paths that it touched."""
        shas = self._git.rev_list("--no-merges", f"--max-count={most}", f"{base}..{sha}", "--", ".").split()
        paths = ("diff_tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", "--relative")
        return [(self._message(each), self._fields(*paths, each, "--")) for each in shas]

    def _message(self, sha: str) -> str:
        said = self._git.rev_list("-1", "--format=%B", "--encoding=UTF-8", sha, "--", stdout_as_string=False)
        return bytes(said).decode(errors="replace").partition("\n")[2]

    def blobs(self, tree: str) -> dict[str, str]:
        entries = (entry.split("\t", 1) for entry in self._fields("ls_tree", "-r", "-z", "--full-tree", tree))
        return {path: details.split()[2] for details, path in entries}

    def read(self, blob: str) -> bytes:
        return bytes(self._git.cat_file("-p", blob, stdout_as_string=False))

    def uncommitted(self) -> list[str]:
        """The tracked paths that differ from HEAD."""
        prefix = self._git.rev_parse("--show-prefix")
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=dirty")
        return [entry[3:].removeprefix(prefix) for entry in self._fields("status", *options, "--", ".")]

    def removed(self) -> list[str]:
        """The paths of HEAD that the index no longer has."""
        return self._fields(
            "diff_index", "--cached", "--diff-filter=D", "--name-only", "--relative", "-z", "HEAD", "--"
        )

    def untracked(self) -> list[str]:
        """Each file, or if they are very many, only the name of a folder that is new as a whole."""
        options = ("-z", "--others", "--exclude-standard")
        files = self._fields("ls_files", *options)
        if sum(not path.startswith("dives/") for path in files) <= _UNTRACKED_FILES:
            return files
        return self._fields("ls_files", *options, "--directory", "--no-empty-directory")

    def exists(self) -> bool:
        return bool(self._git.rev_parse("--is-inside-work-tree", with_exceptions=False) == "true")

    def ignores_all(self) -> bool:
        """Whether a file of any name would be ignored here."""
        return bool(self._git.check_ignore("--", "any", with_exceptions=False))

    def ignored(self) -> list[str]:
        """The untracked files and whole folders that git's rules leave out."""
        return self._fields("ls_files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")

    def would_ignore(self, paths: list[str]) -> set[str]:
        """Those that git's rules leave out, whether or not they exist."""
        with tempfile.TemporaryFile() as asked:
            asked.write(b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths))
            asked.seek(0)
            said = self._git.check_ignore("-z", "--stdin", istream=asked, with_exceptions=False)
        return {path.removeprefix("./") for path in said.split("\0")[:-1]}

    def filtered(self, paths: list[str]) -> set[str]:
        """Those that git transforms on their way into a commit, so that the disk holds something else."""
        fields: list[str] = []
        for start in range(0, len(paths), _PATHS_PER_COMMAND):
            fields += self._fields("check_attr", "-z", "filter", "--", *paths[start : start + _PATHS_PER_COMMAND])
        filters = zip(fields[::3], fields[2::3], strict=True)
        return {path for path, name in filters if name not in ("unspecified", "unset")}

    def object_folders(self) -> list[Path]:
        own = Path(self._git.rev_parse("--path-format=absolute", "--git-path", "objects"))
        counts = self._git(c="core.quotePath=false").count_objects("-v").splitlines()
        return [own, *(Path(line.removeprefix("alternate: ")) for line in counts if line.startswith("alternate: "))]

    def pack(self, trees: list[str], prefix: Path) -> None:
        """Write the objects of these trees as one pack, to `prefix`.pack."""
        with prefix.with_suffix(".wanted").open("w+b") as wanted, prefix.with_suffix(".pack").open("wb") as pack:
            wanted.write("".join(f"{tree}\n" for tree in trees).encode())
            wanted.seek(0)
            self._git.pack_objects("--revs", "--stdout", "-q", istream=wanted, output_stream=pack)
        prefix.with_suffix(".wanted").unlink()

    def shares(self, file: Path) -> bool:
        """Whether the file may have arrived from someone else: it is tracked, and the repository has a remote."""
        status, remotes, said = self._git.remote(with_extended_output=True, with_exceptions=False)
        if status:  # where git will not say, assume so
            return "not a git repository" not in said
        return bool(remotes) and self.tracks(file)

    def tracks(self, path: Path) -> bool:
        try:
            return bool(self._git.ls_files("--", f":(literal){path}"))
        except GitCommandError:
            return False

    def _is_shallow(self) -> bool:
        return bool(self._git.rev_parse("--is-shallow-repository") == "true")

    def _is_cut_above(self, base: str, *tips: str) -> bool:
        return bool(self._git.rev_list("--max-parents=0", *tips, f"^{base}", "--"))

    def _fields(self, command: str, *arguments: str) -> list[str]:
        return os.fsdecode(getattr(self._git, command)(*arguments, stdout_as_string=False)).split("\0")[:-1]

    def _object(self, name: str) -> str | None:
        return self._git.rev_parse("--verify", "-q", "--end-of-options", name, with_exceptions=False) or None
