"""Sentence vectors from MiniLM, on this machine. numpy is slow to load, so it is imported where used."""

import os
import shutil
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.environment import BASICS, PYTHON, variables
from macprobe.errors import SeatFailed
from macprobe.records.events import OnProgress
from macprobe.records.text import clip, plain
from macprobe.seats.downloads import fetch_once, models_folder

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER, WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"
DIMENSIONS = 384
_MAX_CHARS = 2_000
_LOCK_SECONDS = 60
_PROGRESS_EVERY = 50
_NO_RUNTIME = "Comparing meaning needs onnxruntime, which is missing. Install macprobe on Python 3.13 to get it."
_STOPPED = "The process that runs MiniLM stopped."
_SETTINGS = {"ORT_DISABLE_TELEMETRY": "1", "OPENBLAS_NUM_THREADS": "1"}


class Encoder:
    def __init__(self) -> None:
        self._using = threading.Lock()
        self._model: _Model | None = None
        self._known: dict[str, bytes] = {}
        self._warming: threading.Thread | None = None

    def warm(self) -> None:
        """Load the model in the background, if that takes no download."""
        if not (self._model or self._warming) and _is_cached(_folder()):
            self._warming = threading.Thread(target=self._load_quietly, args=(_folder(),), name="encoder", daemon=True)
            self._warming.start()

    def close(self) -> None:
        if self._warming:
            self._warming.join()
        with self._using:
            model, self._model, self._warming = self._model, None, None
        if model:
            model.stop()

    def encode(self, texts: Sequence[str], progress: OnProgress) -> "NDArray[np.float32]":
        """A unit vector for each text, from its first 128 tokens."""
        import numpy as np

        if not self._model and not find_spec("onnxruntime"):
            raise SeatFailed(_NO_RUNTIME)
        model = self._model or self._load(_fetched(progress))
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        for done, text in enumerate(texts):
            if done % _PROGRESS_EVERY == 0:
                progress("Comparing claims", done, len(texts))
            vectors[done] = np.frombuffer(self._vector(model, text), np.float32)
        return vectors

    def prepare(self, texts: Iterable[str]) -> None:
        """Encode these while other seats are still at work, if the model is loaded."""
        if model := self._model:
            with suppress(SeatFailed):  # `encode` starts it again, and has someone to tell.
                for text in texts:
                    self._vector(model, text)

    def _vector(self, model: "_Model", text: str) -> bytes:
        with self._using:
            try:
                return self._known.get(text) or self._known.setdefault(text, model.vector(text))
            except (EOFError, OSError):
                self._model = None
                raise SeatFailed(_STOPPED) from None

    def _load_quietly(self, folder: Path) -> None:
        with suppress(SeatFailed):  # `encode` meets the same failure, and has someone to tell.
            self._load(folder)

    def _load(self, folder: Path) -> "_Model":
        with self._using:
            try:
                self._model = self._model or _Model(folder)
            except (EOFError, OSError):
                raise SeatFailed(_STOPPED) from None
            return self._model


class _Model:
    """In a process of its own. Its libraries hold the interpreter's lock as they load, which would stall a screen."""

    def __init__(self, folder: Path) -> None:
        from multiprocessing import Pipe

        self._pipe, theirs = Pipe()
        with theirs:
            self.process = _spawn(theirs.fileno(), folder)
        self.stop = weakref.finalize(self, _stop, self.process)
        if problem := self._pipe.recv():
            cause = clip(plain(problem), 120).rstrip(".")
            raise SeatFailed(f"Could not load MiniLM: {cause}. Delete {folder} to fetch it again.")

    def vector(self, text: str) -> bytes:
        self._pipe.send(text[:_MAX_CHARS])
        return bytes(self._pipe.recv())


def _spawn(pipe: int, folder: Path) -> subprocess.Popen[bytes]:
    files = [(folder / file).absolute() for file in (WEIGHTS, TOKENIZER)]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "macprobe.seats.minilm", str(pipe), *files],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[pipe],
        cwd=Path(sys.executable).anchor,
        env=variables(BASICS, PYTHON) | _SETTINGS,
        start_new_session=True,
    )


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


def _folder() -> Path:
    return models_folder() / f"minilm-{REVISION[:12]}"


def _is_cached(folder: Path) -> bool:
    return all(os.access(folder / file, os.R_OK) for file in (TOKENIZER, WEIGHTS))


def _fetched(progress: OnProgress) -> Path:
    def download_all(folder: Path) -> Path:
        progress("Fetching MiniLM", 0, 0)
        from macprobe.seats.hub import download

        for file in (TOKENIZER, WEIGHTS):
            download(REPOSITORY, REVISION, file, folder, progress)
        return folder

    if os.access(_folder(), os.F_OK) and not _is_cached(_folder()):
        shutil.rmtree(_folder(), ignore_errors=True)  # Something has cleaned a file out of it.
    return fetch_once("MiniLM", _folder(), download_all, progress, "It needs 24 MB. ", _LOCK_SECONDS)
