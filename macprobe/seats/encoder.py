"""Sentence vectors from MiniLM, on this machine. The libraries are slow to load, so each is imported where used."""

import atexit
import os
import shutil
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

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
MAX_TOKENS = 128
_MAX_CHARS = 2_000
_LOCK_SECONDS = 60
_EXIT_SECONDS = 10
_PROGRESS_EVERY = 50
_NO_RUNTIME = "Comparing meaning needs onnxruntime, which is missing. Install macprobe on Python 3.13 to get it."


class Encoder:
    def __init__(self) -> None:
        self._loading = threading.Lock()
        self._model: _Model | None = None
        self._known: dict[str, NDArray[np.float32]] = {}

    def warm(self) -> None:
        """Load the model in the background, if that takes no download."""
        if not self._model and _is_cached(_folder()):
            thread = threading.Thread(target=self._load_quietly, args=(_folder(),), name="encoder", daemon=True)
            thread.start()
            # Python aborts if it shuts down under a thread that is inside onnxruntime.
            atexit.register(thread.join, _EXIT_SECONDS)

    def encode(self, texts: Sequence[str], progress: OnProgress) -> "NDArray[np.float32]":
        """A unit vector for each text, from its first MAX_TOKENS tokens."""
        import numpy as np

        if not self._model and not find_spec("onnxruntime"):
            raise SeatFailed(_NO_RUNTIME)
        model = self._model or self._load(_fetched(progress))
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        # One at a time: the model quantises over a whole batch, so a text's neighbours would move its vector.
        for done, text in enumerate(texts):
            if done % _PROGRESS_EVERY == 0:
                progress("Comparing claims", done, len(texts))
            if text not in self._known:
                self._known[text] = model.vector(text)
            vectors[done] = self._known[text]
        return vectors

    def prepare(self, texts: Iterable[str]) -> None:
        """Encode these while other seats are still at work, if the model is loaded."""
        for text in texts if self._model else ():
            self.encode([text], lambda *_: None)

    def _load_quietly(self, folder: Path) -> None:
        with suppress(SeatFailed):  # `encode` meets the same failure, and has someone to tell.
            self._load(folder)

    def _load(self, folder: Path) -> "_Model":
        with self._loading:
            try:
                self._model = self._model or _Model(folder)
            except Exception as error:  # Both libraries raise direct heirs of Exception.
                cause = clip(plain(str(error)), 120).rstrip(".")
                raise SeatFailed(f"Could not load MiniLM: {cause}. Delete {folder} to fetch it again.") from error
            return self._model


class _Model:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # The call below comes too late for what an import sends.
        # onnxruntime enters numpy by an inner module, which breaks it if another thread is importing it too.
        import numpy  # noqa: F401
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # One sentence is too little work to share out.
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(folder / WEIGHTS, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def vector(self, text: str) -> "NDArray[np.float32]":
        import numpy as np

        ids = np.array([self._tokenizer.encode(text[:_MAX_CHARS]).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: NDArray[np.float32] = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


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
