"""Jinja templates, kept compiled between runs. Compiling a dive's views takes longer than all the rest of an edit."""

import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket

from macprobe.store import places
from macprobe.store.files import DiskFull, file_stamp, write_whole


def templates_beside(module: str, variant: str = "", **options: Any) -> jinja2.Environment:
    """`module` is a `__file__`. Two sets of options for one folder need a `variant` each."""
    folder = Path(module).parent
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        bytecode_cache=_Compiled(folder, variant),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    )


class _Compiled(jinja2.BytecodeCache):
    """Where the cache cannot be read or written, a template is compiled as if there were none."""

    def __init__(self, folder: Path, variant: str) -> None:
        self._variant = variant
        # The code beside a template sets its options and filters, which Jinja compiles in.
        self._code = jinja2.__version__ + "".join(map(file_stamp, [Path(__file__), *sorted(folder.glob("*.py"))]))

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._code + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            bucket.bytecode_from_string(self._file(bucket).read_bytes())

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, DiskFull):
            write_whole(self._file(bucket), bucket.bytecode_to_string())

    def _file(self, bucket: Bucket) -> Path:
        return places.cache_home() / "templates" / f"{bucket.key}{self._variant}"
