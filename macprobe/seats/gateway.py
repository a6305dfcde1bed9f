"""Calls models through a worker process, because litellm takes seconds to load and blocks the loop it runs on."""

import asyncio
import contextlib
import itertools
import json
import logging
import queue
import threading
from collections.abc import Callable
from typing import IO, Any, cast

from macprobe.seats.child_log import log_output, withhold
from macprobe.seats.network import settings_in_play
from macprobe.seats.spawning import take_worker
from macprobe.seats.wire import Fault, Json, ModelFacts, Request, Route, SeatReply

# The worker keeps a call's time. This margin covers its start, and matters only if it hangs.
_GRACE_SECONDS = 120
_LAST_WORDS_SECONDS = 2
_log = logging.getLogger(__name__)

Listener = Callable[[Json], None]


class Gateway:
    """Safe to share between threads and event loops."""

    def __init__(self) -> None:
        self._worker: _Worker | None = None
        self._lock = threading.Lock()

    def warm(self) -> None:
        """Start the worker without waiting for it."""
        self._running_worker()

    async def complete(self, request: Request, route: Route, on_text: Callable[[str], None]) -> SeatReply:
        """One streamed attempt. Raises Fault; cancelling the task hangs up on the provider."""
        withhold(request, route)
        order = {"request": dict(request), "route": dict(route)}
        return SeatReply.model_validate(await self._ask(order, request.timeout, on_text))

    async def facts(self, model: str) -> ModelFacts:
        """What litellm's bundled map says of a model."""
        return ModelFacts.model_validate(await self._ask({"facts": model}, 0, lambda _: None))

    def close(self) -> None:
        with self._lock:
            worker, self._worker = self._worker, None
        if worker:
            worker.stop()

    def _running_worker(self) -> "_Worker":
        with self._lock:
            if self._worker is None or not self._worker.alive:
                self._worker = _Worker()
            return self._worker

    async def _ask(self, order: Json, seconds: float, on_text: Callable[[str], None]) -> Json:
        worker = self._running_worker()
        inbox: asyncio.Queue[Json] = asyncio.Queue()
        ticket = worker.submit(order, _deliver_to(inbox))
        try:
            async with asyncio.timeout(seconds + _GRACE_SECONDS):
                return await _outcome(inbox, on_text)
        except TimeoutError:
            worker.process.kill()
            raise Fault("timeout", "The process that calls the models hung, and was stopped. Try again.") from None
        finally:
            worker.withdraw(ticket)


def _deliver_to(inbox: asyncio.Queue[Json]) -> Listener:
    loop = asyncio.get_running_loop()

    def deliver(message: Json) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed, so nobody is waiting.
            loop.call_soon_threadsafe(inbox.put_nowait, message)

    return deliver


async def _outcome(inbox: asyncio.Queue[Json], on_text: Callable[[str], None]) -> Json:
    while "text" in (message := await inbox.get()):
        on_text(message["text"])
    if "fault" in message:
        raise Fault(**message["fault"])
    return cast(Json, message["result"])


class _Worker:
    """One process, with a thread on each of its pipes so that no event loop waits on them."""

    def __init__(self) -> None:
        self.process = take_worker()
        self._tickets = itertools.count()
        self._listeners: dict[int, Listener] = {}
        self._outbox: queue.SimpleQueue[Json | None] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._exit_fault: Json | None = None
        threading.Thread(target=self._write, args=(self.process.stdin,), daemon=True).start()
        threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True).start()
        self._stderr_reader = threading.Thread(target=_log_stderr, args=(self.process.stderr,), daemon=True)
        self._stderr_reader.start()
        _log.info("worker %d started", self.process.pid)

    @property
    def alive(self) -> bool:
        return self._exit_fault is None and self.process.poll() is None

    def submit(self, order: Json, listener: Listener) -> int:
        with self._lock:
            ticket = next(self._tickets)
            self._listeners[ticket] = listener
            if self._exit_fault:
                listener(self._exit_fault)
        self._outbox.put({"ticket": ticket, **order})
        return ticket

    def withdraw(self, ticket: int) -> None:
        """Stop listening, and end the call if it still runs."""
        with self._lock:
            del self._listeners[ticket]
        self._outbox.put({"ticket": ticket, "cancel": True})

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self._stderr_reader.join(_LAST_WORDS_SECONDS)

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # A dead worker is the reader's to report.
            while (order := self._outbox.get()) is not None:
                pipe.write(self._encode(order))
                pipe.flush()

    def _encode(self, order: Json) -> bytes:
        try:
            return json.dumps(order).encode() + b"\n"
        except (TypeError, ValueError) as error:
            fault = {"kind": "rejected", "message": f"The request cannot be sent: {error}."}
            self._dispatch({"ticket": order["ticket"], "fault": fault})
            return b""

    def _read(self, pipe: IO[bytes]) -> None:
        cause = None
        with pipe:
            for line in pipe:
                message = _decode(line)
                cause = message.get("crash", cause)
                self._dispatch(message)
        _log.info("worker %d ended, status %d", self.process.pid, self.process.wait())
        self._fail_pending(cause or f"exit status {self.process.wait()}")

    def _dispatch(self, message: Json) -> None:
        if listener := self._listeners.get(message.get("ticket", -1)):
            listener(message)

    def _fail_pending(self, cause: str) -> None:
        self._outbox.put(None)
        message = f"The process that calls the models stopped ({cause}). Try again: the next call starts another."
        message += settings_in_play()  # litellm does not load with a proxy or a certificate that it cannot read.
        with self._lock:
            self._exit_fault = {"fault": {"kind": "cut", "message": message}}
            for listener in self._listeners.values():
                listener(self._exit_fault)


def _log_stderr(pipe: IO[bytes]) -> None:
    with pipe:
        for line in pipe:
            log_output("worker", line.decode(errors="replace"))


def _decode(line: bytes) -> Json:
    """Empty for a line cut by the worker's death, or printed by a start-up hook before it claimed the pipe."""
    message: Any = None
    with contextlib.suppress(ValueError):
        message = json.loads(line)
    return message if isinstance(message, dict) else {}
