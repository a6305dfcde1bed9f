"""A dive as a line in a list."""

from collections.abc import Mapping
from typing import Any

from macprobe.records import headline
from macprobe.records.answer import Lead, lead_of
from macprobe.records.base import Moment, Record, Text
from macprobe.records.call import total_cost
from macprobe.records.dive import DiveState, Stage
from macprobe.records.ground import Watch, watches
from macprobe.records.outcomes import open_outcomes
from macprobe.records.team.news import Activity, activity


class Listing(Record):
    dive: Text
    title: Text
    answer: Lead | None
    """It has no default, so that a summary kept without one is made again."""
    stage: Stage
    opened: Moment
    integrator: Text
    cost: float | None
    caveats: list[Text]
    trial: bool
    planned: bool
    tier2_skipped: bool
    has_retro: bool
    open_outcomes: list[Text]
    items_started: list[Text]
    watches: list[Watch]
    activity: Activity
    has_builds: bool = False
    renamed_from: Text | None = None
    archived: bool = False
    supersedes: tuple[Text, ...] = ()
    superseded_by: tuple[Text, ...] = ()
    reviewed: Text | None = None
    """In a review, the commit that it is of, which tells one push from the next."""


def is_at_verdict(dive: Mapping[str, Any]) -> bool:
    """A review has done its job once it has a verdict, though it can be taken further."""
    return bool(dive.get("reviewed")) and dive["stage"] == "map"


def stage_word(dive: Mapping[str, Any]) -> str:
    return "review" if is_at_verdict(dive) else dive["stage"] or "broken"


def listing(state: DiveState) -> Listing:
    return Listing(
        dive=state.id,
        title=state.title,
        renamed_from=state.brief.title if state.shelving.name else None,
        archived=state.shelving.archived,
        supersedes=state.shelving.supersedes,
        superseded_by=state.shelving.superseded_by,
        answer=lead_of(state),
        stage=state.stage,
        opened=state.opened,
        integrator=state.integrator,
        cost=total_cost(state.calls),
        caveats=headline.caveats(state),
        trial=headline.on_trial(state),
        planned=state.plan is not None,
        tier2_skipped=state.tier2_skipped,
        has_retro=state.retro is not None,
        open_outcomes=[row.id for row in open_outcomes(state)],
        items_started=[item.id for item in state.work if item.status == "started"],
        watches=watches(state),
        activity=activity(state),
        has_builds=bool(state.builds),
        reviewed=state.freeze.label if state.review and state.freeze else None,
    )
