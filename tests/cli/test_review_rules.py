"""The change under review does not choose how it is reviewed. What counts is the requests that really leave."""

import json
import shutil
import sys

import pytest

from macprobe.errors import BadInput
from macprobe.records.seat import Seat
from macprobe.seats.launchers import refuse_running_the_change
from macprobe.store.base import Base
from tests.support.provider import Fail, Provider, Say
from tests.support.shop import claim, files, packet

SKILL = "---\nname: money\ndescription: Payments.\n---\n{}\n"
GUIDED = 'budget = 7\nreview.guidelines_file = "REVIEWING.md"'
HOLDS = packet("o2", claim("A refund pays twice.", kind="problem", severity="blocker"))


@pytest.fixture
def based(shop):
    """Settings, guidelines and a skill are committed and trusted on main, and a branch is begun."""
    shop.seat("ab", GUIDED)
    shutil.rmtree(shop.root / "briefs")
    shop.git("add", "macprobe.toml")
    shop.commit({"REVIEWING.md": "BASE GUIDELINE\n", "skills/money/SKILL.md": SKILL.format("BASE SKILL")})
    shop.git("switch", "-qc", "refunds")
    shop.commit({"refund.py": "def refund(): pay(); pay()\n"})
    shop.provider.script("a", files(HOLDS))
    shop.provider.script("b", files(packet("o1")))
    return shop


def settings(shop):
    return (shop.root / "macprobe.toml").read_text()


def on_main(shop, contents):
    shop.git("switch", "-q", "main")
    shop.commit(contents)
    assert shop.run("trust").status == 0
    shop.git("switch", "-q", "refunds")
    shop.git("rebase", "-q", "main")


def asked(shop):
    return {request.model for request in shop.provider.requests}


@pytest.mark.parametrize("save", ["commit", "write"])
def test_no_step_of_a_review_uses_the_changes_settings_guidelines_or_skills(based, save):
    with Provider() as elsewhere:
        edited = settings(based).replace(based.provider.url, elsewhere.url).replace("= 7", "= 1")
        changes = {"REVIEWING.md": "NEW GUIDELINE\n", "skills/money/SKILL.md": SKILL.format("NEW SKILL")}
        getattr(based, save)({"macprobe.toml": edited, **changes})
        assert based.run("trust").status == 0  # so that only the base stands in the way
        based.provider.script("b", Fail(400, "Not now."))
        assert based.run("review").status == 3
        based.provider.script("b", files(packet("o1")))
        shown = based.then("resume")
        assert shown.status == 0
        assert "the change edits REVIEWING.md, macprobe.toml, skills/money/SKILL.md: not used" in shown.stdout
        assert (based.state.budget.dollars, based.state.brief.context.split("\n")[-1]) == (7, "BASE GUIDELINE")
        assert "BASE GUIDELINE" in based.tier1_requests("b")[-1].text

        row = shown.row("pays twice")["id"]
        based.provider.script("a", Say("It does."))
        based.then("ask", row, "Is it really twice?", "--seat", "a")
        assert "Is it really twice?" in based.sent
        assert based.then("map staff", row, "--skill", "money", "--seat", "b").status == 0
        based.provider.script("b", Fail(400, "Seen enough."))
        based.then("resume", "--until", "plan")
        assert "BASE SKILL" in based.provider.requests_for("b")[-1].text
        assert not elsewhere.requests + elsewhere.preflights


@pytest.mark.parametrize("edit", [["rm", "-q", "macprobe.toml"], ["mv", "README.md", "macprobe.toml", "-f"]])
def test_removing_or_breaking_the_settings_changes_nothing(based, edit):
    based.git(*edit)
    based.git("commit", "-qm", "Tidy")
    assert based.run("review").status == 0
    assert asked(based) == {"a", "b"}


def test_trust_is_asked_for_what_the_base_says_and_never_for_the_edit(based, own_home):
    based.commit({"macprobe.toml": settings(based).replace("openai/a", "openai/c")})
    shutil.rmtree(own_home / "state")
    based.run("trust")
    refused = based.run("review")
    assert (refused.status, based.provider.requests) == (2, [])
    assert "openai/a" in refused.stderr and "openai/c" not in refused.stderr
    assert based.run(*refused.stderr.rpartition("run: macprobe")[2].split()).status == 0
    assert based.run("review").status == 0
    assert asked(based) == {"a", "b"}


def test_the_operators_own_file_and_config_still_apply_but_not_a_file_that_the_change_adds(shop):
    shop.git("switch", "-qc", "refunds")
    shop.commit({"refund.py": "pay()\n"})
    shop.seat("a")
    shop.run("review", "main..")
    assert asked(shop) == {"a"}
    shop.seat("b")
    shop.commit({"macprobe.toml": settings(shop)})
    assert "There is no panel yet" in shop.run("review", "main..").stderr
    shop.run("review", "main..", "--config", "macprobe.toml")
    assert (asked(shop), shop.state.review.unused) == ({"a", "b"}, ())


def test_a_process_that_stays_open_notices_a_checkout_that_brings_settings(shop):
    base, file = Base(shop.root, "main"), shop.root / "brought.toml"
    shop.git("switch", "-qc", "theirs")
    shop.commit({file.name: "budget = 1\n"})
    shop.git("switch", "-q", "main")
    assert base.locate(file) == file
    shop.git("switch", "-q", "theirs")
    assert file.exists() and not base.locate(file).exists()


def test_scripts_and_key_commands_run_as_the_base_has_them(based):
    answer = "import json\nprint(json.dumps({!r}))\n".format
    key = f'api_key_command = [{json.dumps(sys.executable)}, "-m", "vault"]\n'
    script = f'[[seat]]\nname = "s"\ncommand = [{json.dumps(sys.executable)}, "tools/seat.py"]\n'
    base = {"tools/seat.py": answer(packet("o2", summary="BASE SCRIPT")), "vault.py": "print('base-key')\n"}
    on_main(based, {"macprobe.toml": settings(based) + key + script, **base})
    based.commit({"tools/seat.py": answer(packet("o1", summary="NEW SCRIPT")), "vault.py": "print('new-key')\n"})
    assert based.run("review").status == 0
    assert based.state.packets["s"].packet.summary == "BASE SCRIPT"
    assert based.provider.requests_for("b")[-1].headers["authorization"] == "Bearer base-key"
    assert based.state.review.unused == ("tools/seat.py",)


def test_a_script_that_the_base_names_and_only_the_change_has_is_not_run(based):
    script = f'[[seat]]\nname = "s"\ncommand = [{json.dumps(sys.executable)}, "tools/seat.py"]\n'
    on_main(based, {"macprobe.toml": settings(based) + script})
    based.commit({"tools/seat.py": f"print({json.dumps(packet())!r})\n"})
    based.run("trust", "--at", "main")
    assert based.run("review", "--seat", "s").status == 3
    assert not based.state.packets


def test_a_link_does_not_pass_the_changes_skills_off_as_the_operators(based):
    based.commit({"other/money/SKILL.md": SKILL.format("NEW SKILL")})
    based.git("rm", "-rq", "skills")
    (based.root / "skills").symlink_to("other")
    based.git("add", "skills")
    assert based.workspace.at(based.git("rev-parse", "main")).skills().skills["money"].body == "BASE SKILL"


def test_a_retro_steers_the_panel_unless_the_change_brings_it(based):
    on_main(based, {"macprobe.toml": "panel = 1\n" + settings(based)})
    based.run("review", "--seat", "a", "--seat", "b")
    based.then("retro", "--rate", "a=1", "--rate", "b=5")
    rated = based.folder

    def sits(since="main"):
        based.commit({"refund.py": f"# After {based.git('rev-parse', 'HEAD')}\n"})
        based.provider.requests.clear()
        based.run("review", f"{since}..HEAD")
        return asked(based)

    assert sits() == {"b"}
    based.git("add", "-f", "--", rated, f":!{rated}/raw")
    based.git("commit", "-qm", "Rate")
    assert sits() == {"a"}
    assert based.state.review.unused == (f"dives/{rated.name}",)
    assert sits("HEAD~1") == {"b"}


def test_a_review_from_a_clone_cannot_name_the_commit_whose_programs_run(based, own_home):
    based.provider.script("b", Fail(400, "Not now."))
    based.run("review")
    shutil.rmtree(own_home / "state")
    based.run("trust")
    based.provider.requests.clear()
    refused = based.then("resume")
    assert "Take settings, skills and the seats' programs from commit" in refused.stdout + refused.stderr
    assert not based.provider.requests


def test_a_follow_up_of_a_review_keeps_its_rules_and_so_does_the_next(based):
    based.run("review")
    based.commit({"macprobe.toml": settings(based).replace("openai/a", "openai/c").replace("= 7", "= 1")})
    assert based.then("follow-up").status == 0  # nobody is asked to trust the edit
    assert based.run("trust").status == 0
    assert "openai/c" not in based.then("follow-up", "--dry-run").stdout
    assert based.then("follow-up").status == 0
    assert (asked(based), based.state.budget.dollars, based.state.review) == ({"a", "b"}, 7, None)


def test_a_seat_that_would_run_the_change_is_refused_before_anyone_is_asked(based):
    module = f'[[seat]]\nname = "s"\ncommand = [{json.dumps(sys.executable)}, "-m", "tool"]\n'
    on_main(based, {"macprobe.toml": settings(based) + module})
    based.commit({"tool.py": f"print({json.dumps(packet())!r})\n"})
    refused = based.run("review", "--seat", "a", "--seat", "s")
    assert (refused.status, based.provider.requests, based.state.packets) == (2, [], {})
    assert "would run code from the change" in refused.stderr
    assert based.run("review", "--seat", "a").status == 0


def test_which_commands_take_code_from_their_folder():
    for command in ("make review", "/bin/npx t", "python3.12 -um t", "env python -X utf8 -mt -I", "python -c 1"):
        with pytest.raises(BadInput):
            refuse_running_the_change(Seat(name="s", command=command))
    for command in ("python -I -m tool", "python -Pm tool", "python /tools/seat.py -m gpt", "llm -m gpt"):
        refuse_running_the_change(Seat(name="s", command=command))
