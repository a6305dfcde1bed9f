"""Becomes a check's `sitecustomize`. It runs in whichever Python the project has, with the standard library alone."""

import os
import sys

if __name__ == "sitecustomize":
    installed = [at for at, path in enumerate(sys.path) if path.endswith(("site-packages", "dist-packages"))]
    place = min(installed, default=len(sys.path))
    # PYTHONPATH would also put them before the standard library, where a project's `types.py` breaks every tool.
    sys.path[place:place] = os.environ.get("MACPROBE_IMPORT_FIRST", "").split(os.pathsep)
    sys.path.append(os.environ.get("MACPROBE_IMPORT_LAST", ""))
