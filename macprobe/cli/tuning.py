"""What Python and pydantic would spend on a command to no purpose. A script that imports macprobe is left alone."""

import atexit
import gc
import os
import sys
from types import ModuleType


def tune_process(*, short_lived: bool) -> None:
    gc.set_threshold(1_000_000 if short_lived else 50_000, 20)  # starting up makes many objects and little garbage
    atexit.register(gc.freeze)  # or Python would take every module apart, for memory that is about to go anyway
    if os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1") == "1":  # or it would search every package for them
        sys.modules.setdefault(_NO_PLUGINS.__name__, _NO_PLUGINS)


_NO_PLUGINS = ModuleType("pydantic.plugin._loader")
"""The real loader imports forty modules before it sees that plugins are off."""
vars(_NO_PLUGINS).update(get_plugins=tuple)
