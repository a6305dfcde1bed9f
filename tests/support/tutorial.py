"""A newcomer who types the tutorial's commands, and the scripted seats that answer."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from click.testing import CliRunner

from macprobe.cli import main
from macprobe.cli.invocation import Invocation
from macprobe.tui.app import ConsoleApp
from tests.support.clerk import clerk
from tests.support.provider import Fail
from tests.support.shop import claim, files, packet

PAGE = Path(__file__).parents[2] / "docs/tutorial.md"
PROGRAMS = ("git", "sh", "cat", "mkdir", "bwrap", "python3")
MODELS = ("scripted-a", "scripted-b", "scripted-c")


def cite(source, line, quote):
    return {"source": source, "lines": [line, line], "quote": quote}


def check(timeouts, code, shows):
    start = f"from bank import Bank; from refund import refund; bank, order = Bank({timeouts}), dict(id=7, cents=500);"
    return {"command": f'python3 -c "{start}\n{code}"', "shows": shows}


def point(kind, title, text, *citations, **fields):
    return claim(text, *citations, title=title, kind=kind, **fields)


def paid_twice(text, **fields):
    cited = cite("refund.py", 4, 'return bank.pay(order["cents"])')
    fix = "Pass the order's id as the payment's key."
    return point("problem", "A retried refund is paid twice", text, cited, severity="blocker", fix=fix, **fields)


def chooses(option, summary, *claims):
    keyed = claim(
        "The order's id is the payment's key.", cite("refund.py", 4, 'key=order["id"]'), crux="x1", kind="fact"
    )
    return packet(option, keyed, *claims, summary=summary, cruxes={"x1": "for"})


PAYS_TWICE = check(1, "refund(order, bank); print('paid', sum(bank.paid.values()))", "paid 1000")
SWALLOWED = point(
    "problem",
    "The third timeout is swallowed",
    "After three timeouts, refund returns as if it had worked.",
    cite("refund.py", 6, "continue"),
    fix="Raise the last timeout.",
    check=check(3, "try: print('returned', refund(order, bank))\nexcept TimeoutError: pass", "returned None"),
)
WAITS = point(
    "problem",
    "A customer waits through three timeouts",
    "The request stays open for all three attempts.",
    cite("refund.py", 2, "for attempt in range(3):"),
    options=["o1"],
    fix="Put a deadline on the request.",
)
OUTLASTS = point("benefit", "Refunds outlast an outage", "A worker can go on trying for hours.", options=["o2"])
UNSEEN = point(
    "problem",
    "A queued refund can fail unseen",
    "The customer has left by the time that the worker gives up.",
    options=["o2"],
    fix="Alert on refunds that have waited an hour.",
)
SIMPLE = point("benefit", "There is nothing new to run", "The shop has no queue or worker today.", options=["o1"])

HOLD = [
    packet(
        "o2",
        paid_twice("The retry has no key, so it pays twice.", check=PAYS_TWICE),
        summary="One timeout turns a refund of 500 cents into 1,000.",
    ),
    packet("o2", paid_twice("A timeout after the money moved pays twice."), SWALLOWED, summary="Retrying is not safe."),
    packet("o2", paid_twice("Each attempt is a new payment, so it pays twice."), summary="The retry needs a key."),
]
SHIP = [packet("o1", summary="Each refund is paid once, and a failure reaches the caller.")] * 3
DECIDE = [
    chooses(
        "o2", "A slow bank should not make the shop slow. The key makes it safe to try again later.", WAITS, OUTLASTS
    ),
    chooses("o2", "Three quick attempts will not outlast a real outage. A queue will.", WAITS, OUTLASTS, UNSEEN),
    chooses("o1", "A queue is a second system to run, and it hides failures from the customer.", UNSEEN, SIMPLE),
]
CLERK = clerk(same=[["pays twice"], ["stays open"], ["go on trying"], ["gives up"]])


def seat(*packets):
    """It files these in turn, and is the clerk when asked."""
    left = list(packets)
    return lambda request: CLERK(request) if "submit_groups" in request.text else files(left.pop(0))


class Newcomer:
    """Has git, a sandbox, and one server of models. macprobe runs in this process, so litellm is loaded once."""

    def __init__(self, home, provider, backends, monkeypatch):
        self.backends, self.monkeypatch = backends, monkeypatch
        provider.script("", Fail(200, "", body=json.dumps({"data": [{"id": model} for model in MODELS]})))
        for model, *packets in zip(MODELS, HOLD, SHIP, DECIDE, strict=True):
            provider.script(model, seat(*packets))
        (home / "bin").mkdir()
        for program in filter(None, (shutil.which(name, path=os.defpath) for name in PROGRAMS)):
            (home / "bin" / Path(program).name).symlink_to(program)
        (home / ".gitconfig").write_text("[user]\nname = You\nemail = you@example.com\n")
        for name in os.environ.keys() - {"XDG_CACHE_HOME"}:
            monkeypatch.delenv(name)
        for name, value in {"HOME": home, "PATH": home / "bin", "OPENAI_BASE_URL": f"{provider.url}/v1"}.items():
            monkeypatch.setenv(name, str(value))
        monkeypatch.chdir(home)
        self.consoles = []
        monkeypatch.setattr(ConsoleApp, "run", lambda app: self.consoles.append(app))  # There is no terminal.

    def follow(self):
        """Yields each command after the install, what it printed, and the output that the page shows under it."""
        blocks = re.findall(r"(?s)```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", PAGE.read_text())
        for block, shown in blocks[1:]:
            *first, last = block.splitlines() if block.startswith("macprobe") else [block]
            yield from ((command, self.type(command), "") for command in first)
            yield last, self.type(last), shown

    def type(self, command):
        if not command.startswith("macprobe"):
            folder = subprocess.check_output(["sh", "-ec", f"{command}\npwd"], text=True)
            self.monkeypatch.chdir(folder.splitlines()[-1])
            return ""
        arguments = shlex.split(command, comments=True)[1:]
        invocation = Invocation(self.backends, at_terminal=arguments[0] in ("init", "resume"))
        result = CliRunner().invoke(main, arguments, "y\n", catch_exceptions=False, obj=invocation)
        assert result.exit_code == 0, f"{command}\n{result.output}"
        return result.output
