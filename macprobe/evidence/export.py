"""The freeze as a folder of files, for seats and test runs that need one."""

from collections.abc import Callable
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.evidence.admission import is_safe_name, omission
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.names import exported_name, exported_picture
from macprobe.records.freeze import Omitted
from macprobe.records.text import slug


def export_tree(
    evidence: FrozenEvidence,
    folder: Path,
    skip: Callable[[str], bool] = lambda source: False,
    adapt: Callable[[str, bytes], bytes] = lambda source, content: content,
) -> list[Omitted]:
    """Write each source that `skip` does not pick. Returns those that this file system cannot hold."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise BadInput(f"{folder} is not empty. Export the evidence to an empty folder.")
    stored, missed = {item.source: item for item in evidence.freeze.stored}, []
    for source, content in evidence.contents([source for source in evidence.sizes if not skip(source)]):
        item = stored.get(source)
        content = evidence.png(item.pictures[0]) if item and item.picture else adapt(source, content)
        name = exported_name(item) if item else source
        if problem := write_new(folder, name, content, evidence.is_executable(source)):
            missed.append(omission(source, problem))
        for picture in item.pictures if item and item.pictured else ():
            if problem := write_new(folder, exported_picture(picture), evidence.png(picture), executable=False):
                missed.append(omission(exported_picture(picture), problem))
    return missed


def export_screenshots(evidence: FrozenEvidence, folder: Path) -> None:
    """Each beside its page's text, for a seat that reads files instead of being sent pictures."""
    for item in (item for item in evidence.freeze.stored if evidence.is_page(item.source)):
        for picture in evidence.pictures_of(item.source):
            name = f"{exported_name(item).removesuffix('.txt')}.{slug(picture.label)}.png"
            write_new(folder, name, evidence.png(picture), executable=False)


def write_new(folder: Path, name: str, content: bytes, executable: bool) -> str | None:
    if not is_safe_name(name):  # the manifest may have come with a clone
        return "its name leads out of the folder"
    path = folder / name
    try:
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True)
        with path.open("xb") as file:
            file.write(content)
        if executable:
            path.chmod(0o755)
    except (FileExistsError, NotADirectoryError):
        return "another source has its name on this file system"
    return None
