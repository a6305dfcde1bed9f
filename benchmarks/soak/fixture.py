"""Make the dives that every later release must open: python -m benchmarks.soak.fixture"""

import json
import shlex
import shutil
import tempfile
from pathlib import Path

from benchmarks.soak.stage import Stage
from benchmarks.soak.story import FREEZE, WHOLE
from macprobe.records.journal import FORMAT, Appointed, Failed, Skipped
from macprobe.store.dive import DiveFolder
from tests.support.shop import claim, packet

TARGET = Path(__file__).parents[2] / "tests" / "fixtures" / f"format-{FORMAT}"
AFTERWARDS = (
    "file orders late.json --seat late --saw-others",
    "map undo orders",
    "map redo orders",
    "map park orders --why Later. {open_rows}",
    "map sign orders",
    "plan write orders --consequences 'Two databases for a month.'",
    "audit orders --doctrine doctrine.md --until plan --seat a --seat b",
    "document reject rfc 2.1",
    "resume rfc --rounds 3",
)
LATE_CLAIM = "The replica lags by minutes at month end."


def main():
    with tempfile.TemporaryDirectory() as folder, Stage(Path(folder)) as stage:
        stage.write({"doctrine.md": "- All writes go through OrderRepo.\n"})
        stage.write({"late.json": json.dumps(packet("o2", claim(LATE_CLAIM, severity="blocker")))})
        stage.run(*FREEZE.arguments(stage), "--budget", "4", "--no-search")
        _as_the_console_would(stage, Appointed(clerk="f"), Failed(seat="c", error="429: slow down."))
        for step in WHOLE[1:]:
            stage.run(*step.arguments(stage))
        for command in AFTERWARDS:
            stage.run(*shlex.split(command.format(open_rows=_open_rows(stage))))
        _as_the_console_would(stage, Skipped())
        shutil.rmtree(TARGET, ignore_errors=True)
        for word, name in {"orders": "dive", "audit": "audit", "rfc": "hardening"}.items():
            shutil.copytree(stage.dive(word), TARGET / name, ignore=shutil.ignore_patterns("raw"))


def _as_the_console_would(stage, *happenings):
    for what in happenings:
        DiveFolder(stage.dive("orders"), "Integrator").record(what)


def _open_rows(stage):
    return " ".join(row.id for row in DiveFolder(stage.dive("orders"), "").state.map.rows.values() if row.holds_gate)


if __name__ == "__main__":
    main()
