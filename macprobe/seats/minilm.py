"""The process that holds MiniLM. It answers each text with its vector, and ends when its parent's pipe does."""

import sys
from contextlib import suppress
from multiprocessing.connection import Connection

MAX_TOKENS = 128


class _MiniLM:
    def __init__(self, weights: str, tokenizer: str) -> None:
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # One sentence is too little work to share out.
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def vector(self, text: str) -> bytes:
        """One at a time: the model quantises over a whole batch, so a text's neighbours would move its vector."""
        import numpy as np

        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return bytes((mean / np.linalg.norm(mean)).tobytes())


def _serve(parent: Connection, weights: str, tokenizer: str) -> None:
    """Its first message says why the model did not load, and is empty if it did."""
    try:
        model = _MiniLM(weights, tokenizer)
    except Exception as error:  # Both libraries raise direct heirs of Exception.
        return parent.send(str(error) or repr(error))
    parent.send("")
    while True:
        parent.send(model.vector(parent.recv()))


if __name__ == "__main__":
    with suppress(EOFError, OSError):
        _serve(Connection(int(sys.argv[1])), *sys.argv[2:])
