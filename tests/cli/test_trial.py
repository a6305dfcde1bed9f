import json

import pytest

# The demo leaves copies that are there already. A real model would take half a minute to read the whole files.
SHORT_EVIDENCE = {
    "briefs/journal-or-sqlite/macprobe/store/journal.py": "# The text journal ignores a line cut by a killed write.\n",
    "briefs/journal-or-sqlite/macprobe/store/dive.py": "# Teammates merge a dive in git.\n",
}


@pytest.mark.real_model
def test_with_no_settings_two_real_models_review_the_bundled_brief(shop):
    (shop.root / "macprobe.toml").unlink()
    shop.write(SHORT_EVIDENCE)
    process = shop.spawn("demo", "--json")
    stdout, stderr = process.communicate()

    assert process.returncode == 0, stderr
    dive = json.loads(stdout)
    assert {(seat["family"], seat["status"]) for seat in dive["seats"]} == {("ibm", "filed"), ("huggingface", "filed")}
    assert {claim["seat"] for claim in dive["claims"]} == {"granite", "smollm"}
    assert dive["cost"] == 0
    assert "unfit for real decisions" in (shop.folder / "map.md").read_text()
