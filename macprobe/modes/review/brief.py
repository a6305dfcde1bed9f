"""The brief of a review. It holds the operator's words and macprobe's, and none of the author's."""

from macprobe.records.brief import Brief, Evidence
from macprobe.records.review import ReviewOf
from macprobe.store.workspace import Workspace

QUESTION = "Should this change be merged as it is? Look for what it breaks, gets wrong or leaves undone."
SHIP, HOLD = "Ship", "Hold"
ANTI_BRIEF = (
    "Formatting, naming and other matters of taste",
    "Problems that were there before, and that this change does not make worse",
)


def review_brief(workspace: Workspace, change: ReviewOf) -> Brief:
    return Brief(
        title=f"Review of {change.subject}",
        question=QUESTION,
        options=(SHIP, HOLD),
        anti_brief=ANTI_BRIEF,
        evidence=Evidence(diff=change.base if change.uncommitted else f"{change.base}..{change.head}"),
    )
