"""Anonymous downloads from Hugging Face."""

import logging
from pathlib import Path
from typing import Any, Self, cast

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

from macprobe.errors import SeatFailed
from macprobe.records.events import OnProgress
from macprobe.records.text import clip, plain
from macprobe.seats.network import settings_in_play


def download(repository: str, revision: str, file: str, folder: Path, progress: OnProgress) -> Path:
    def bar(total: int | None = None, **_: object) -> _Bar:
        return _Bar(f"Downloading {repository.partition('/')[2]}", total or 0, progress)

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)  # Its advice would land on the console's screen.
    try:
        # With no network this fails at once, where the download would retry in silence for half a minute.
        get_hf_file_metadata(hf_hub_url(repository, file, revision=revision), token=False)
        hf_hub_download(repository, file, revision=revision, local_dir=folder, token=False, tqdm_class=cast(Any, bar))
    except Exception as error:  # The hub's errors and those of its HTTP client have no narrower base in common.
        if isinstance(error, OSError) and error.errno:
            raise  # The disk's fault, not the network's.
        raise SeatFailed(
            f"Could not download {repository} from {constants.ENDPOINT}: {_cause(error)}. "
            "Check the network and any proxy, or set HF_ENDPOINT to a mirror. Only the first run needs it."
            + settings_in_play()
        ) from error
    return folder / file


def _cause(error: BaseException) -> str:
    """The hub wraps a refused connection and a 403 in the same general advice."""
    return clip(plain(str(error.__cause__ or error)), 300).rstrip(".") or type(error.__cause__ or error).__name__


class _Bar:
    """As much of tqdm as a download calls."""

    def __init__(self, label: str, total: int, progress: OnProgress) -> None:
        self._label, self._total, self._progress = label, total, progress
        self._done = 0

    def __enter__(self) -> Self:
        self.update(0)
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def update(self, count: int) -> None:
        self._done += count
        self._progress(self._label, self._done, self._total)
