"""Playing a story, with kills."""

import random
import signal
import time
from collections import Counter
from itertools import groupby

from benchmarks.soak.agent import ToolCall
from benchmarks.soak.stage import PATIENCE_SECONDS, Fault
from benchmarks.soak.witness import Witness

DELAYS = (0.002, 0.02, 0.25)
"""The longest wait after the chosen event: between two writes, within a call, or within a check or a freeze."""


class Killer:
    def __init__(self, kills, seed, log=print):
        self.left, self.landed = kills, Counter()
        self._random, self._log = random.Random(seed), log

    def play(self, stage, story):
        """Returns the tally of each dive's journals."""
        tallies, witnesses = {}, {}
        for (clone, dive), steps in groupby(story, key=lambda step: (step.clone, step.dive)):
            stage.clone = clone
            witness = witnesses.setdefault((clone, dive), Witness(stage, dive))
            for step in steps:
                step.before(stage)
                self._take(stage, step, witness)
            witness.check()
            tallies[dive] = witness.tally()
        return tallies

    def _take(self, stage, step, witness):
        doing = ToolCall(stage, step) if step.command.startswith("mcp ") else Verb(stage, step)
        while not self._attempt(doing, witness):
            witness.check()
            if step.mark and witness.has(step.mark):
                break
        witness.acknowledged += filter(None, [step.mark])

    def _attempt(self, doing, witness):
        """Whether the step ran to its end."""
        step = doing.step
        events, delay = self._random.randint(1, step.events), self._random.uniform(0, self._random.choice(DELAYS))
        moment, process = witness.look(step.watch) + events, doing.start()
        try:
            _await(process, lambda: self.left and witness.look(step.watch) >= moment)
            time.sleep(delay)
        finally:
            process.kill()
        if process.wait() != -signal.SIGKILL:
            if not step.expect(shown := doing.outcome(process)):
                raise Fault(f"{step.command} gave the wrong result: {str(shown)[:600]}")
            return True
        self.left -= 1
        self.landed[step.name] += 1
        self._log(f"kill {self.landed.total()}: {step.name}, {delay * 1000:.0f} ms after event {events}")
        return False


class Verb:
    def __init__(self, stage, step):
        self._stage, self.step = stage, step

    def start(self):
        return self._stage.start(*self.step.arguments(self._stage))

    def outcome(self, process):
        return self._stage.outcome(process)


def _await(process, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and not condition():
        if time.monotonic() > deadline:
            raise Fault(f"{' '.join(process.args[2:])} hangs")
        time.sleep(0.003)
