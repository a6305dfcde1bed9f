"""A review in a large repository: the wait before a model is asked, and what the models are then asked for."""

import json
import shutil
import time
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from benchmarks.speed import material
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.models import Models
from benchmarks.speed.processes import MACPROBE, ROOT, Command
from macprobe.store.workspace import Workspace
from tests.support.provider import Received
from tests.support.shop import claim, files, packet

FILES, CHANGED_FILES, CHANGED_LINES = 20_000, 10, 500
ANSWER_SECONDS = 1.0
"""Long enough to tell calls that overlap from those that wait for one another."""


@dataclass(frozen=True)
class Heard:
    at: float
    request: Received


class Listening(Models):
    def __init__(self) -> None:
        super().__init__()
        self.heard: list[Heard] = []
        self.delay = 0.0

    def step_for(self, received: Received) -> object:
        self.heard.append(Heard(time.monotonic(), received))
        time.sleep(self.delay)
        return super().step_for(received)


def first_request(bench: Bench) -> list[Figure]:
    material.fetch_encoder()
    with Listening() as models:
        root = bench.folder()
        changed = _repository(root)
        material.seat(root, models)
        _script(models, root, changed)
        models.delay = ANSWER_SECONDS
        _review(root, models)
        costs = _costs(models.heard)
        models.delay = 0
        first, with_diff = zip(*(_review(root, models) for _ in range(bench.runs)), strict=True)
    method = (
        f"A cold command. A branch adds {CHANGED_LINES} lines to {CHANGED_FILES} of {FILES:,} files, which are marked "
        "copies of macprobe's modules, packed as in a clone. The first request checks the connection."
    )
    return [
        Figure.of_runs("`review` in 20,000 files, to the first request", list(first), 0.9, method),
        Figure.of_runs("The same, to the first request that holds the diff", list(with_diff), None, ""),
        *costs,
    ]


def _review(root: Path, models: Listening) -> tuple[float, float]:
    shutil.rmtree(root / "dives", ignore_errors=True)  # or the unchanged branch would get its last review
    models.heard.clear()
    started = time.monotonic()
    printed = Command([MACPROBE, "review", "--json"], root).output()
    material.require_whole_map(Workspace(root).open_any(json.loads(printed)["dive"]).state, 3)
    with_diff = [each.at for each in models.heard if "def added_0(" in each.request.text]
    require(with_diff, "No seat was sent the diff.")
    return models.heard[0].at - started, with_diff[0] - started


def _costs(heard: list[Heard]) -> list[Figure]:
    import tiktoken  # litellm's, with the vocabulary that it bundles
    from litellm.litellm_core_utils import default_encoding  # noqa: F401

    encode = tiktoken.get_encoding("cl100k_base").encode_ordinary
    sent = [(each.request.model, len(encode(_prompt(each.request)))) for each in heard]
    in_turn, free_at = 0, 0.0
    for each in heard:
        if each.at >= free_at:
            in_turn, free_at = in_turn + 1, each.at + ANSWER_SECONDS
    counted = (
        f"Messages and tool schemas of all {len(sent)} requests, counted with cl100k_base. Three scripted seats file "
        "at once and a clerk groups their claims. Real seats add lookups, each one more call in turn, and their output."
    )
    chained = f"The longest chain of calls that do not overlap, when each takes {ANSWER_SECONDS:g} s."
    return [
        Figure("That review's input", sum(count for _, count in sent), "tokens", None, counted, {"requests": sent}),
        Figure("That review's sequential model calls", in_turn, "calls", None, chained),
    ]


def _prompt(request: Received) -> str:
    schemas = [json.dumps(tool) for tool in request.body.get("tools") or []]
    return "\n".join([*(message["content"] for message in request.body["messages"]), *schemas])


def _repository(root: Path) -> list[Path]:
    """Returns the files that its branch changes."""
    modules = [(path.name, path.read_text()) for path in sorted(ROOT.glob("macprobe/*/*.py"))]
    paths = []
    for number, (name, text) in zip(range(FILES), cycle(modules)):
        paths.append(path := root / f"part_{number // 50}" / f"m{number}_{name}")
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"# Copy {number}.\n{text}")
    material.commit(root, packed=True)
    Command(["git", "checkout", "-qb", "change"], root).output()
    changed = paths[7 :: FILES // CHANGED_FILES]
    for path in changed:
        with path.open("a") as file:
            file.writelines(map(_function, range(CHANGED_LINES // CHANGED_FILES // 5)))
    material.commit(root)
    return changed


def _function(number: int) -> str:
    body = f"    kept = [row for row in rows if row.size > {number}]\n    return sum(kept) / len(kept)\n"
    return f"\n\ndef added_{number}(rows):\n{body}"


def _script(models: Models, root: Path, changed: list[Path]) -> None:
    claims = []
    for made_up, path in zip(material.made_up_claims(len(changed)), changed, strict=True):
        lines = path.read_text().splitlines()
        cited = {"source": str(path.relative_to(root)), "lines": [len(lines)] * 2, "quote": lines[-1].strip()}
        claims.append(claim(made_up["text"], cited, severity="major"))
    for number, name in enumerate("abc"):
        models.script(name, files(packet("o2", *claims[2 * number : 2 * number + 5])))
