"""Replay real reviews through `macprobe harden`, and count the findings that got no answer.

FOLDER holds TOPIC/round-N/REVIEWER.md and TOPIC/round-N/synthesis.md. On a loopback provider each reviewer answers
with its real prose, and the author with the real synthesis as a whole rewrite. Transcripts hold no answers to single
findings, so the script supplies them: it leaves out every third, and gives the rest only when macprobe asks again.
The judge is scripted never to stop early, and there is no clerk, so nothing is found to contradict.
"""

import json
import os
import re
import subprocess
import sys
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from macprobe.errors import BadInput, MacprobeError, SeatFailed
from macprobe.records.dive import DiveState
from macprobe.store.dive import DiveFolder
from macprobe.store.files import read_text
from tests.support.provider import Call, Provider, Say
from tests.support.provider.steps import Received

AUTHOR, JUDGE = "synthesis", "scripted-judge"
Transcript = list[dict[str, str]]
"""What each seat said, round by round."""


@dataclass
class Figures:
    topic: str
    round: int
    findings: int
    """The claims and open questions in the sealed packets."""
    left_out: int
    """The answers that the author's first draft lacked."""
    answered: int
    contradictions: int
    unanswered: int


def read_transcript(topic: Path) -> Transcript:
    rounds: Transcript = []
    while (folder := topic / f"round-{len(rounds) + 1}").is_dir():
        rounds.append({file.stem: read_text(file) for file in sorted(folder.glob("*.md"))})
        if AUTHOR not in rounds[-1] or len(rounds[-1]) < 2 or rounds[-1].keys() != rounds[0].keys():
            raise BadInput(f"{folder}: it needs {AUTHOR}.md, and a review by each reviewer of round 1.")
    return rounds


class Script:
    def __init__(self, provider: Provider, transcript: Transcript) -> None:
        self.provider, self.transcript = provider, transcript
        self.reviewers = [name for name in transcript[0] if name != AUTHOR]
        self.shown: dict[int, str] = {}
        self.left_out: dict[int, int] = {}
        for name in self.reviewers:
            provider.script(name, partial(self.review, name))
        provider.script(AUTHOR, self.revise)
        provider.script(JUDGE, Call("submit_convergence", {"converged": False, "reasoning": "Scripted."}))

    @property
    def round(self) -> int:
        return len(self.provider.requests_for(JUDGE)) + 1

    def review(self, name: str, _: Received) -> Say:
        return Say(self.transcript[self.round - 1][name])

    def revise(self, request: Received) -> Call:
        ids = re.findall(r'^<finding id="(f\d+)"', request.text, re.MULTILINE)
        skipped = [] if self.round in self.shown else ids[::3]
        self.shown.setdefault(self.round, request.text)
        self.left_out.setdefault(self.round, len(skipped))
        rewrite = {"old": "", "new": self.transcript[self.round - 1][AUTHOR], "findings": ids}
        answers = [{"finding": key, "action": "applied"} for key in ids if key not in skipped]
        return Call("submit_revision", {"changes": [rewrite], "answers": answers})

    def settings(self) -> str:
        seats = (
            f'[[seat]]\nname = "{name}"\nmodel = "openai/{name}"\nfamily = "{name}"\n'
            f'api_base = "{self.provider.url}/v1"\n'
            for name in (*self.reviewers, AUTHOR, JUDGE)
        )
        return "\n".join(["clerk = false", *seats])


def harden(script: Script, sentence: str, home: Path) -> dict[str, Any]:
    (home / "macprobe.toml").write_text(script.settings(), encoding="utf-8")
    (home / "claim.md").write_text(f"{sentence}\n", encoding="utf-8")
    command = [sys.executable, "-m", "macprobe", "harden", "claim.md", "--not", "Not spelling", "--no-search", "--json"]
    command += ["--config", "macprobe.toml", "--author", AUTHOR, "--rounds", str(len(script.transcript))]
    command += [f"--seat={name}" for name in script.reviewers]
    own = {"XDG_CONFIG_HOME": str(home / "config"), "XDG_STATE_HOME": str(home / "state")}
    done = subprocess.run(command, cwd=home, env=os.environ | own, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SeatFailed(f"The loop stopped with status {done.returncode}:\n{done.stderr}")
    return dict(json.loads(done.stdout))


def count(topic: str, state: DiveState, report: dict[str, Any], script: Script) -> Figures:
    """From the packets, not the map. An answer counts only if the finding's own words were put to the author."""
    number, told = state.round, report["rounds"][state.round - 1]
    found = {s.id: s.text for sealed in state.packets.values() for s in sealed.statements if s.kind != "choice"}
    named = {key for answer in told["answers"] if answer["round"] == number for key in answer["statements"]}
    answered = {key for key in named & found.keys() if found[key] in script.shown[number]}
    fights = [fight for fight in report["contradictions"] if fight["round"] == number]
    waiting = {position["statement"] for fight in fights for position in fight["positions"]}
    left_out, unanswered = script.left_out.get(number, 0), found.keys() - answered - waiting
    return Figures(topic, number, len(found), left_out, len(answered), len(fights), len(unanswered))


def replay(topic: Path, sentence: str) -> list[Figures]:
    with Provider() as provider, TemporaryDirectory() as home:
        script = Script(provider, read_transcript(topic))
        report = harden(script, sentence, Path(home))
        if report["document"] != script.transcript[-1][AUTHOR]:
            raise SeatFailed(f"{topic}: the hardened document is not the last synthesis.")
        return [
            count(topic.name, each.state, report, script) for each in DiveFolder(Path(report["folder"]), "").rounds()
        ]


def openings(folder: Path, given: tuple[tuple[str, str], ...]) -> dict[Path, str]:
    sentences, topics = dict(given), sorted(first.parent for first in folder.glob("*/round-1"))
    if not topics:
        raise BadInput(f"{folder}: it holds no TOPIC/round-1.")
    if missing := [topic.name for topic in topics if topic.name not in sentences]:
        raise BadInput(f"Say what round 1 reviewed, with: --opening {missing[0]} SENTENCE")
    return {topic: sentences[topic.name] for topic in topics}


def show(rounds: list[Figures]) -> None:
    row = "{:<20}{:>6}{:>10}{:>10}{:>10}{:>16}{:>12}".format
    click.echo(row("Topic", "Round", "Findings", "Left out", "Answered", "Contradictions", "Unanswered"))
    for each in rounds:
        click.echo(row(*asdict(each).values()))
    click.echo("The answers are scripted, as the transcripts hold none. With no clerk, no contradiction is found.")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--opening", "given", nargs=2, multiple=True, metavar="TOPIC SENTENCE", help="What round 1 reviewed.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def main(folder: Path, given: tuple[tuple[str, str], ...], as_json: bool) -> None:
    try:
        rounds = [each for topic, sentence in openings(folder, given).items() for each in replay(topic, sentence)]
    except MacprobeError as error:
        click.echo(error, err=True)
        raise SystemExit(error.exit_status) from None
    if as_json:
        click.echo(json.dumps([asdict(each) for each in rounds]))
    else:
        show(rounds)
    raise SystemExit(1 if any(each.unanswered for each in rounds) else 0)


if __name__ == "__main__":
    main()
