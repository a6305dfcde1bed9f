import pytest

from macprobe.errors import BadInput
from macprobe.records.skill import best_skill
from macprobe.store import places
from macprobe.store.skills import find_skills

BUILT_IN = {"architecture", "security", "performance", "data-migration", "reliability", "testing"}
BUILT_IN |= {"ux-accessibility", "research"}
TAX = "---\nname: tax\ndescription: Checks VAT.\nmetadata:\n  keywords: VAT, reverse charge\n---\nRead the invoice.\n"


def write(root, content, name="tax"):
    path = root / "skills" / name / "SKILL.md"
    path.parent.mkdir(parents=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_the_built_in_lanes_load(tmp_path):
    shelf = find_skills(tmp_path)
    assert (set(shelf.skills), shelf.problems) == (BUILT_IN, [])
    assert all(skill.keywords and "inconclusive" in skill.body for skill in shelf.skills.values())


def test_the_checkout_does_not_take_built_in_skills_for_its_own():
    assert {skill.origin for skill in find_skills(places.bundled("skills").parent).skills.values()} == {"built-in"}


def test_the_nearer_skill_overrides(tmp_path):
    for name in ("security", "testing"):
        write(places.config_home(), TAX.replace("tax", name), name)
    write(tmp_path, TAX.replace("tax", "testing"), "testing")
    skills = find_skills(tmp_path).skills
    assert [skills[name].origin for name in ("research", "security", "testing")] == ["built-in", "user", "workspace"]


@pytest.mark.parametrize(
    "text",
    [
        TAX,
        "\ufeff" + TAX.replace("\n", "\r\n"),
        "\n" + TAX.replace("\n", "  \n"),
        TAX.replace("Checks VAT.", ">\n  Checks\n  VAT.\nlicense: MIT\nallowed-tools: [Read]"),
        TAX.replace("VAT, reverse charge", "[VAT, reverse charge]"),
        TAX.replace(": ", ":\xa0").replace("  ", "\xa0\xa0"),
        TAX.replace("Checks VAT.", "\x1b[1mChecks VAT.\x1b[0m"),
    ],
)
def test_a_skill_as_people_save_it(tmp_path, text):
    write(tmp_path, text)
    tax = find_skills(tmp_path).skills["tax"]
    assert (tax.description, tax.keywords, tax.body) == ("Checks VAT.", ("VAT", "reverse charge"), "Read the invoice.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Read the invoice.", "must begin with"),
        ("---\njust words\n---\nRead.", "key: value"),
        (TAX.replace("Checks VAT.", "Use when: VAT"), "line 3"),
        (TAX.replace("Checks VAT.", ""), '"description"'),
        (TAX.replace("name: tax", "name: Tax Law"), "lower-case"),
        (TAX.replace("name: tax", "name: security"), "folder"),
        (TAX.replace("VAT, reverse charge", "{a: b}"), "keywords"),
        (TAX.replace("Read the invoice.", ""), "no instructions"),
        (b"PK\3\4\0\0", "not a text file"),
        pytest.param(TAX + "x" * 200_000, "at most 200,000", id="too long"),
    ],
)
def test_a_broken_skill_is_named_and_hides_no_other(tmp_path, content, cause):
    path = write(tmp_path, content)
    shelf = find_skills(tmp_path)
    [problem] = shelf.problems
    assert problem.startswith(f"{path}: ")
    assert problem.count(str(path)) == 1
    assert cause in problem.removeprefix(str(path))
    assert set(shelf.skills) == BUILT_IN


@pytest.mark.parametrize("linked", ["skills", "skills/tax", "skills/tax/SKILL.md"])
def test_a_link_out_of_the_workspace_is_refused(tmp_path, linked):
    write(tmp_path / "elsewhere", TAX)
    link = tmp_path / "workspace" / linked
    link.parent.mkdir(parents=True)
    link.symlink_to(tmp_path / "elsewhere" / linked)
    shelf = find_skills(tmp_path / "workspace")
    assert "tax" not in shelf.skills
    assert "outside the workspace" in shelf.problems[0]


@pytest.fixture
def skills(tmp_path):
    write(tmp_path, TAX)
    return list(find_skills(tmp_path).skills.values())


@pytest.mark.parametrize(
    ("row", "kind", "lane", "reason"),
    [
        ("Backfilling locks the schema", "general", "data-migration", "the row mentions backfill, schema"),
        ("Two vulnerabilities remain", "performance", "security", "the row mentions vulnerability"),
        ("A screen reader skips it", "general", "ux-accessibility", "the row mentions screen reader"),
        ("The reverse charge is a bug", "general", "tax", "the row mentions reverse charge"),
        ("Rehearse the rollback", "operations", "reliability", "the row mentions rollback"),
        ("Rehearse the rollback", "migration", "data-migration", "the row mentions rollback"),
        ("Keep integer ids", "data migration", "data-migration", "the brief's kind of work is data migration"),
        ("The latest author agrees", "general", "architecture", "no lane's keywords"),
    ],
)
def test_routing(skills, row, kind, lane, reason):
    skill, why = best_skill(skills, row, kind)
    assert skill.name == lane
    assert why.startswith(reason)
    assert best_skill(skills[::-1], row, kind) == (skill, why)


def test_routing_needs_a_skill():
    with pytest.raises(BadInput, match="No skills"):
        best_skill([], "Anything", "general")
