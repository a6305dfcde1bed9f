"""What a dive shows, as frozen data. Rich, Markdown, HTML and JSON only format it."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from itertools import groupby

from macprobe.records.answer import Lead, lead_of
from macprobe.records.deltas import rows_of
from macprobe.records.dive import DiveState
from macprobe.records.doctrine import Tenet
from macprobe.records.map.calls import Bucket
from macprobe.records.map.row import in_reading_order
from macprobe.records.map.wording import tally
from macprobe.views.model.headline import Headline
from macprobe.views.model.options import OptionView, options_of
from macprobe.views.model.plan import PlanView
from macprobe.views.model.rows import RowView, Side
from macprobe.views.model.seats import PacketView, SeatView
from macprobe.views.model.sections import Section, by_section


class DiveView:
    """Each part but the headline is worked out when it is first read."""

    def __init__(self, state: DiveState) -> None:
        self._state = state
        self.id, self.brief, self.freeze, self.round = state.id, state.brief, state.freeze, state.round
        self.opened, self.opener, self.integrator = state.opened.date(), state.team.opener, state.integrator
        self.title, self.renamed = state.title, bool(state.shelving.name)
        self.drafting_notes, self.debate = tuple(state.drafting_notes), tuple(state.debate)
        self.headline = Headline.of(state)

    @classmethod
    def snapshot(cls, state: DiveState) -> "DiveView":
        """A view to keep: what happens to the dive later does not show in it."""
        kept = copy(state)
        kept.__dict__ = {name: copy(value) for name, value in vars(state).items()}
        kept.team = state.team.copy_for(kept)
        return cls(kept)

    @cached_property
    def lead(self) -> Lead | None:
        return lead_of(self._state)

    @cached_property
    def seats(self) -> tuple[SeatView, ...]:
        return tuple(SeatView.of(self._state, name) for name in self._state.panel)

    @cached_property
    def packets(self) -> Mapping[str, PacketView]:
        return {name: PacketView.of(self._state, name) for name in self._state.packets}

    @cached_property
    def rows(self) -> tuple[RowView, ...]:
        """In reading order. There are none until the map is drafted."""
        draft = self._state.draft
        return tuple(RowView.of(self._state, row) for row in in_reading_order(draft.rows)) if draft else ()

    @cached_property
    def rows_by_id(self) -> Mapping[str, RowView]:
        return {row.id: row for row in self.rows}

    @cached_property
    def buckets(self) -> Mapping[Bucket, tuple[RowView, ...]]:
        """Only those that have rows."""
        return {bucket: tuple(rows) for bucket, rows in groupby(self.rows, lambda row: row.bucket)}

    @cached_property
    def sections(self) -> Mapping[Section, tuple[RowView, ...]]:
        """The rows as a reader sees them, each effect after its cause. Only the sections that have rows."""
        sections = by_section(self._state.draft.rows) if self._state.draft else {}
        return {name: tuple(self.rows_by_id[row.id] for row in rows) for name, rows in sections.items() if rows}

    @cached_property
    def options(self) -> tuple[OptionView, ...]:
        return options_of(self._state, self.rows) if self.rows else ()

    @cached_property
    def choices(self) -> Mapping[Side, list[str]]:
        """The seats behind each choice, the most chosen first."""
        state = self._state
        return {Side.of(state, side): seats for side, seats in tally(state).items()} if state.draft else {}

    @cached_property
    def tenets(self) -> Mapping[Tenet, list[str]]:
        """Each with the ids of the rows that bear on it."""
        return {tenet: [row.id for row in rows_of(self._state, tenet)] for tenet in self._state.tenets or ()}

    @cached_property
    def plan(self) -> PlanView | None:
        return PlanView.of(self._state, self._state.plan) if self._state.plan else None

    @cached_property
    def outlook(self) -> PlanView:
        """The plan or, until one is written, what it would say of the map."""
        if self.plan:
            return self.plan
        from macprobe.method.plan.writing import make_plan

        return PlanView.of(self._state, make_plan(self._state))
