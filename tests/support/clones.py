"""Three people at random work on one dive, in real clones with no configuration."""

import os
import shutil
import subprocess
from contextlib import suppress
from datetime import datetime, timedelta
from unittest.mock import patch

from macprobe.engine.project import Project
from macprobe.errors import MacprobeError
from macprobe.records import journal
from macprobe.records.map.appendix import Staffing, Verdict
from macprobe.records.map.arrivals import Arrival
from macprobe.records.map.edits import Fold, Move, Reword, Rule
from macprobe.records.map.row import Position, Row
from macprobe.records.packet import Packet
from macprobe.records.sealed import SealedPacket
from macprobe.records.seat import Panelist
from macprobe.store.upkeep import upkeep

DIVE = "dives/dive"


class Clone:
    def __init__(self, root, name, skew=0):
        self.root, self.name, self.skew, self.folder = root, name, timedelta(hours=skew), root / DIVE
        self.project = Project.open(root)
        self.project.workspace.operator = name

    @classmethod
    def first(cls, root, name, source):
        shutil.copytree(source, root / DIVE, ignore=shutil.ignore_patterns("raw"))
        clone = cls(root, name)
        clone.git("init", "-qb", "main")
        clone.commit()
        return clone

    def clone(self, name, skew=0):
        self.git("clone", "-q", ".", f"../{name}")
        return Clone(self.root.parent / name, name, skew)

    def git(self, *arguments):
        person = {f"GIT_{role}_{part}": self.name for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
        bare = {"PATH": os.environ["PATH"], "HOME": str(self.root.parent), "GIT_CONFIG_NOSYSTEM": "1", **person}
        ran = subprocess.run(["git", *arguments], cwd=self.root, env=bare, capture_output=True, text=True, check=False)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    def commit(self):
        upkeep.catch_up()
        if self.git("add", "-Av"):
            self.git("commit", "-qm", "Work")

    def pull(self, other, how="--no-rebase"):
        self.git("pull", "-q", "--no-edit", how, str(other.root), "main")

    def open(self):
        return self.project.dive("dive")

    def read(self):
        """Open the dive, and return what the operator is told."""
        self.open()
        return self.project.view_notes()

    def files(self):
        """The order of a journal's lines means nothing."""
        names = self.git("ls-files", "-co", "--exclude-standard").splitlines()
        return {name: (self.root / name).read_bytes() for name in names if name.endswith((".md", "summary.json"))}


class Worker:
    """Does things at random, and remembers those that macprobe took."""

    def __init__(self, chance):
        self.chance, self.pick = chance, chance.choice
        self.entries, self.claims, self.comments, self.typed = set(), set(), set(), set()
        self.deeds = [getattr(self, name) for name in dir(self) if name.startswith("do_")] + [self.do_rule] * 2

    def work(self, clone, times):
        class Skewed(datetime):
            @classmethod
            def now(cls, zone):
                return datetime(2027, 1, 1, tzinfo=zone) + clone.skew

        dive = clone.open()
        with patch("macprobe.store.journal.datetime", Skewed):
            for _ in range(times):
                with suppress(MacprobeError):  # a refusal
                    self.pick(self.deeds)(dive)
        self.entries |= {each.id for each in dive.stored._journal.entries}
        clone.commit()

    def words(self):
        return f"Point {self.chance.randrange(10**9)} holds."

    def row(self, dive):
        """Mostly the first or the last few, so that people meet."""
        rows = [row.id for row in dive.state.map.rows.values() if row.kind != "decision"]
        return self.pick(rows[:3] + rows[-3:])

    def item(self, dive):
        return self.pick([each.id for each in dive.state.work] or ["none"])

    def do_rule(self, dive):
        dive.apply(Rule(rows=(self.row(dive),), side=self.pick(["for", "against"]), why=self.words()))

    def do_move(self, dive):
        dive.apply(Move(rows=(self.row(dive),), bucket=self.pick(["out", "unknown", "agree"]), why=self.words()))

    def do_reword(self, dive):
        dive.apply(Reword(rows=(self.row(dive),), text=self.words()))

    def do_fold(self, dive):
        dive.apply(Fold(rows=(self.row(dive),), cause=self.row(dive)))

    def do_add(self, dive):
        dive.map.add(self.words())

    def do_merge(self, dive):
        dive.map.merge([self.row(dive), self.row(dive)], opposed=self.chance.random() < 0.3)

    def do_split(self, dive):
        if parts := [(row.id, each) for row in dive.state.map.rows.values() for each in dive.map.separable(row)]:
            row, statement = self.pick(parts)
            dive.map.split(row, [statement])

    def do_undo(self, dive):
        dive.map.undo()

    def do_redo(self, dive):
        dive.map.redo()

    def do_settle(self, dive):
        if rows := [row.id for row in dive.state.map.rows.values() if row.conflicts]:
            dive.map.settle(self.pick(rows), self.pick("12"))

    def do_sign(self, dive):
        if holding := [row.id for row in dive.state.map.holding_gate]:
            dive.map.park(holding, self.words())
        dive.map.sign()

    def do_comment(self, dive):
        dive.team.comment(self.row(dive), text := self.words())
        self.comments.add(text)

    def do_object(self, dive):
        if ruled := [row.id for row in dive.state.map.rows.values() if row.ruling]:
            dive.team.object_to(self.pick(ruled), text := self.words())
            self.comments.add(text)

    def do_take_over(self, dive):
        dive.team.take_over(self.words())

    def do_file(self, dive):
        """The second claim joins a row that is there."""
        seat, texts = self.pick(["sam", "sam", "kim", dive.stored.operator.lower()]), [self.words(), self.words()]
        packet = Packet(choice="Yes", summary="So.", claims=[{"text": text, "severity": "major"} for text in texts])
        author = Panelist(name=seat, family=seat)
        dive.stored.seal_packet(SealedPacket(author=author, blind=True, packet=packet, checked=((), ())))
        self.claims.update(texts)
        rows = [
            Row(id=key, kind="claim", text=text, positions=[Position.of(dive.state.statements[said], "for", "own")])
            for key, text, said in zip(
                dive.state.map.fresh_ids(texts), texts, (f"{seat}.c1", f"{seat}.c2"), strict=False
            )
        ]
        near = [each.statement for each in dive.state.map.row(self.row(dive)).positions]
        if near:
            rows[1] = rows[1].changed(positions=(rows[1].positions[0].model_copy(update={"link": "clerk"}),))
        arrivals = (Arrival(row=rows[0]), Arrival(row=rows[1], beside=next(iter(near), None)))
        dive.stored.record(journal.Joined(seat=seat, arrivals=arrivals))

    def do_examine(self, dive):
        row, outcome = dive.state.map.row(self.row(dive)), self.pick(["proved", "killed", "inconclusive"])
        staffing = Staffing(skill="tester", seat="a")
        verdict = Verdict(staffing=staffing, statement=row.text, outcome=outcome, reasoning=self.words())
        dive.stored.record(journal.Examined(row=row.id, verdict=verdict))

    def do_plan(self, dive):
        dive.plan.write()

    def do_add_item(self, dive):
        dive.plan.add(self.words(), [self.row(dive)], [], "", "")

    def do_edit_item(self, dive):
        dive.plan.edit(self.item(dive), **{self.pick(["title", "done_when"]): self.words()})

    def do_drop_item(self, dive):
        dive.plan.drop(self.item(dive), self.words())

    def do_retro(self, dive):
        row = dive.state.map.row(self.row(dive))
        outcomes = {row.id: self.pick(dive.retro.outcomes_open_to(row))}
        dive.retro.add(outcomes, {"a": self.chance.randint(1, 5)}, {"notes": [self.words()]})

    def do_type_a_note(self, dive):
        if self.chance.random() < 0.3 and (dive.folder / ".gitattributes").exists():  # see "Old dives" in the manual
            upkeep.catch_up()
            path, note = dive.folder / self.pick(["README.md", "map.md", "plan.md"]), f"NOTE {self.words()}"
            lines = path.read_text().splitlines()
            lines.insert(self.chance.randint(0, len(lines)), note)
            path.write_text("\n".join(lines) + "\n")
            self.typed.add(note)
