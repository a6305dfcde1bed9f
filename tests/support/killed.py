"""A kill at an exact place, which the soak reaches only by luck."""

from contextlib import contextmanager
from unittest.mock import patch

import pytest

from macprobe.store.dive import DiveFolder


class Killed(BaseException):
    pass


@contextmanager
def killed_before(is_fatal):
    """The first entry for which this holds does not reach the journal."""
    record = DiveFolder.record

    def dying(dive, what):
        if is_fatal(what):
            raise Killed
        record(dive, what)

    with patch.object(DiveFolder, "record", dying), pytest.raises(Killed):
        yield
