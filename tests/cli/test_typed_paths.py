"""A path is from the working folder, and is named as it was typed."""

import pytest

from tests.support.machine import bare_machine


@pytest.fixture
def inside(shop, monkeypatch):
    monkeypatch.chdir(shop.root / "app")
    return shop


def test_files_are_read_and_written_from_the_working_folder(inside):
    assert inside.run("dive", "../briefs/orders.md", "--until", "plan").status == 0
    assert inside.then("export markdown", "--to", "out.md").json == {"file": "out.md"}
    assert "Postgres" in (inside.root / "app/out.md").read_text()
    inside.write({"app/mine.md": "Mine."})
    assert (
        inside.then("export markdown", "--to", "mine.md").json["error"].startswith("macprobe did not export mine.md.")
    )


def test_a_missing_brief_is_named_as_it_was_typed(inside):
    assert inside.run("dive", "gone.md", "--json").json["error"].startswith("gone.md: ")


def test_init_writes_the_file_that_config_names(inside, monkeypatch):
    bare_machine(inside, monkeypatch, "codex")
    assert inside.run("init", "--config", "new.toml", "--yes", "--json").json["file"] == "new.toml"
    assert "[[seat]]" in (inside.root / "app/new.toml").read_text()
