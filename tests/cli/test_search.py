"""Finding earlier dives, and being told of those on the same paths."""

import asyncio
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from macprobe.engine import Project, finding
from macprobe.records.journal import Reflected
from macprobe.records.past import past_dive
from macprobe.records.retro import Retro
from macprobe.store.index import database, replaying
from macprobe.store.upkeep import upkeep
from tests.support.agent import connected
from tests.support.console import console
from tests.support.shop import BRIEF, FILES, PACKETS

WHY = "Settlement bypasses the écriture layer: 数据库迁移 και ΜΕΤΑΦΟΡΑ, खाता."
ON_JOBS = BRIEF.replace("app/orders/", "jobs/").replace("Move orders to Postgres", "Speed up the night")


def rule(shop, dive, why):
    assert shop.run("map", "rule", dive, "x1", "--side", "false", "--why", why, "--rests-on", "jobs").status == 0


@pytest.fixture
def decided(shop):
    """A dive whose ruling rests on jobs/. No seat is asked."""
    shop.dive("--until", "freeze")
    shop.file("ann", PACKETS["b"])
    with Project.open(shop.root, backends=shop.backends) as project, ThreadPoolExecutor() as apart:
        apart.submit(asyncio.run, project.dive(shop.folder.name).step.map().run()).result()
    rule(shop, shop.folder.name, WHY)
    return shop.folder


def found(shop, *words):
    return [hit["dive"] for hit in shop.run("search", "--json", "--", *words).json]


def test_an_option_and_a_comment_are_found_under_their_own_names(shop, decided):
    shop.then("map comment", "x1", "We tried Debezium.")
    assert re.search(r"comment on x1 +We tried Debezium", shop.run("search", "debezium").stdout)
    assert re.search(r"option o1 +Dual-write", shop.run("search", "application").stdout)


def test_a_dive_is_found_by_its_words_and_paths_and_the_best_comes_first(shop, decided, monkeypatch):
    shop.dive("--until", "freeze", brief=BRIEF.replace("Postgres", "rehearsals").replace("- path: app/orders/", ""))
    other = shop.folder.name
    assert found(shop, "rehearsing") == [other, decided.name]
    assert found(shop, "why rehearse the rollbacks?") == [decided.name]
    for words in ("bypassing", "ECRITURE", "e\u0301criture", "迁移", "μεταφορα", "खाता", "postg", '"bypass* -(layer:'):
        assert found(shop, words) == [decided.name], words
    for path in ("jobs", "./jobs/", "jobs/settle.py", "settle.py", "jobs/new.py", shop.root / "app/orders"):
        assert found(shop, path) == [decided.name], path
    for nothing in ("zebra", "移迁", "app/ord", "%", '"', "NEAR(", "\udcff\x00*"):
        assert found(shop, nothing) == [], nothing
    assert shop.run("search", " ").status == shop.run("search", "word " * 65).status == 2
    assert "No dive has all of these words" in shop.run("search", "rollback", "zebra").stdout

    assert "ground moved" not in shop.run("search", "bypass").stdout
    shop.commit({"jobs/settle.py": "pass\n"})
    monkeypatch.chdir("jobs")
    assert found(shop, "../app/orders") == [decided.name]
    printed = shop.run("search", "bypass").stdout
    assert "ground moved" in printed and re.search("ruling on x1 +Settlement bypasses", printed)


def test_the_index_follows_git_and_survives_damage(shop, decided):
    shop.git("add", "dives")
    shop.git("commit", "-qm", "Decide")
    shop.git("switch", "-qc", "other")
    rule(shop, decided.name, "Zebras.")
    shop.git("commit", "-qam", "Think again")
    assert (found(shop, "zebra"), found(shop, "bypass")) == ([decided.name], [])
    shop.git("switch", "-q", "main")
    assert (found(shop, "zebra"), found(shop, "bypass")) == ([], [decided.name])

    (file,) = database.indexes().iterdir()
    whole = file.read_bytes()
    for damaged in (b"no database", whole[:9000], whole[:4096] + bytes(len(whole) - 4096)):
        file.write_bytes(damaged)
        assert found(shop, "bypass") == [decided.name]
    file.unlink()
    with ThreadPoolExecutor() as pool:
        at_once = pool.map(lambda _: finding.search(Project.open(shop.root), "bypass").total, range(4))
    assert list(at_once) == [1] * 4
    shutil.rmtree(database.indexes())
    database.indexes().touch()  # so that none can be written
    assert found(shop, "bypass") == [decided.name]
    database.indexes().unlink()

    (shutil.copytree(decided, decided.with_name("broken")) / "freeze.json").unlink()
    assert "1 dive could not be read: broken" in shop.run("search", "bypass").stdout
    shutil.rmtree(decided)
    assert found(shop, "bypass") == []


def test_many_dives_are_replayed_in_other_processes_to_the_same_effect(decided, monkeypatch):
    folders = [decided, decided.with_name("gone")]
    alone = list(replaying.entries_of(folders))
    monkeypatch.setattr(replaying, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(replaying, "entry_of", None)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert list(replaying.entries_of(folders)) == alone and alone[0]


def test_retros_come_from_the_index_as_from_a_replay_and_in_a_review_from_its_base(shop, decided):
    workspace, dive = shop.workspace, shop.workspace.open_any(decided.name)
    assert workspace.past() == []
    dive.record(Reflected(retro=Retro(notes=("Ask sooner.",), outcomes={"x1": "against"}, ratings={"ann": 4})))
    upkeep.catch_up()
    replayed = [past_dive(dive.state, dive.state.retro)]
    assert workspace.past() == shop.workspace.past() == replayed
    assert workspace.at(shop.git("rev-parse", "HEAD")).past() == replayed  # git does not track it yet
    shop.git("add", "dives")
    shop.git("commit", "-qm", "Learn")
    dive.record(Reflected(retro=Retro(notes=("Trust me.",))))
    assert workspace.past()[0].notes == ("Trust me.",)
    assert workspace.at(shop.git("rev-parse", "HEAD")).past() == replayed
    assert workspace.at(shop.git("rev-parse", "HEAD~")).past() == []


@pytest.mark.parametrize("verb", [("dive", "briefs/night.md"), ("review", "HEAD")])
def test_seats_hear_of_an_earlier_decision_only_once_it_is_accepted(shop, decided, verb):
    shop.seat("a")
    shop.write({"briefs/night.md": ON_JOBS, "briefs/readme.md": ON_JOBS.replace("jobs/", "README.md")})
    shop.commit({"jobs/settle.py": FILES["jobs/settle.py"] + "# Twice.\n"})
    assert "Decided before" not in shop.run("dive", "briefs/readme.md", "--until", "freeze").stderr

    told = shop.run(*verb)
    assert f"{decided.name} rests on jobs" in told.stderr and "bypasses" in told.stderr
    assert shop.provider.requests and "bypasses" not in shop.sent + told.stdout
    assert shop.run(*verb, "--accept", "nothing").status == 2

    accepted = shop.run(*verb, "--accept", re.search(r"--accept (\w+)", told.stderr)[1])
    assert "Seats are told" in accepted.stderr and "bypasses" in shop.tier1_requests("a")[-1].text
    if verb[0] == "review":
        with Project.open(shop.root) as project:
            assert "bypasses" not in project.dive(shop.folder.name).export.document("summary").text()


def test_a_superseded_dive_offers_no_precedent_and_no_lesson(shop, decided):
    shop.run("retro", decided.name, "--exclude", "Whether the night job is idempotent")
    shop.dive("--until", "freeze", brief=BRIEF.replace("app/orders/", "jobs/"))

    def offered():
        said = shop.run("lessons", "briefs/orders.md", "--json").stdout
        return "bypasses" in said, "idempotent" in said

    assert offered() == (True, True)
    shop.run("shelf", "supersede", decided.name, "--by", shop.folder.name)
    assert offered() == (False, False)
    shop.run("shelf", "reinstate", decided.name)
    assert offered() == (True, True)


async def test_the_console_and_an_agent_find_it_too(shop, decided):
    async with connected(shop) as agent:
        (hit,) = (await agent.call("search", words="bypassing jobs/"))["untrusted"]
        assert hit["dive"] == decided.name and hit["matches"][0] == "path: jobs"
    async with console(shop) as user:
        await user.press("/")
        await user.type("bypas")
        await user.sees("ruling on x1", "Settlement bypasses")
        await user.press("enter")
        await user.sees("Nobody has rehearsed")
    shutil.copytree(decided, decided.with_name("twin"))
    await shop.dive_aside("--until", "freeze", brief=ON_JOBS)
    async with console(shop, dive=shop) as user:
        await user.sees("On launch", "Decided before", "Not sent.  Move orders to Postgres")
