"""What is slow to import stays out of the verbs that must answer at once."""

import subprocess
import sys

FOR_RUNNING = {
    *("litellm", "textual", "playwright", "numpy", "git", "onnxruntime", "tokenizers", "huggingface_hub", "xllamacpp"),
    *("gguf", "kingfisher_sdk", "PIL", "pypdfium2", "docx2python", "lxml", "markdown_it", "jinja2", "httpx"),
    *("asyncio", "logging", "mcp", "email"),
}
FOR_READING = {"pydantic", "rich"}

EVERY_HELP = """
import click
from macprobe.cli import main

def ask(command, words):
    assert main([*words, "--help"], standalone_mode=False) == 0
    for name, each in getattr(command, "commands", {}).items():
        ask(each, [*words, name])

ask(main, [])
"""


def run(*arguments):
    """What it printed, and the packages that it imported."""
    done = subprocess.run([sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True)
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "click" in packages
    return done.stdout, packages


def test_no_help_imports_anything_heavy():
    printed, packages = run("-c", EVERY_HELP)
    assert "map rule [OPTIONS]" in printed
    assert packages & (FOR_RUNNING | FOR_READING) == set()


def test_list_and_show_import_nothing_that_runs_a_dive(shop):
    shop.dive()
    for command in (["list"], ["list", "--json"], ["show", shop.folder.name], ["show", shop.folder.name, "--json"]):
        printed, packages = run("-m", "macprobe", *command)
        assert "orders" in printed
        assert packages & FOR_RUNNING == set(), command
