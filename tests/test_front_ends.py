"""An import contract cannot see a front end reach through the engine's objects, so this does."""

import ast
from pathlib import Path

import pytest

import macprobe

INSIDES = {"stored", "workspace", "backends", "run"}


def reaches(source):
    """`step.run()` and `asyncio.run()` are calls, and what a class keeps on `self` is its own."""
    nodes = list(ast.walk(ast.parse(source)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    return [
        ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.Attribute) and node.attr in INSIDES and node not in called
        if ast.unparse(node.value) not in ("self", "step")
    ]


def test_a_reach_is_seen():
    assert reaches("dive.run.seat(a); self.project.workspace; app.run()") == ["self.project.workspace", "dive.run"]


@pytest.mark.parametrize("front", ["cli", "tui", "mcp"])
def test_a_front_end_leaves_the_engines_insides_alone(front):
    files = list(Path(macprobe.__file__).parent.joinpath(front).rglob("*.py"))
    assert files
    assert [(file.name, each) for file in files for each in reaches(file.read_text(encoding="utf-8"))] == []
