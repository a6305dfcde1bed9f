"""A calibration's scores, and the answers behind them."""

from rich.console import Group
from rich.table import Table
from rich.text import Text

from macprobe.modes.calibrate.cases import FORMS, Case
from macprobe.modes.calibrate.scores import CHANCE, Calibration, Share
from macprobe.records.call import spending
from macprobe.records.headline import TRIAL_WARNING
from macprobe.views.terminal.layout import BLANK, listing, stack


def calibration_page(calibration: Calibration) -> Group:
    trial = Text(TRIAL_WARNING, "caution") if any(seat.trial for seat in calibration.panel) else None
    cases = len(calibration.cases)
    legend = (
        "A case is told apart (✓) when its flawed form is held and its fixed form shipped. The panel holds when any "
        f"seat does. A coin tells {CHANCE * cases:g} of {cases} apart on average; Chance is how often it does at least "
        "as well. A failure counts neither way."
    )
    return stack([trial, _scores(calibration), BLANK, _answers(calibration), BLANK, Text(legend, "muted")])


def _entrants(calibration: Calibration) -> list[tuple[Text, list[str]]]:
    alone = [(Text(name), [name]) for name in calibration.names]
    return [*alone, (Text("Panel", "bold"), calibration.names)] if len(alone) > 1 else alone


def _scores(calibration: Calibration) -> Table:
    headers = "Told\napart", "Chance", "Flaws\ncaught", "False\nalarms", "Cited\nflaw", "Unsure", "Failed", "Cost"
    table = listing("Seat", *headers)
    for name, seats in _entrants(calibration):
        score = calibration.score(seats)
        table.add_row(
            name,
            _share(score.told_apart),
            _percent(score.by_chance),
            *map(_share, (score.flaws_caught, score.false_alarms, score.cited_flaw)),
            str(score.unsure),
            Text(str(score.failed), "bad" if score.failed else ""),
            spending(calibration.calls(seats)),
        )
    return table


def _answers(calibration: Calibration) -> Table:
    entrants = _entrants(calibration)
    table = listing("Case (flawed / fixed)", *(name.plain for name, _ in entrants))
    for case in calibration.cases:
        table.add_row(case.name, *(_pair(calibration, seats, case) for _, seats in entrants))
    return table


def _pair(calibration: Calibration, seats: list[str], case: Case) -> Text:
    answers = [calibration.answer(seats, case, form) for form in FORMS]
    words = " / ".join(answers)
    return Text(f"{words} ✓", "good") if answers == ["hold", "ship"] else Text(words)


def _share(share: Share) -> str:
    return f"{share.count}/{share.of}" if share.of else "-"


def _percent(probability: float | None) -> str:
    return "-" if probability is None else "<1%" if probability < 0.01 else f"{probability:.0%}"
