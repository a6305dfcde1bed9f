"""A branch is reviewed, mended and reviewed again. An agent has another reviewed, and two people edit that review."""

from benchmarks.soak.models import BROKEN, MENDED
from benchmarks.soak.stage import HOME_CLONE, Fault
from benchmarks.soak.story import PANEL, Step

OTHER_CLONE = "ben"
VIEWS = "dives/*/*.md"
OPENING = "dives/*/dive.json"


def _branch(name):
    def commit(stage):
        stage.git("checkout", "-qb", name, "main")
        stage.write(BROKEN)
        stage.git("add", *BROKEN)
        stage.git("commit", "-qm", f"Add {name}")

    return commit


def _commit_the_patch(stage):
    if (found := {name: (stage.root / name).read_text() for name in MENDED}) != MENDED:
        raise Fault(f"the patch is not applied: {found}")
    if [item["status"] for item in stage.run("show", "refunds")["plan"]["work"]] != ["done"]:
        raise Fault("the item whose patch was applied is not done")
    stage.git("commit", "-qm", "Pay once", *MENDED)


def _commit_dives(stage, clone):
    stage.git("add", "dives", clone=clone)
    stage.git("commit", "-qm", "Edit the map", clone=clone)


def _share(stage):
    _commit_dives(stage, HOME_CLONE)
    stage.git("clone", "-q", "-c", "user.name=Ben", "-c", "user.email=b@example.com", ".", f"../{OTHER_CLONE}")


def _pull(stage):
    for clone in (HOME_CLONE, OTHER_CLONE):
        _commit_dives(stage, clone)
    stage.git("pull", "-q", "--no-rebase", "--no-edit", f"../{OTHER_CLONE}")


def _is_reproduced(shown):
    checks = [claim["check"] for claim in shown["claims"]]
    return {(check["status"], check["at_base"]) for check in checks} == {("reproduced", "not_reproduced")}


def _has_both_sides(shown):
    return len(shown["conflicts"]) == 1 and "We tried this." in str(shown)


def merging(dive):
    """Two clones rule against each other, and git joins them."""
    rule = "map rule {dive} decision --side"
    steps = (
        Step("two clones", f"{rule} o2 --why 'Not yet.'", 1, mark="Not yet.", clone=OTHER_CLONE, before=_share),
        Step("two clones", "map comment {dive} decision 'We tried this.'", 1, mark="We tried this.", clone=OTHER_CLONE),
        Step("two clones", f"{rule} o1 --why 'Good enough.'", 1, mark="Good enough."),
        Step("after a merge", "show {dive}", 2, before=_pull, watch=VIEWS, expect=_has_both_sides),
    )
    return tuple(step._replace(dive=dive) for step in steps)


BUILDING = tuple(
    step._replace(dive="refunds")
    for step in (
        Step("review", f"review {PANEL}", 20, before=_branch("refunds"), watch=OPENING, expect=_is_reproduced),
        Step("ask", "ask {dive} r1 'Is it every refund?'", 9),
        Step("build", "build {dive} r1 --seat script", 9, mark='"kind": "built"'),
        Step("apply", "patch {dive} w-r1 --apply --force", 4, mark='"fate": "applied"', watch="*.sh"),
    )
)
# Other words for the same dives give it a witness of its own, since a new review may repeat a preflight.
AGAIN = Step("second review", f"review {PANEL}", 16, dive="of-refunds", before=_commit_the_patch, watch=OPENING)
SERVING = tuple(
    step._replace(dive="invoices")
    for step in (
        Step("MCP review", "mcp start_review", 24, before=_branch("invoices"), watch=OPENING),
        Step("MCP ask", "mcp ask dive={dive} row=r1 question=Why? seat=b", 3),
        Step("MCP comment", "mcp comment dive={dive} row=r1 text=Mine.", 1, mark="Mine."),
        Step("MCP recheck", "mcp recheck dive={dive}", 1, mark='"kind": "rechecked"'),
        # The first person to edit an agent's dive becomes its Integrator.
        Step("map edit", "map add {dive} 'Who is on call?'", 2, mark="Who is on call?"),
        Step("keep", "keep {dive}", 1, watch="dives/*/.gitignore"),
    )
)
REVIEW = (
    *BUILDING,
    AGAIN._replace(expect=lambda shown: shown["progress"]["fixed"] and not shown["progress"]["still"]),
    *SERVING,
    *merging("invoices"),
    Step("after a merge", "map settle {dive} decision --keep Ben", 1, mark='"kind": "settle"', dive="invoices"),
)
