"""The parent's hold on one server process. It belongs to no event loop, so any loop may wait for it."""

import asyncio
import subprocess
import sys
import threading
from collections import deque

from macprobe.environment import BASICS, NETWORK, PYTHON, XDG_FOLDERS, variables
from macprobe.errors import SeatFailed
from macprobe.records.events import OnProgress
from macprobe.records.text import clip, plain
from macprobe.seats.child_log import log_output
from macprobe.seats.embedded.messages import MARK, Endpoint, Failure, Message, Preparing, decode

_POLL_SECONDS = 0.05
_FOR_MODELS = r"HF_(ENDPOINT|HOME|HUB_(OFFLINE|CACHE|\w+_TIMEOUT))|GGML_\w+|\w+_(NUM_THREADS|VISIBLE_DEVICES)"
_SETTINGS = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Xet would keep files of its own outside our cache.
    "HF_HUB_DISABLE_XET": "1",
}


class Child:
    def __init__(self, model: str, context: int) -> None:
        self._model = model
        self._latest: Message = Preparing(f"Starting {model}")
        self._log: deque[str] = deque(maxlen=3)
        self._waiters = 0
        self._process = _spawn(model, context)
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_over(self) -> bool:
        return isinstance(self._latest, Failure) or self._process.poll() is not None

    async def ready(self, progress: OnProgress) -> Endpoint:
        self._waiters += 1
        try:
            return await self._follow(progress)
        finally:
            self._waiters -= 1
            # A download that nobody waits for any more should not go on unseen.
            if not self._waiters and not isinstance(self._latest, Endpoint):
                self.stop()

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    async def _follow(self, progress: OnProgress) -> Endpoint:
        shown = None
        while isinstance(latest := self._latest, Preparing):
            if latest != shown:
                progress(latest.label, latest.done, latest.total)
                shown = latest
            await asyncio.sleep(_POLL_SECONDS)
        if isinstance(latest, Failure):
            raise SeatFailed(latest.reason)
        return latest

    def _listen(self) -> None:
        with self._process as process:
            for line in process.stdout or ():
                self._take(line)
            status = process.wait()
        if not isinstance(self._latest, Failure):
            last_words = clip(plain(" ".join(self._log)), 400)
            self._latest = Failure(f"The server for {self._model} stopped with status {status}. {last_words}".strip())

    def _take(self, line: str) -> None:
        if MARK in line:
            self._latest = decode(line)
        else:
            self._log.append(line)
            log_output(self._model, line)


def _spawn(model: str, context: int) -> subprocess.Popen[str]:
    return subprocess.Popen(
        # -P keeps the working folder, which may be the repository under review, off the import path.
        [sys.executable, "-P", "-m", "macprobe.seats.embedded", model, str(context)],
        stdin=subprocess.PIPE,  # Never written to: the child exits when it closes.
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=variables(BASICS, NETWORK, PYTHON, XDG_FOLDERS, _FOR_MODELS) | _SETTINGS,
        start_new_session=True,  # Ctrl-C is for the parent to answer.
    )
