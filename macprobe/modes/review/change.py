"""Which change a review is of."""

from pathlib import Path

from macprobe.errors import BadInput
from macprobe.evidence.repository import Repository
from macprobe.records.review import ReviewOf, ReviewRequest


def find_change(root: Path, request: ReviewRequest) -> ReviewOf:
    repository = Repository(root)
    if problem := repository.problem():
        raise BadInput(f"There is nothing to review in {root}: {problem}.")
    typed = request.range or "main...HEAD"
    start, _, end = typed.partition("..")
    head = repository.commit(end.removeprefix(".") or "HEAD")
    base = repository.commit(start)
    return ReviewOf(
        subject=request.subject or typed,
        base=repository.merge_base(base, head) if "..." in typed else base,
        head=head,
        pr=request.pr,
        description=request.description,
        author_family=request.author_family,
    )
