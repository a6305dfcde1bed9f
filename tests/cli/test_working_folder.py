"""The engine reads paths from the project's root. The command line reads them from where they were typed."""

import shutil

import pytest

from macprobe.engine import Project
from macprobe.errors import BadInput
from tests.support.shop import BRIEF

DOCUMENTS = {"rfc.md": "# Real\n\nCaches are faster.\n", "old.md": "# Real too\n", "rules.md": "- Real rule.\n"}


@pytest.fixture
def project(shop, tmp_path, monkeypatch):
    """Opened from an unrelated folder, which has a decoy for each of its files and dives."""
    shop.write(DOCUMENTS)
    shop.dive()
    decoys = shutil.copytree(shop.root, tmp_path / "decoys")
    for name in (*DOCUMENTS, "only-here.md"):
        (decoys / name).write_text("- Decoy.\n")
    (decoys / "briefs/orders.md").write_text(BRIEF.replace("How should", "Decoy: should"))
    (decoys / "macprobe.toml").write_text("decoy = true\n")
    monkeypatch.chdir(decoys)
    with Project.open(shop.root, config="macprobe.toml", backends=shop.backends) as project:
        yield project


def test_the_engine_never_reads_from_the_working_folder(project, shop):
    folder = f"dives/{shop.folder.name}"
    assert list(project.settings().seats) == ["a", "b", "c"]
    assert project.dive(folder).folder == project.verify(folder).folder == shop.folder
    assert project.start("briefs/orders.md").state.brief.question.startswith("How should")

    audit = project.audit("briefs/orders.md", ["rules.md"], ["old.md"]).state.brief
    assert audit.question.startswith("How should")
    assert (audit.evidence.doctrine, audit.evidence.withheld) == (("rules.md",), ("old.md",))

    quick = project.briefs.for_question("Is it?", ["Not that"], evidence=["README.md", "rfc.md"]).evidence
    assert (quick.paths, quick.files) == (("README.md",), ("rfc.md",))

    charter = project.harden("rfc.md", ["Not spelling"]).state.hardening.charter
    assert (charter.file, charter.text) == ("rfc.md", DOCUMENTS["rfc.md"])

    (case,) = project.measure.cases(["rfc.md", "old.md"], "a")
    assert (case.subject.text, case.against.text) == (DOCUMENTS["rfc.md"], DOCUMENTS["old.md"])

    with pytest.raises(BadInput, match="no such file"):
        project.harden("only-here.md", ["Not spelling"])
    with pytest.raises(BadInput, match="no such file"):
        project.briefs.for_question("Is it?", ["Not that"], evidence=["only-here.md"])


def test_paths_in_the_settings_are_from_their_file_even_if_nothing_is_there(shop):
    seats = '[[seat]]\nname = "a"\nmodel = "gguf/m.gguf"\n[[seat]]\nname = "b"\ncommand = ["./ask", "x/y"]\n'
    shop.write({"sub/other.toml": f'browser = "./chrome"\n{seats}', "m.gguf": "GGUF", "ask": "", "chrome": ""})
    settings, folder = Project.open(shop.root, config="sub/other.toml").settings(), shop.root / "sub"
    assert settings.browser == f"{folder}/chrome"
    assert settings.seats["a"].model == f"gguf/{folder}/m.gguf"
    assert settings.seats["b"].command == (f"{folder}/ask", "x/y")


def test_the_command_line_reads_from_where_it_stands(shop, monkeypatch):
    shop.write({**DOCUMENTS, "app/rfc.md": "# Here\n", "app/plan.md": "# Ship\n"})
    shop.dive()
    monkeypatch.chdir(shop.root / "app")
    folder = f"../dives/{shop.folder.name}"
    assert shop.run("show", folder, "--json").json["dive"] == shop.folder.name

    audit = shop.run("audit", folder, "--doctrine", "rules.md", "--withhold", "plan.md", "--until", "freeze", "--json")
    evidence = shop.workspace.open_any(audit.json["dive"]).state.brief.evidence
    assert (evidence.doctrine, evidence.withheld) == (("rules.md",), ("app/plan.md",))

    hardening = shop.run("harden", "rfc.md", "--not", "Not spelling", "--token-budget", 1, "--json")
    assert shop.workspace.open_any(hardening.json["dive"]).state.hardening.charter.text == "# Here\n"

    assert "old.md: there is no such file" in shop.run("harden", "old.md", "--not", "Not spelling").stderr
    assert "old.md: there is no such file" in shop.run("quick", "Is it?", "old.md", "--not", "Not that").stderr
    assert shop.run("compare", "rfc.md", "gone.md").stderr == "macprobe: gone.md: No such file or directory.\n"
