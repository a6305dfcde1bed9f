"""Actions written as straight lines: ask, ask again, act. A refusal is shown, and Escape ends the action."""

import functools
from collections.abc import Awaitable, Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from rich.text import Text
from textual.app import App
from textual.dom import DOMNode

from macprobe.engine import Untrusted, personal
from macprobe.errors import MacprobeError
from macprobe.records.text import plain
from macprobe.tui.dialogs import Agree, Dialog
from macprobe.tui.remedies import explained
from macprobe.views.terminal.layout import BLANK, hanging, stack

T = TypeVar("T")
P = ParamSpec("P")
Node = TypeVar("Node", bound=DOMNode)


class Dismissed(Exception):
    pass


async def ask(node: DOMNode, dialog: Dialog[T]) -> T:
    answer = await node.app.push_screen_wait(dialog)
    if answer is None:
        raise Dismissed
    return answer


def action(method: Callable[Concatenate[Node, P], Awaitable[None]]) -> Callable[Concatenate[Node, P], None]:
    """Run on the app, so that the work outlives the screen that started it."""

    @functools.wraps(method)
    def start(node: Node, /, *arguments: P.args, **keywords: P.kwargs) -> None:
        work = _attempt(node.app, lambda: method(node, *arguments, **keywords))
        node.app.run_worker(work, description=method.__name__)

    return start


def say(node: DOMNode, message: str, *, problem: bool = False) -> None:
    node.app.notify(
        plain(message), severity="error" if problem else "information", timeout=10 if problem else 4, markup=False
    )


async def _attempt(app: App[Any], work: Callable[[], Awaitable[None]]) -> None:
    try:
        await trusting(app, work)
    except Dismissed:
        pass
    except (MacprobeError, OSError) as error:
        say(app, explained(error), problem=True)


async def trusting(node: DOMNode, work: Callable[[], Awaitable[T]]) -> T:
    """Do the work. If it needs a file that is not trusted, ask, and on a yes start again."""
    while True:
        try:
            return await work()
        except Untrusted as untrusted:
            asks = hanging((Text("•", "caution"), Text(plain(line))) for line in untrusted.permissions)
            about = stack([Text(f"{plain(str(untrusted.file))} asks to:"), BLANK, asks])
            await ask(node, Agree("Trust this file?", about))
            personal.grant(untrusted)
