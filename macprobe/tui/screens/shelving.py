"""Home's menu for renaming, archiving, superseding, deleting and restoring."""

from typing import TYPE_CHECKING

from rich.text import Text

from macprobe.engine import Summary
from macprobe.errors import BadInput
from macprobe.records.text import clip
from macprobe.tui.asking import ask, say
from macprobe.tui.dialogs import Agree, Choose, Write
from macprobe.tui.keys import keyed

if TYPE_CHECKING:
    from macprobe.tui.app import ConsoleApp


async def shelve(app: "ConsoleApp", dive: Summary) -> None:
    """`dive` is empty where the list is."""
    opens, archived = bool(dive.get("stage")), dive.get("archived")
    offers = {
        _rename: ("Rename", "its id and folder stay", opens),
        _archive: ("Unarchive", "put it back in the list", opens)
        if archived
        else ("Archive", "out of this list; search still finds it", opens),
        _supersede: ("Supersede", "another dive takes its place", opens),
        _reinstate: ("Reinstate", "let it stand again", dive.get("superseded_by")),
        _delete: ("Delete", "move it to the trash", dive),
        _restore: ("Restore", "bring a dive back from the trash", app.project.shelf.deleted()),
    }
    acts = {name: act for act, (name, _, applies) in offers.items() if applies}
    if not acts:
        raise BadInput("There is no dive yet.")
    labels = {name: Text.assemble(f"{name:11}", (does, "muted")) for name, does, _ in offers.values() if name in acts}
    chosen = await ask(app, Choose("Shelf", labels, dive.get("title") or dive.get("dive", "")))
    say(app, await acts[chosen](app, dive))


async def _rename(app: "ConsoleApp", dive: Summary) -> str:
    about = f"With nothing, it is “{dive['renamed_from'] or dive['title']}”."
    name = await ask(app, Write("Rename it to what?", about, dive["title"], required=False))
    return app.project.shelf.rename(app.project.listed(dive), name or None)


async def _archive(app: "ConsoleApp", dive: Summary) -> str:
    done = app.project.shelf.archive(app.project.listed(dive), archived=not dive["archived"])
    return done + keyed(" {home.archived} shows archived dives.") * (not dive["archived"])


async def _supersede(app: "ConsoleApp", dive: Summary) -> str:
    project = app.project
    others = {each["dive"]: each for each in project.summaries() if each["stage"] and each["dive"] != dive["dive"]}
    if not others:
        raise BadInput("There is no other dive to take its place.")
    labels = {key: Text.assemble((f"{each['opened'][:10]}  ", "muted"), each["title"]) for key, each in others.items()}
    chosen = await ask(app, Choose("Which dive takes its place?", labels, dive["title"]))
    return project.shelf.supersede(project.listed(others[chosen]), project.listed(dive))


async def _reinstate(app: "ConsoleApp", dive: Summary) -> str:
    return app.project.shelf.reinstate(app.project.listed(dive))


async def _delete(app: "ConsoleApp", dive: Summary) -> str:
    deletion = app.project.shelf.deletion(dive["dive"])
    opened = app.project.listed(dive) if dive["stage"] else None
    title = clip(dive.get("title") or dive["dive"], 50)
    await ask(app, Agree(f"Delete “{title}”?", Text("\n\n".join(deletion.lines()))))
    done = app.project.shelf.delete(deletion)
    if opened:
        app.navigator.forget(opened)
    return done + keyed(" {home.shelf} restores it.")


async def _restore(app: "ConsoleApp", _: Summary) -> str:
    labels = {key: Text.assemble(key, (f"  {name}", "muted")) for key, name in app.project.shelf.deleted().items()}
    return f"{app.project.shelf.restore(await ask(app, Choose('Restore which dive?', labels)))} is back."
