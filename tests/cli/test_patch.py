import pytest

from macprobe.records.build import Flag
from macprobe.records.journal import Searching
from tests.support.built import PAY, SECRET, build, mended, planned
from tests.support.forks import fork, pull
from tests.support.killed import killed_before


def test_a_patch_is_read_and_applied_to_the_working_tree_alone(shop):
    planned(shop)
    assert "has not been built" in shop.then("patch", "w-1").stderr
    build(shop)
    shop.write({"app/pay.py": PAY.replace("gateway\n", "gateway, os\n")})
    git = {path: path.read_bytes() for path in (shop.root / ".git").rglob("*") if path.is_file()}
    read = shop.run("patch", shop.folder.name, "1")
    assert read.stdout.index("exit 1") < read.stdout.index("Auditor b confirms") < read.stdout.index("key=order.id")
    assert not (shop.root / "NOTES.md").exists()

    applied = shop.then("patch", "w-1", "--apply")
    assert (applied.json["state"], applied.json["status"]) == ("applied", "done")
    assert (shop.root / "app/pay.py").read_text() == mended(PAY).replace("gateway\n", "gateway, os\n")
    assert {path: path.read_bytes() for path in (shop.root / ".git").rglob("*") if path.is_file()} == git
    kept = [path.read_text(errors="replace") for path in shop.folder.glob("*.*")]
    assert SECRET not in "".join([read.stdout, applied.stdout, *kept])
    assert "applied already" in shop.then("patch", "w-1", "--apply").stderr
    assert shop.then("show").json["plan"]["builds"]["w-1"]["state"] == "applied"
    assert "patch applied" in (shop.folder / "plan.md").read_text()
    assert [(each["model"], each["passed"]) for each in shop.run("weights", "--json").json["builders"]] == [
        ("coder-1", 1)
    ]


def test_a_doubtful_patch_needs_force_and_a_conflict_is_never_forced(shop):
    planned(shop)
    build(shop, flags=[Flag(kind="outside_paths", path="NOTES.md")])
    refused = shop.then("patch", "w-1", "--apply")
    assert (refused.status, "NOTES.md is outside" in refused.stderr) == (5, True)
    assert shop.then("patch", "w-1", "--discard").json["state"] == "discarded"

    build(shop, outcome="rejected")
    shop.write({"app/pay.py": PAY.replace("order.total", "order.paid")})
    assert "app/pay.py: it has changed" in shop.then("patch", "w-1", "--apply", "--force").stderr
    assert not (shop.root / "NOTES.md").exists()
    shop.write({"app/pay.py": PAY})
    assert shop.run("patch", shop.folder.name, "w-1", "--apply", keys="y\n").status == 0
    assert shop.state.work[-1].status == "started"


def test_of_two_clones_builds_the_one_made_here_is_applied(shop, tmp_path):
    planned(shop)
    ours = shop.workspace.open_any(shop.folder.name)
    ben = fork(ours, tmp_path / "ben", "Ben")
    build(shop)
    ben.record(Searching(allowed=False))  # so that his is replayed last
    ben.record(shop.state.builds[0].model_copy(update={"id": "his", "patch": "0" * 64}))
    assert pull(ours, ben).state.build_of("w-1").id == "his"
    assert shop.then("patch", "w-1", "--apply", "--force").status == 0
    assert shop.state.patch_fates == {"build-0": "applied"}


@pytest.mark.parametrize("kind", ["itemised", "patch_judged"])
def test_applying_again_finishes_what_a_kill_left(shop, kind):
    planned(shop)
    build(shop)
    with killed_before(lambda what: what.kind == kind):
        shop.then("patch", "w-1", "--apply")

    applied = shop.then("patch", "w-1", "--apply")
    assert (applied.status, shop.state.work[-1].status, shop.state.patch_fates) == (0, "done", {"build-0": "applied"})
    assert (shop.root / "app/pay.py").read_text() == mended(PAY)
