"""Decision records and settings, as people write and save them."""

import pytest

from macprobe.errors import BadInput
from macprobe.store.decision_log import LogFolder
from macprobe.store.settings import read_settings

RECORD = "# Use Postgres in the café\n\n## Status\n\nAccepted\n\n## Context\n\nWe need joins.\n"
STATUS = "## Status\n\nAccepted"


@pytest.mark.parametrize(
    "content",
    [
        RECORD.encode("utf-16"),
        RECORD.replace("\n", "\r\n").encode("cp1252"),
        RECORD.replace(" ", "\xa0").encode(),
        RECORD.replace("\n", " \n").encode(),
        f"\x1b[1m{RECORD}".replace("café", "café\x1b[0m\0").encode(),
        RECORD.replace("Accepted", "**Accepted**").encode(),
        RECORD.replace(STATUS, "**Status:** Accepted").encode(),
        RECORD.replace(STATUS, "- **Status**: Accepted").encode(),
        "Use Postgres in the café\n===\n\nStatus\n---\n\nAccepted\n".encode(),
        "--- \n# a comment\nstatus: 'Accepted'\n--- \n# Use Postgres in the café\n".encode(),
    ],
)
def test_a_record_written_by_hand_has_its_title_and_status_in_the_log(tmp_path, content):
    (tmp_path / "0003-postgres.MD").write_bytes(content)
    assert LogFolder(tmp_path).lines() == [(3, "0003-postgres.MD", "Use Postgres in the café", "Accepted")]


def test_a_no_break_space_that_breaks_the_settings_is_named(tmp_path):
    (path := tmp_path / "macprobe.toml").write_text("budget = 1\nmcp_budget =\xa05\n", encoding="utf-8")
    with pytest.raises(BadInput, match="Line 2 has a no-break space"):
        read_settings(path)
