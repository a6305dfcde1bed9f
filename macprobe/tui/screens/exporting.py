"""Exporting from the console."""

import asyncio
from collections.abc import Callable

from rich.text import Text
from textual.dom import DOMNode

from macprobe.engine import OwnWork
from macprobe.engine.github import PUBLISHES
from macprobe.records.plan import WorkItem
from macprobe.records.text import counted
from macprobe.tui.asking import ask, say
from macprobe.tui.dialogs import Agree, Choose, Read, Write
from macprobe.tui.visit import Visit
from macprobe.views.documents import DOCUMENTS, LOGIN_WARNING


async def export(node: DOMNode, visit: Visit, item: WorkItem | None) -> None:
    exports = visit.dive.export
    choices = {name: document.about for name, document in DOCUMENTS.items()}
    choices |= {"order": f"Work order for {item.id}"} if item else {}
    choices |= {"issues": "Issues, as files", "github": "Issues, on GitHub"}
    choice = await ask(node, Choose("Export", {name: Text(about) for name, about in choices.items()}))
    if choice == "github":
        await _file_issues(node, visit)
    elif choice == "issues":
        await _write(node, visit, f"{visit.dive.state.id}-issues", exports.save_issues)
    elif choice == "html":
        chosen = exports.document(choice, logged_in=await _agrees(node, exports.login_question()))
        await _write(node, visit, chosen.name, chosen.save)
    else:
        chosen = exports.order(item.id) if choice == "order" and item else exports.document(choice)
        await _write(node, visit, chosen.name, chosen.save)


async def _agrees(node: DOMNode, question: str) -> bool:
    """A no still writes the report, without those pictures."""
    return bool(question and await node.app.push_screen_wait(Agree(question, LOGIN_WARNING)))


async def _write(node: DOMNode, visit: Visit, name: str, save: Callable[..., object]) -> None:
    typed = await ask(node, Write("Write it where?", "Relative to the workspace.", name))
    try:
        save(typed)
    except OwnWork as refusal:
        await ask(node, Agree("Overwrite?", refusal.cause.replace(f"{visit.dive.project.root}/", "")))
        save(typed, force=True)
    say(node, f"Wrote {typed}.")


async def _file_issues(node: DOMNode, visit: Visit) -> None:
    repo = await ask(node, Write("Which repository?", "OWNER/NAME, or nothing for this one.", required=False))
    filing = await asyncio.to_thread(visit.dive.export.github, repo)
    if not (pending := filing.pending):
        return say(node, "Nothing is left to file.")
    preview = "\n".join([*filing.lines(), *(f"\n{issue.body}" for issue in pending)])
    await node.app.push_screen_wait(Read("Preview of the issues", Text(preview)))
    await ask(node, Agree(filing.question, PUBLISHES))
    await visit.doing(asyncio.to_thread(filing.create))
    return say(node, f"Filed {counted(len(pending), 'issue')} in {filing.tracker.name}.")
