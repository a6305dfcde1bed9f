"""What an operator does from a brief to a retro, and with a document, and how each step is taken up after a kill."""

import shlex
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.soak.stage import HOME_CLONE

PANEL = "--seat a --seat b --seat c"


class Step(NamedTuple):
    name: str
    command: str
    """`{dive}` stands for the dive's id. `mcp TOOL NAME=VALUE` is an agent's call to the server."""
    events: int
    """A kill comes within this many requests and journal lines. Fewer than the step makes, and it is killed again."""
    again: str = ""
    """The command once the dive exists, where that is another."""
    mark: str = ""
    """For an edit, words that show it in the journal."""
    dive: str = "orders"
    clone: str = HOME_CLONE
    before: Callable = lambda stage: None
    """What the operator does first, with an editor and git. It is not killed."""
    watch: str = ""
    """Files whose writing counts as an event too."""
    expect: Callable = lambda shown: True
    """What must hold of the output."""

    def arguments(self, stage):
        folder = stage.dive(self.dive)
        return shlex.split((self.again if self.again and folder else self.command).format(dive=folder and folder.name))


FREEZE = Step("freeze", "dive briefs/orders.md --until freeze", 1, again="resume orders --until freeze")
TIER_1 = Step("Tier 1", f"resume orders --until tier1 {PANEL} --seat script", 12)
CLERK = Step("clerk", "resume orders", 3)
ADD = Step("map edit", "map add orders 'Who is on call?'", 1, mark="Who is on call?")
STAFF = Step("map edit", "map staff orders x1 --seat d", 1, mark='"kind": "staff"')
SPECIALISTS = Step("specialists", "specialists orders", 4)

WHOLE = (
    FREEZE,
    TIER_1,
    CLERK,
    ADD,
    Step("ballot", "ballot orders", 7),
    Step("advocate", "advocate orders --seat e", 3),
    Step("debate", "debate orders", 12),
    STAFF,
    SPECIALISTS,
    Step("map edit", "map rule orders decision --side o2 --why 'Two writers.'", 1, mark="Two writers."),
    Step("plan", "plan write orders", 1),
    Step("plan", "plan add orders 'Write the runbook'", 1, mark="Write the runbook"),
    Step("retro", "retro orders --outcome x1=against --note 'Ask billing.'", 1, mark="Ask billing."),
    Step("hardening", f"harden rfc.md --not Spelling --rounds 2 --author d {PANEL}", 16, "resume rfc", dive="rfc"),
)
SHORT = (FREEZE, TIER_1._replace(command=f"resume orders {PANEL} --seat script", events=24), ADD, STAFF, SPECIALISTS)
