"""Exporting from the console."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from rich.text import Text
from textual.dom import DOMNode

from macprobe.engine.github import PUBLISHES, Filing
from macprobe.method.plan.editor import item_named
from macprobe.records.dive import DiveState
from macprobe.records.plan import WorkItem
from macprobe.records.text import counted
from macprobe.store.exports import OwnWork, save
from macprobe.store.places import under
from macprobe.tui.asking import ask, say
from macprobe.tui.dialogs import Agree, Choose, Read, Write
from macprobe.tui.visit import Visit
from macprobe.views.documents import DOCUMENTS, work_order
from macprobe.views.issues import file_name, issue_files


async def export(node: DOMNode, visit: Visit, item: WorkItem | None) -> None:
    state = visit.dive.state
    choices = {name: document.about for name, document in DOCUMENTS.items()}
    choices |= {"order": f"Work order for {item.id}"} if item else {}
    choices |= {"issues": "Issues, as files", "github": "Issues, on GitHub"}
    choice = await ask(node, Choose("Export", {name: Text(about) for name, about in choices.items()}))
    if choice == "github":
        await _file_issues(node, visit)
    elif choice == "issues":
        await _write(node, visit, f"{state.id}-issues", issue_files)
    elif choice == "order" and item:
        await _write(
            node, visit, f"{state.id}-{file_name(item)}", lambda at, to: {to: work_order(at, item_named(at, item.id))}
        )
    else:
        await _write(node, visit, state.id + DOCUMENTS[choice].ending, lambda at, to: {to: DOCUMENTS[choice].text(at)})


async def _write(
    node: DOMNode, visit: Visit, name: str, files_at: Callable[[DiveState, Path], Mapping[Path, str]]
) -> None:
    typed = await ask(node, Write("Write it where?", "Relative to the workspace.", name))
    path = under(visit.run.workspace.root, typed)
    write = partial(save, visit.dive, lambda state: files_at(state, path))
    try:
        write()
    except OwnWork as refusal:
        await ask(node, Agree("Overwrite?", refusal.what.replace(f"{visit.run.workspace.root}/", "")))
        write(force=True)
    say(node, f"Wrote {typed}.")


async def _file_issues(node: DOMNode, visit: Visit) -> None:
    dive = visit.dive
    repo = await ask(node, Write("Which repository?", "OWNER/NAME, or nothing for this one.", required=False))
    filing = await asyncio.to_thread(Filing.preview, visit.run.workspace.root, dive, repo)
    if not (pending := filing.pending):
        return say(node, "Nothing is left to file.")
    preview = "\n".join([*filing.lines(), *(f"\n{issue.body}" for issue in pending)])
    await node.app.push_screen_wait(Read("Preview of the issues", Text(preview)))
    await ask(node, Agree(filing.question, PUBLISHES))
    await visit.doing(asyncio.to_thread(filing.create))
    return say(node, f"Filed {counted(len(pending), 'issue')} in {filing.tracker.name}.")
