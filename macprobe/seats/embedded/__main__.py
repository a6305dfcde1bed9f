"""The child process: get one model's file, serve it, and end when the parent does."""

import os
import sys
import threading

from macprobe.errors import SeatFailed
from macprobe.seats.embedded.llama import serving
from macprobe.seats.embedded.messages import Failure, Message, Preparing, encode
from macprobe.seats.embedded.weights import gguf_file


def main(model: str, context: int) -> None:
    lifeline = threading.Thread(target=_exit_with_parent, daemon=True)
    lifeline.start()
    try:
        path = gguf_file(model, lambda *step: _tell(Preparing(*step)))
        _tell(Preparing(f"Loading {model}"))
        with serving(path, context) as endpoint:
            _tell(endpoint)
            lifeline.join()
    except SeatFailed as error:
        _tell(Failure(str(error)))


def _exit_with_parent() -> None:
    """The system closes our input however the parent ends, even by SIGKILL."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _tell(message: Message) -> None:
    # One write, so that no log line can land in the middle.
    os.write(sys.stdout.fileno(), encode(message).encode())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
