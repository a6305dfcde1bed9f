"""Which edits hold on each row, and which of them wait for the Integrator."""

from collections.abc import Iterable
from dataclasses import dataclass

from macprobe.records.conflicts import Conflict
from macprobe.records.map.change import Saw
from macprobe.records.map.following import Trail
from macprobe.records.map.row import Row, Rows
from macprobe.records.map.stakes import Stake


@dataclass(eq=False)
class Dispute:
    stakes: list[Stake]

    @property
    def sides(self) -> list[Stake]:
        return list({each.entry: each for each in self.stakes}.values())

    def rows(self, trail: Trail, rows: Rows) -> tuple[str, ...]:
        homes = (trail.home(each.before.id, rows) for each in self.stakes)
        return tuple(dict.fromkeys(home.id for home in homes if home))

    def conflict(self, rows: tuple[str, ...]) -> Conflict:
        about = " and ".join(dict.fromkeys(each.about for each in self.stakes))
        return Conflict(about=about, sides=tuple(each.side for each in self.sides), rows=rows)

    def withheld(self, row: Row, trail: Trail, rows: Rows) -> Row:
        """Last first, so that the row has the words that it had before any side."""
        for stake in reversed(self.stakes):
            if (home := trail.home(stake.before.id, rows)) and home.id == row.id:
                row = stake.withheld(row)
        return row


class Disputes:
    def __init__(self, saw: Saw) -> None:
        self._saw = saw
        self.open: list[Dispute] = []
        self.holding: dict[str, list[Stake]] = {}
        """By row, the edits that no later one has replaced."""

    def unseen(self, entry: str, row_id: str) -> list[Stake]:
        held = self.holding.get(row_id, ())
        return [each for each in held if each.entry != entry and not self._saw(entry, each.entry)]

    def place(self, stake: Stake, *, final: bool, rivals: Iterable[Stake] = ()) -> None:
        """A `final` stake is the Integrator's, and settles the disputes of its kind that it saw whole."""
        row_id = stake.before.id
        held, unseen = self.holding.get(row_id, []), self.unseen(stake.entry, row_id)
        replaced = [each for each in held if each not in unseen and stake.replaces(each)]
        against = [*rivals, *(each for each in unseen if stake.clashes_with(each))]
        touched = [each for each in self.open if any(old in each.stakes for old in replaced)]
        if final:
            self.open = [each for each in self.open if not (each in touched and self._saw_whole(stake, each))]
        else:
            against += [each for dispute in touched for each in dispute.stakes if each not in replaced]
            theirs = [each for each in replaced if each.made.by != stake.made.by and self._stays(each, stake)]
            against += [each for each in theirs if stake.clashes_with(each)]
            replaced = [each for each in replaced if each not in theirs]
        self.holding[row_id] = [each for each in held if each not in replaced] + [stake]
        if against or (touched and not final):
            self._join(stake, against, replaced)

    def close(self, stake: Stake) -> list[Dispute]:
        """End the disputes to which it is a side."""
        closed = [each for each in self.open if stake in each.stakes]
        self.open = [each for each in self.open if each not in closed]
        sides = [each for dispute in closed for each in dispute.stakes]
        for row_id, held in self.holding.items():
            self.holding[row_id] = [each for each in held if each not in sides]
        return closed

    def _stays(self, earlier: Stake, stake: Stake) -> bool:
        """Only the Integrator replaces another person's ruling, or their side of a dispute."""
        ruled = stake.kind == "rule" and stake.before.ruling is not None
        return ruled or any(earlier in each.stakes for each in self.open)

    def _saw_whole(self, stake: Stake, dispute: Dispute) -> bool:
        return all(self._saw(stake.entry, each.entry) for each in dispute.stakes)

    def _join(self, stake: Stake, against: list[Stake], replaced: list[Stake]) -> None:
        """One dispute holds all who differ. It ends by itself if they come to say the same."""
        joined = [each for each in self.open if any(side in each.stakes for side in (*against, *replaced))]
        sides = dict.fromkeys([*(side for each in joined for side in each.stakes), *against, stake])
        stakes = [each for each in sides if each not in replaced]
        said = [(each.kind, each.value, each.before.id, each.origin * (each.kind == "merge")) for each in stakes]
        self.open = [each for each in self.open if each not in joined]
        if any(each != said[0] for each in said) or (len(stakes) > 1 and stake.kind in ("merge", "split")):
            self.open.append(Dispute(stakes))
