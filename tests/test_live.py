"""Against real providers, and only with: scripts/test tests/test_live.py -s --live=SETTINGS"""

from click.testing import CliRunner

from macprobe.cli import main
from macprobe.cli.invocation import Invocation
from macprobe.seats.backends import Backends
from macprobe.store.settings import read_settings


def test_each_seat_holds_a_conversation(live_settings, gateway, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seats = [seat.name for seat in read_settings(live_settings).seat if not seat.trial]
    assert seats, "The file names no full-size seat."

    arguments = ["doctor", "--converse", "--config", str(live_settings)]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False, obj=Invocation(Backends(gateway)))

    print(result.output)
    assert result.exit_code == 0
    assert [name for name in seats if f"✓ conversation {name}" not in result.stdout] == []
