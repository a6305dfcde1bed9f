"""From a model's name to a GGUF file on this machine. What downloads and converts is slow to load, so it waits."""

from functools import partial
from pathlib import Path
from urllib.parse import quote

from macprobe.records.events import OnProgress
from macprobe.seats.downloads import fetch_once, models_folder
from macprobe.seats.embedded.catalog import Checkpoint, checkpoint_of
from macprobe.seats.embedded.origin import PREFIX, HubFile, checked, origin_of


def gguf_file(model: str, progress: OnProgress) -> Path:
    if not model.startswith(PREFIX):
        return _trial_file(checkpoint_of(model), progress)
    origin = origin_of(model)
    return checked(origin, str(origin)) if isinstance(origin, Path) else _hub_file(origin, progress)


def _trial_file(checkpoint: Checkpoint, progress: OnProgress) -> Path:
    path = models_folder() / f"{checkpoint.name}-{checkpoint.revision[:12]}-q8_0.gguf"
    needs = "It needs 1.1 GB there while it is prepared. "
    return fetch_once(checkpoint.name, path, partial(_build, checkpoint, progress), progress, needs)


def _hub_file(origin: HubFile, progress: OnProgress) -> Path:
    folder = models_folder() / "hub" / origin.repository / quote(origin.revision, safe="")
    for part in origin.parts:
        fetch_once(part, folder / part, partial(_fetch, origin, part, progress), progress)
    return folder / origin.file


def _fetch(origin: HubFile, part: str, progress: OnProgress, folder: Path) -> Path:
    progress(f"Downloading {part}", 0, 0)
    from macprobe.seats.hub import download

    return checked(download(origin.repository, origin.revision, part, folder, progress), f"{origin.repository}/{part}")


def _build(checkpoint: Checkpoint, progress: OnProgress, folder: Path) -> Path:
    progress(f"Downloading {checkpoint.name}", 0, 0)
    from macprobe.seats.embedded.convert import convert
    from macprobe.seats.hub import download

    for file in checkpoint.files:
        download(checkpoint.repository, checkpoint.revision, file, folder, progress)
    progress(f"Converting {checkpoint.name}", 0, 0)
    return convert(checkpoint, folder)
