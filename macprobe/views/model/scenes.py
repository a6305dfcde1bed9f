"""The options as they look: each state of one beside the same state of the others."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.freeze import Freeze, FrozenPage, Picture
from macprobe.records.walk import SiteStep
from macprobe.views.model.page_facts import FactLine, fact_lines
from macprobe.views.model.rows import Side


class Look(NamedTuple):
    """One option in one scene: a state of its site, a picture that the brief gave, or neither."""

    option: Side
    page: FrozenPage | None = None
    picture: Picture | None = None

    @property
    def source(self) -> str:
        return self.page.cited_as if self.page else self.picture.source if self.picture else ""

    @property
    def reached(self) -> str:
        steps = self.page.steps if self.page else ()
        return f"After: {', '.join(map(str, steps))}" if steps else "As it opens"

    @property
    def facts(self) -> list[FactLine]:
        return list(fact_lines(self.page.facts)) if self.page and self.page.facts else []

    def sha256(self, view: str) -> str | None:
        """A picture from the brief stands for every view."""
        return self.page.screenshots.get(view) if self.page else self.picture.sha256 if self.picture else None


class Scene(NamedTuple):
    looks: tuple[Look, ...]

    @property
    def title(self) -> str:
        """Empty where the options were reached by different steps."""
        reached = {look.reached for look in self.looks if look.source}
        return reached.pop() if len(reached) == 1 else ""

    @property
    def views(self) -> list[str]:
        """The screenshots' labels, light before dark."""
        labels = {label for look in self.looks if look.page for label in look.page.screenshots}
        return sorted(labels, key=lambda label: (len(label.split()), label)) or ["picture"]


def scenes_of(state: DiveState) -> tuple[Scene, ...]:
    freeze = state.freeze or Freeze()
    looks = {option: _looks(freeze, Side.of(state, option)) for option in state.brief.options_by_id}
    shown = [each for each in looks.values() if each]
    return tuple(
        Scene(tuple(look or Look(own[0].option) for look, own in zip(row, shown, strict=True)))
        for row in _aligned([_by_steps(each) for each in shown])
    )


def pages_of(state: DiveState) -> tuple[Scene, ...]:
    """For a brief that ties nothing to an option: the first page, and each state that steps reached."""
    pages = state.freeze.pages if state.freeze else ()
    shown = [page for place, page in enumerate(pages) if page.screenshots and (page.steps or not place)]
    return tuple(Scene((Look(Side("", page.title or page.url, ""), page),)) for page in shown)


def _looks(freeze: Freeze, option: Side) -> list[Look]:
    pages = [Look(option, page) for page in freeze.pages if page.option == option.id]
    given = [picture for item in freeze.stored if item.option == option.id for picture in item.pictures]
    return pages + [Look(option, picture=picture) for picture in given]


_Reached = tuple[tuple[SiteStep, ...], int]


def _by_steps(looks: Sequence[Look]) -> dict[_Reached, Look]:
    """The number tells apart those that the same steps led to."""
    seen: Counter[tuple[SiteStep, ...]] = Counter()
    found = {}
    for look in looks:
        steps = look.page.steps if look.page else ()
        seen[steps] += 1
        found[steps, seen[steps]] = look
    return found


def _aligned(options: Sequence[Mapping[_Reached, Look]]) -> list[Sequence[Look | None]]:
    """By their steps. States that only one option has are then matched in their order."""
    holders = Counter(reached for option in options for reached in option)
    common = [[option.get(reached) for option in options] for reached, number in holders.items() if number > 1]
    own = ([look for reached, look in option.items() if holders[reached] == 1] for option in options)
    return [*common, *zip_longest(*own)]
