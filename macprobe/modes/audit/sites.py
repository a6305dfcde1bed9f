"""Which of an earlier dive's sites an audit returns to. Of several options only the chosen one shipped."""

from macprobe.errors import BadInput
from macprobe.records.brief import Evidence
from macprobe.records.dive import DiveState
from macprobe.records.map.row import DECISION


def chosen_option(earlier: DiveState) -> str | None:
    decision = earlier.draft.rows.get(DECISION) if earlier.draft else None
    return decision.held if decision and decision.held in earlier.brief.options_by_id else None


def as_shipped(earlier: DiveState) -> Evidence:
    """Its evidence with the other options' URLs and steps dropped, their pictures withheld, and no word of options."""
    wanted, chosen = earlier.brief.evidence, chosen_option(earlier)
    walks = [walk for walk in wanted.walks if walk.option in (None, chosen)]
    if not chosen and len(walks) < len(wanted.walks):
        raise BadInput(
            f"{earlier.id} compared its options' URLs and no option stands, so it is not known which one shipped. "
            "Rule on its decision first, or audit from a brief."
        )
    rejected = {place for option, place in wanted.shown.items() if chosen and option != chosen}
    rejected -= {wanted.shown.get(chosen or ""), *(walk.url for walk in walks)}
    stepped = (walk.model_copy(update={"option": None}) for walk in walks if walk.steps)
    kept = {
        "urls": tuple(url for url in wanted.urls if url not in rejected),
        "files": tuple(name for name in wanted.files if name not in rejected),
        "withheld": (*wanted.withheld, *(name for name in wanted.files if name in rejected)),
        "walks": tuple(dict.fromkeys(stepped)),
        "shown": {},
    }
    return wanted.model_copy(update=kept)
