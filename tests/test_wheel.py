"""The wheel, built and run away from the checkout, on the libraries that the tests already have."""

import json
import os
import subprocess
import sys
import zipfile
from configparser import ConfigParser
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


@pytest.fixture
def macprobe(unpacked, tmp_path):
    """Runs the wheel's entry point. -S leaves out the .pth file that leads to the checkout."""
    entry_points = ConfigParser()
    entry_points.read(unpacked.glob("*.dist-info/entry_points.txt"))
    module, function = entry_points["console_scripts"]["macprobe"].split(":")
    libraries = [path for path in sys.path if path and not (Path(path) / "macprobe/__init__.py").exists()]
    environment = {
        "HOME": str(tmp_path),
        "PATH": os.defpath,
        "PYTHONPATH": os.pathsep.join([str(unpacked), *libraries]),
    }

    def run(*arguments):
        command = [sys.executable, "-S", "-c", f"import {module}; {module}.{function}()", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def test_it_holds_the_whole_package_with_its_templates_and_styles(unpacked):
    source = {path for path in files_in(ROOT / "macprobe") if not path.name.startswith(".")}
    assert {".j2", ".css", ".tcss", ".toml", ".typed"} <= {path.suffix for path in source}
    assert source <= files_in(unpacked / "macprobe")


def test_it_holds_the_skills_the_demo_brief_and_the_example_and_no_other_dive(unpacked):
    bundled = unpacked / "macprobe/bundled"
    assert files_in(bundled / "skills") == files_in(ROOT / "skills")
    assert files_in(bundled / "briefs") == {Path("journal-or-sqlite.md")}
    assert [path.name for path in (bundled / "dives").iterdir()] == ["example"]
    assert not (bundled / "dives/example/raw").exists()


def test_the_example_opens_verifies_and_exports_from_it(macprobe):
    example = json.loads(macprobe("example", "--json"))
    assert {row["bucket"] for row in example["rows"]} >= {"agree", "disagree"}
    assert "teammates" in macprobe("example")
    macprobe("verify", example["folder"])
    assert "<style>" in macprobe("export", "html", example["folder"])


def test_the_skills_are_listed_from_it(macprobe):
    names = {skill.parent.name for skill in ROOT.glob("skills/*/SKILL.md")}
    assert {"security", "data-migration"} <= names <= set(macprobe("skills").split())


def test_the_settings_schema_is_printed_from_it(macprobe):
    assert "budget" in json.loads(macprobe("schema"))["properties"]
