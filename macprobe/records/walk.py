"""Steps on a site, as a brief gives them."""

import re
from typing import Literal

from macprobe.records.base import Record, Text

Action = Literal["click", "fill", "select", "check", "uncheck", "hover", "press", "scroll", "wait"]
Edge = Literal["top", "bottom"]
PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}


class SiteStep(Record):
    action: Action
    target: Text = ""
    """The label, name or text to find. Empty for a key press, and for a scroll to an edge."""
    value: Text = ""
    """What is filled in or selected, the key as Playwright names it, or the edge to scroll to: top or bottom."""
    role: Text = ""
    """The target's ARIA role, where the brief gives one."""
    which: Literal["", "first", "second", "third", "fourth", "fifth", "last"] = ""
    """Of several with that name."""
    variable: Text = ""
    """The environment variable that holds what is filled in. Its value is a secret, and is never stored."""

    def __str__(self) -> str:
        """In the words of a brief."""
        named = " ".join(filter(None, (self.which, quoted(self.target), self.role)))
        target = f"the {named}" if self.which or self.role else named
        match self.action:
            case "fill":
                return f"fill {target} with " + (f"${self.variable}" if self.variable else quoted(self.value))
            case "select":
                return f"select {quoted(self.value)} in {target}"
            case "press":
                return f"press {self.value if self.value[-1:].isalnum() else quoted(self.value)}"
            case "scroll":
                return f"scroll to {target if self.target else f'the {self.value}'}"
            case "wait":
                return f"wait for {target}"
        return f"{self.action} {target}"


class Walk(Record):
    """A page and the steps taken from it. An option's URL has a walk even when it has no steps."""

    url: Text
    option: Text | None = None
    steps: tuple[SiteStep, ...] = ()

    def rests_after(self, count: int) -> bool:
        """Whether so many steps reach a state. What comes before a wait is still on its way."""
        return count > 0 and (count == len(self.steps) or self.steps[count].action != "wait")

    def __str__(self) -> str:
        return f"{self.url}: {', then '.join(map(str, self.steps))}"


def quoted(text: str) -> str:
    return '"' + re.sub(r'[\\"]|^\$(?=[{A-Za-z_])', r"\\\g<0>", text) + '"'
