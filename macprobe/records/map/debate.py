"""Where a row stands in a debate. A change of side counts only if found evidence is behind it."""

from macprobe.records.map.row import Row


def debating_sides(row: Row, before_round: int | None = None) -> list[tuple[str, str]]:
    earned = {
        remark.seat: remark.side
        for remark in row.remarks
        if remark.stage == "debate" and remark.counts and (before_round is None or remark.round < before_round)
    }
    return [(speaker, earned.get(speaker, side)) for speaker, side in row.sides_taken()]


def debate_closed_on(row: Row, before_round: int | None = None) -> str | None:
    if not (row.remarks and row.contested):
        return None
    sides = {side for _, side in debating_sides(row, before_round)}
    return sides.pop() if len(sides) == 1 else None


def crossed_over(row: Row, number: int) -> bool:
    """In that round both sides conceded to each other, as seats do who differ only over what the words mean."""
    conceded = {
        each.side for each in row.remarks if (each.stage, each.round, each.move) == ("debate", number, "concedes")
    }
    return conceded >= {"for", "against"}


def is_material(row: Row) -> bool:
    undecided = row.bucket == "disagree" and row.status in ("open", "staffed", "inconclusive")
    return undecided and row.contested and (row.blocking or row.severity != "minor")
