"""What is fixed, still there and new since the last review of the same change."""

from itertools import zip_longest

from macprobe.records.dive import DiveState
from macprobe.records.follow_up import Finding
from macprobe.records.map.row import SEVERITIES
from macprobe.records.standing import Problem, described, progress
from macprobe.views.model.summary.shape import Entry, Part, excerpt


def since_last_review(state: DiveState) -> Part:
    """The groups take turns, so that a summary which is cut short shows some of each."""
    if not (state.review and state.compared):
        return Part("", ())
    found = progress(state)

    def standing(status: str, problem: Problem) -> Entry:
        note = "; ".join(filter(None, (problem.severity, described(state, problem))))
        return Entry(f"{status}: {excerpt(problem.title)}", note, problem.row * (problem.dive == state.id))

    groups = (
        [_fixed(each) for each in sorted(found.fixed, key=lambda each: SEVERITIES.index(each.severity))],
        [standing("Still there", each) for each in found.still],
        [standing("New", each) for each in found.new],
        [_ruled(each) for each in found.ruled],
    )
    numbered = [[entry._replace(group=number) for entry in group] for number, group in enumerate(groups)]
    entries = tuple(entry for turn in zip_longest(*numbered) for entry in turn if entry)
    return Part(f"Since the last review: {found.counts}", entries or (Entry("No problem stood then, or does now."),), 8)


def _fixed(finding: Finding) -> Entry:
    unchecked = "; no check shows it, and no seat raised it again" * (not finding.ran)
    return Entry(f"Fixed: {excerpt(finding.title)}", finding.why + unchecked)


def _ruled(finding: Finding) -> Entry:
    assert finding.ruling
    return Entry(f"Ruled false: {excerpt(finding.title)}", f"by {finding.ruling.by}: {excerpt(finding.ruling.why)}")
