"""Every verb once, in an order in which each has work to do.

A star marks a verb that calls models. `{dive}`, `{review}` and the like are the dives that those verbs opened, and
other names in braces are properties of `Names`.
"""

from pathlib import Path

from benchmarks.speed import material
from macprobe.records.dive import DiveState
from macprobe.records.journal import Edited
from macprobe.records.map.edits import Edit, Reword, Rule
from macprobe.records.map.row import Row
from macprobe.store.dive import DiveFolder
from macprobe.store.upkeep import upkeep

_SETTING_UP = """
help; schema; completion bash; config; skills; connect; trust; example --json; mcp; login {site} login.json
*init --yes --config proposed.toml; *doctor --converse; *calibrate --seat a --seat b --seat c; *demo
brief rfc.md --not Naming; *brief {brief} --draft --check --accept
"""
_A_DECISION = """
*dive {brief} --dry-run; *dive {brief} --until tier1; *resume {dive}
list; search journal; show {dive}; show {dive} --all; show {dive} {a}; cost {dive}; verify {dive}
evidence {dive}; evidence {dive} macprobe/store/journal.py; *file {dive} packet.json --seat outsider --blind
*ask {dive} {a} Why?; *ballot {dive}; *advocate {dive}; *debate {dive}; routes {dive}
map comment {dive} {a} Why?; map reword {dive} {a} Reworded. --why w; map move {dive} {a} --to out --why w
map undo {dive}; map redo {dive}; map add {dive} Added. --why w; map sort {dive} {b} --kind fact --why w
map fold {dive} {b} --under {c} --why w; map unfold {dive} {b} --why w; map merge {dive} {b} {c} --why w
map split {dive} {b} {merged} --why w; map correct {dive} decision a o2 --why w; map staff {dive} {b}
map unstaff {dive} {b}; *specialists {dive} {tenth}; map park {dive} {blocking} --why w
map rule {dive} decision --side o1 --why w; map hand-over {dive} Ben; map object {dive} {ruled} No.
map withdraw {dive} {a}; map take-over {dive} --why w; map settle {disputed} {b} --keep Ben; map log {dive}
map sign {dive}; plan write {dive} --pack; *plan draft {dive} --seat d; plan discard {dive}
*plan draft {dive} --seat e; plan approve {dive}; plan add {dive} Work --row decision; plan show {dive}
plan edit {dive} {item} --owner Ann; plan drop {dive} {item} --why w; plan restore {dive} {item}
plan start {dive} {item}; plan release {dive} {item}; export order {dive} {item}; *plan done {dive} {item}
export adr {dive}; export brief {dive}; export html {dive}; export issues {dive} --to issues; export json {dive}
export log log; export markdown {dive}; export sarif {dive}; export summary {dive}
recheck {dive}; retro {dive} --accept --note Noted.; weights; lessons {brief}
"""
_AFTERWARDS = """
*follow-up {dive} docs; map carry {follow-up} decision
*audit {dive} --doctrine doctrine.md; *overlay {audit} more-doctrine.md; mark {audit} t1 unseen --why w
*quick Merge? --option Yes --option No --not Naming --config no-clerk.toml; map confirm {quick} {alike}
shelf archive {dive}; shelf unarchive {dive}; shelf rename {dive} Renamed; shelf supersede {dive} --by {follow-up}
shelf reinstate {dive}; shelf delete {follow-up}; shelf restore {follow-up}
"""
_A_DOCUMENT = """
*harden rfc.md --not Spelling --rounds 2 --author d; *compare {harden}; document changes {harden}
document reject {harden} 2.1; document accept {harden} 2.1; document answer {harden} t1 Ten.; document drop {harden} t2
document save {harden}
"""
_A_CHANGE = """
*review main..change; *build {review} {reproduced} --seat mason --config builder.toml
patch {review} w-{reproduced}; patch {review} w-{reproduced} --apply --force; keep {review}
"""
_TOUR = _SETTING_UP + _A_DECISION + _AFTERWARDS + _A_DOCUMENT + _A_CHANGE
LINES = [line for lines in _TOUR.splitlines() if lines for line in lines.split("; ")]


class Names:
    """What stands for each name in braces, as the dives are now."""

    def __init__(self, root: Path, site: str) -> None:
        self._root = root
        self._known = {"brief": material.BRIEF, "site": site}

    def __getitem__(self, name: str) -> str:
        return self._known.get(name) or getattr(self, name)

    def note_dive_of(self, verb: str) -> None:
        for folder in self._root.glob("dives/*/"):
            if folder.name not in self._known.values():
                self._known[verb] = folder.name
        if verb == "resume":
            self._known |= dict(zip("abc", (row.id for row in self._claims("dive")[-3:]), strict=True))

    @property
    def merged(self) -> str:
        return self._state("dive").map.row(self["b"]).positions[-1].statement

    @property
    def tenth(self) -> str:
        return " ".join([row.id for row in self._claims("dive") if row.bucket == "disagree"][::4])

    @property
    def blocking(self) -> str:
        return " ".join(
            row.id for row in self._state("dive").map.rows.values() if row.blocking and row.id != "decision"
        )

    @property
    def item(self) -> str:
        return next(key for key, item in self._state("dive").items.items() if item.title == "Work")

    @property
    def alike(self) -> str:
        return next(row.id for row in self._claims("quick") if any(p.link == "unconfirmed" for p in row.positions))

    @property
    def reproduced(self) -> str:
        return next(row.id for row in self._claims("review") if "paid twice" in row.text)

    @property
    def ruled(self) -> str:
        """A row on which someone else has just ruled."""
        self._edit_as("Ben", Rule(rows=(self["a"],), side="for", why="w"))
        return self["a"]

    @property
    def disputed(self) -> str:
        """The dive, once two people have reworded a row at once and their journals are joined as git would."""
        journal = self._root / "dives" / self["dive"] / "journal.jsonl"
        before, sides = journal.read_bytes(), []
        for name in ("Ann", "Ben"):
            journal.write_bytes(before)
            self._edit_as(name, Reword(rows=(self["b"],), text=f"As {name} has it.", why="w"))
            sides.append(journal.read_bytes())
        journal.write_bytes(b"".join(sides))
        return self["dive"]

    def _edit_as(self, name: str, edit: Edit) -> None:
        DiveFolder(self._root / "dives" / self["dive"], name).record(Edited(edit=edit))
        upkeep.catch_up()

    def _state(self, verb: str) -> DiveState:
        return DiveFolder(self._root / "dives" / self[verb], "Benchmark").state

    def _claims(self, verb: str) -> list[Row]:
        return [row for row in self._state(verb).map.rows.values() if row.kind == "claim"]
