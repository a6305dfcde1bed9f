"""The verb that lets a coding agent call macprobe."""

from typing import TYPE_CHECKING

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb

if TYPE_CHECKING:
    from rich.console import RenderableType

    from macprobe.engine.connect import Connection, Outcome

_OUTCOMES = {
    "written": ("✓", "good", "written to {}"),
    "current": ("✓", "muted", "already in {}"),
    "kept": ("!", "caution", "yours differs, and is kept. To renew it, remove it from {} and run this again."),
}


@verb()
@click.argument("agent", required=False)
@click.option("--install", is_flag=True, help="Add both to the agent's own settings, for all your repositories.")
def connect(invocation: Invocation, agent: str | None, install: bool) -> None:
    """Print what lets a coding agent call macprobe: the MCP registration and a skill.

    AGENT is claude-code, codex, gemini-cli, opencode or other. The default is each one on PATH.
    """
    from macprobe.engine.connect import connections, skill

    chosen = connections(invocation.project, agent, invocation.config and invocation.config.absolute())
    agents = [_facts(each) for each in chosen]
    if install:
        for connection, facts in zip(chosen, agents, strict=True):
            facts["installed"] = _install(invocation, connection)
    last = "Start the agent again, and ask it for a macprobe review."
    invocation.print({"agents": agents, "skill": skill()}, lambda: last if install else _page(chosen, skill(), agent))


def _facts(connection: "Connection") -> dict[str, object]:
    client = connection.client
    return {
        "agent": connection.agent,
        "file": client.file and str(client.file),
        "registration": connection.registration,
        "skill_file": str(client.skill_file),
    }


def _install(invocation: Invocation, connection: "Connection") -> "dict[str, Outcome]":
    """It is told at once, since the next agent's file may be refused."""
    outcomes = {"server": connection.register(), "skill": connection.install_skill()}
    for part, file in (("server", connection.client.file), ("skill", connection.client.skill_file)):
        mark, style, words = _OUTCOMES[outcomes[part]]
        invocation.note(f"{mark} {connection.agent} {part}: {words.format(file)}", style)
    return outcomes


def _page(chosen: "list[Connection]", skill: str, named: str | None) -> "RenderableType":
    """Nothing is wrapped, so that it can be copied."""
    from rich.console import Group
    from rich.text import Text

    skill_files = " and ".join(dict.fromkeys(str(each.client.skill_file) for each in chosen))
    parts = [(f"The skill, for {skill_files}", skill)]
    parts += [(f"The server, for {each.client.file or 'any MCP client'}", each.registration) for each in chosen]
    if chosen[0].client.file:
        parts.append((f"Nothing is written. To write it: macprobe connect {f'{named} ' if named else ''}--install", ""))
    else:
        parts.append(("The client must start it in the repository, with your seats' keys in its environment.", ""))
    texts = (
        Text.assemble((title, "accent.bold"), f"\n\n{body}" * bool(body), overflow="ignore") for title, body in parts
    )
    return Group(*texts)
