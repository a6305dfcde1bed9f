"""The names of a repository's files, for use before anything is frozen."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from macprobe.evidence.admission import own_files, refusal
from macprobe.evidence.repository import Repository
from macprobe.evidence.withheld import Withheld
from macprobe.records.brief import Brief
from macprobe.records.decoding import decode, is_binary


def tracked(root: Path, rev: str | None = None) -> dict[str, str]:
    """Each file with its blob. A folder that is no repository has none."""
    repository = Repository(root)
    tree = None if repository.problem() else repository.tree(repository.commit(rev or "HEAD"))
    return repository.blobs(tree) if tree else {}


def visible_names(root: Path, brief: Brief) -> list[str]:
    """Less what is secret, withheld or macprobe's own. Another repository than the workspace is not listed."""
    wanted = brief.evidence
    files = tracked(root, wanted.revision) if wanted.repo in (None, ".") else {}
    own, withheld = own_files(files, ()), Withheld(root, brief)
    names = [name for name in files if name not in own and not refusal(name, 0)]
    if wanted.withheld or wanted.doctrine or wanted.login:
        return [name for name in names if not (withheld.has_blob(files[name]) or withheld.on_disk(root / name))]
    return names


def readme(root: Path, brief: Brief, names: list[str]) -> str:
    """As committed, if it is among these names."""
    name = min((name for name in names if name.casefold().partition(".")[0] == "readme"), key=len, default=None)
    if not name:
        return ""
    content = Repository(root).read(tracked(root, brief.evidence.revision)[name])
    return "" if is_binary(content) else decode(content).text


def folders_of(names: Iterable[str]) -> set[str]:
    return {f"{folder}/" for name in names for folder in PurePosixPath(name).parents if folder.name}


def shortened(names: list[str], chars: int) -> list[str]:
    """Where they do not all fit, the files and folders that are nearest the root."""
    if sum(len(name) + 1 for name in names) <= chars:
        return names
    kept = []
    for name in sorted({*names, *folders_of(names)}, key=lambda name: (name.count("/") - 2 * name.endswith("/"), name)):
        if (chars := chars - len(name) - 1) < 0:
            break
        kept.append(name)
    return sorted(kept)
