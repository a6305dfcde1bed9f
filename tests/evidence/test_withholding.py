"""A withhold as it is typed, followed to what the seats are sent."""

import pytest

from tests.support.frozen import brief, everything, frozen, refused

NOTES = {"notes/Café.md": "The zebra plan.\n", "notes/costs.md": "A zebra costs little.\n"}


@pytest.mark.parametrize(
    "lines",
    [
        ["withhold: notes/Café.md\n  - notes/costs.md"],
        ["withhold: ./notes//Café.md, notes\\costs.md"],
        ["withhold: NOTES/"],
        ["withhold: notes/cafe\u0301.md", "withhold: Notes/Costs.md/"],
    ],
)
def test_no_spelling_of_the_path_lets_it_through(shop, lines):
    shop.commit({**NOTES, "app.py": "pass\n"})
    assert "zebra" not in everything(frozen(shop, "repo: .", "file: notes", "diff: HEAD~1", *lines))


@pytest.mark.parametrize("name", ["notes/*.md", "costs.md", "notes/costs.md notes/Café.md", "notes/cost.md"])
def test_a_path_that_matches_nothing_is_refused(shop, name):
    shop.commit({**NOTES, "app.py": "pass\n"})
    assert f', line {len(brief("repo: .", "withhold: x").splitlines())}: withhold "{name}"' in refused(
        shop, "repo: .", f"withhold: {name}"
    )


def test_a_copy_that_is_quoted_or_commented_out_stays_back(shop):
    plan = [f"Zebra {number} moves on Friday.\n" for number in range(20)]
    shop.commit(
        {"plan.md": "".join(plan), "reply.md": "Agreed.\n> " + "> ".join(plan), "move.py": "# " + "# ".join(plan)}
    )
    assert "Zebra" not in everything(frozen(shop, "repo: .", "withhold: plan.md"))


def test_front_matter_stops_the_dive_before_any_seat_is_called(shop):
    shop.commit({**NOTES, "app.py": "pass\n"})
    result = shop.dive(brief="---\nwithhold: notes/\n---\n" + brief("path: notes/"))
    assert (result.status, shop.provider.requests) == (2, [])
    assert "line 2" in result.stdout + result.stderr


def test_doctrine_with_no_tenet_is_refused_before_launch(shop):
    shop.write({"rules.md": "# Rules\n"})
    assert 'doctrine "rules.md" has no' in refused(shop, "repo: .", "doctrine: rules.md")
