import json
import re
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

from macprobe.records.settings import Settings

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "macprobe/macprobe.schema.json").read_text())
SEAT = '[[seat]]\nname = "a"\nmodel = "openai/a"\n'


def complaints(text):
    return " ".join(error.message for error in Draft7Validator(SCHEMA).iter_errors(tomllib.loads(text)))


def test_it_is_a_schema_that_describes_every_setting():
    Draft7Validator.check_schema(SCHEMA)
    settings = SCHEMA["properties"] | SCHEMA["definitions"]["Seat"]["properties"]
    assert [name for name, setting in settings.items() if not setting.get("description")] == []


def test_the_manuals_examples_pass_both_it_and_macprobe():
    manual = "".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    blocks = re.findall(r"(?s)```toml\n(.*?)```", manual)
    examples = [block for block in blocks if re.search(r"(?m)^(\[\[seat\]\]|\[keys\]|#:schema)", block)]
    assert len(examples) >= 3
    for example in examples:
        assert complaints(example) == ""
        Settings.model_validate(tomllib.loads(example))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("buget = 5", "buget"),
        (SEAT + 'api_bsae = "http://127.0.0.1:1"', "api_bsae"),
        (SEAT + 'agent = "kodex"', "kodex"),
        ('search = "yes"', "boolean"),
        ("panel = 9", "maximum"),
    ],
)
def test_a_mistake_is_named(text, named):
    assert named in complaints(text)
