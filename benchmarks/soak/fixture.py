"""Make the dives that every later release must open: python -m benchmarks.soak.fixture"""

import json
import shlex
import shutil
import tempfile
from pathlib import Path

from benchmarks.soak.killer import Killer
from benchmarks.soak.review_story import BUILDING, merging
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
        _keep(stage, {"orders": "dive", "audit": "audit", "rfc": "hardening"})
    with tempfile.TemporaryDirectory() as folder, Stage(Path(folder)) as stage:
        stage.run("dive", "briefs/orders.md", "--seat", "a", "--seat", "b")
        Killer(kills=0, seed=0).play(stage, (*merging("orders"), *BUILDING))
        stage.run("keep", "refunds")
        _keep(stage, {"orders": "merged", "refunds": "review"})


def _keep(stage, names):
    for word, name in names.items():
        shutil.copytree(stage.dive(word), TARGET / name, ignore=shutil.ignore_patterns("raw"))


def _as_the_console_would(stage, *happenings):
    for what in happenings:
        DiveFolder(stage.dive("orders"), "Integrator").record(what)


def _open_rows(stage):
    return " ".join(row.id for row in DiveFolder(stage.dive("orders"), "").state.map.rows.values() if row.holds_gate)


if __name__ == "__main__":
    main()
