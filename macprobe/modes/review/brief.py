"""The brief of a review. It holds the operator's words and macprobe's, and none of the author's."""

from macprobe.errors import BadInput
from macprobe.evidence.admission import refusal
from macprobe.evidence.secrets import redact
from macprobe.formats.doctrine import tenets_in
from macprobe.records.brief import Brief, Evidence
from macprobe.records.review import ReviewOf
from macprobe.records.settings import ReviewSettings
from macprobe.store.files import is_inside, read_text
from macprobe.store.workspace import Workspace

QUESTION = (
    "Should this change be merged as it is? Look for what it breaks, gets wrong or leaves undone. "
    "Hold it only for a problem that must be fixed first."
)
SHIP, HOLD = "Ship", "Hold"
ANTI_BRIEF = (
    "Formatting, naming and other matters of taste",
    "Problems that were there before, and that this change does not make worse",
)
MAX_STANDING_CHARS = 40_000


def review_brief(workspace: Workspace, change: ReviewOf) -> Brief:
    standing = workspace.settings().review
    guidelines = "\n\n".join(filter(None, [standing.guidelines.strip(), _read(workspace, standing.guidelines_file)]))
    return Brief(
        title=f"Review of {change.subject}",
        question=QUESTION,
        context=f"Guidelines for reviews here:\n\n{redact(guidelines)}" if guidelines else "",
        options=(SHIP, HOLD),
        anti_brief=tuple(map(redact, _anti_brief(workspace, standing))) or ANTI_BRIEF,
        evidence=Evidence(diff=change.base if change.uncommitted else f"{change.base}..{change.head}"),
    )


def _anti_brief(workspace: Workspace, standing: ReviewSettings) -> list[str]:
    listed = tenets_in(_read(workspace, standing.anti_brief_file), standing.anti_brief_file or "")
    return [line.strip() for line in (*standing.anti_brief, *listed) if line.strip()]


def _read(workspace: Workspace, name: str | None) -> str:
    """Settings may come with a clone, so they can send no file that could not be evidence."""
    if not name:
        return ""
    root = workspace.root_for(name)
    if not is_inside(path := root / name, root):
        raise BadInput(f"[review] names {name}, which is outside the workspace.")
    if not path.is_file():
        raise BadInput(f"[review] names {name}, and there is no such file in {workspace.root} at the review's base.")
    if reason := refusal(path.resolve().relative_to(root).as_posix(), path.stat().st_size):
        raise BadInput(f"[review] names {name}, which cannot be sent: {reason}.")
    if len(text := read_text(path).strip()) > MAX_STANDING_CHARS:
        raise BadInput(f"[review] names {name}, which is longer than {MAX_STANDING_CHARS:,} characters.")
    return text
