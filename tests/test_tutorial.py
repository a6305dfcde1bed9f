"""The tutorial, followed as it is written."""

import subprocess
from pathlib import Path

import pytest

from macprobe.seats.backends import Backends
from tests.support.loaded import share_what_is_slow_to_load
from tests.support.tutorial import Newcomer


@pytest.mark.sandboxed
def test_the_commands_work_and_print_what_the_page_shows(tmp_path, provider, gateway, monkeypatch):
    share_what_is_slow_to_load(monkeypatch)
    newcomer = Newcomer(tmp_path, provider, Backends(gateway), monkeypatch)

    for command, printed, shown in newcomer.follow():
        assert [line for line in shown.splitlines() if line not in printed] == [], f"{command}\n{printed}"

    assert len(newcomer.consoles) == 1
    record = Path("slow-bank.md").read_text()
    assert "Customers should not wait for the bank." in record
    assert "A queue is a second system to run" in record
    committed = subprocess.check_output(["git", "ls-files", "*/journal.jsonl"], text=True).split()
    assert ["slow-bank" in name for name in committed] == [True]
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""
