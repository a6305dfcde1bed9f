"""What leaves macprobe: documents, work orders and issues."""

import json
import re
import shutil
import sys

import pytest
import yaml
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from macprobe.evidence.site import find_browser
from macprobe.method.plan.editor import PlanEditor
from macprobe.records.freeze import EXPORT_MARK
from macprobe.store.upkeep import upkeep
from tests.cli.test_specialists import PROOF, TEST, bug, needs_sandbox  # noqa: F401
from tests.support.shop import IN_SETTLE, claim, files, packet

FAKE_GH = """\
import json, os, pathlib, signal, sys
store = pathlib.Path(sys.argv[0]).with_name("issues.json")
issues, arguments = json.loads(store.read_text()), sys.argv[1:]
value = lambda flag: arguments[arguments.index(flag) + 1]
if arguments[:2] == ["repo", "view"]:
    name = "acme/shop" if arguments[2] == "--json" else arguments[2]
    print(json.dumps({"url": f"https://github.invalid/{name}", "isPrivate": False}))
elif arguments[:2] == ["issue", "list"]:
    assert "--search" not in arguments
    here = [issue for issue in issues if value("--repo") in issue["url"]]
    print(json.dumps([i for i in here if value("--state") in ("all", i["state"])][: int(value("--limit"))]))
else:
    assert arguments[:2] == ["issue", "create"] and value("--body-file") == "-"
    title = next(each for each in arguments if each.startswith("--title=")).removeprefix("--title=")
    url = f"https://{value('--repo')}/issues/{len(issues) + 1}"
    store.write_text(json.dumps([*issues, {"url": url, "title": title, "body": sys.stdin.read(), "state": "open"}]))
    if os.environ.get("DIES_AFTER") == str(len(issues) + 1):
        os.kill(os.getpid(), signal.SIGKILL)
    print(url)
"""


class FakeGitHub:
    def __init__(self, folder, monkeypatch):
        folder.mkdir()
        self.store = folder / "issues.json"
        self.store.write_text("[]")
        (folder / "gh").write_text(f"#!{sys.executable}\n{FAKE_GH}")
        (folder / "gh").chmod(0o755)
        monkeypatch.setenv("PATH", str(folder), prepend=":")

    @property
    def issues(self):
        return json.loads(self.store.read_text())


@pytest.fixture
def github(tmp_path, monkeypatch):
    return FakeGitHub(tmp_path / "bin", monkeypatch)


@pytest.fixture
def planned(shop):
    shop.dive("--until", "plan")
    shop.then("plan add", "Write the runbook")
    return shop


@pytest.fixture
def hostile(shop, provider):
    """The words of a seat, of a cited file and of an item's title all try to be more than words."""
    url = f"{provider.url}/fetched"
    words = (
        f'"></p></pre></style><script>document.title="ran"</script><img src="{url}"> ![x]({url}) [x]({url})'
        " @octocat fixes #12 GH-13\n# Heading\n```\n@octocat <b>bold</b>"
    )
    shop.commit({"jobs/settle.py": f"# {words}\n# UPDATE orders SET state\n"})
    provider.script("b", files(packet("o2", claim(words, IN_SETTLE, severity="blocker"), summary=words)))
    shop.dive("--until", "plan")
    shop.then("plan add", f"$(touch ran) {words}", "--path", "@types/`x`", "--check", words)
    return shop


def exported(shop, kind, *arguments):
    result = shop.run("export", kind, shop.folder.name, *arguments)
    assert result.status == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("kind", ["markdown", "json", "html", "adr", "order q-sort"])
def test_every_export_is_marked_and_leads_with_its_caveats(planned, kind):
    planned.then("map add", "The map moves on.")
    text = exported(planned, *kind.split())
    assert EXPORT_MARK.encode() in text.encode()[:200]
    lead = text.rpartition("</style>")[2][:700]
    assert all(words in lead for words in ("3 of 3 filed", "gate not signed", "plan stale"))


def test_only_an_export_is_overwritten_without_force(planned):
    planned.write({"notes.md": "mine", "out/q-sort.md": "mine"})
    for kind in ("export markdown", "export brief"):
        refused = planned.then(kind, "--to", "notes.md")
        assert (refused.status, "--force" in refused.stderr) == (2, True)
    assert planned.then("export issues", "--to", "out").status == 2
    assert [path.read_text() for path in (planned.root / "notes.md", *planned.root.glob("out/*"))] == ["mine"] * 2

    assert planned.then("export brief", "--to", "notes.md", "--force").status == 0
    assert planned.then("export adr", "--to", "notes.md").status == 0
    assert "Decision Outcome" in (planned.root / "notes.md").read_text()
    assert len(planned.then("export issues", "--to", "out", "--force").json["files"]) == len(planned.state.work)


def test_a_map_with_no_plan_has_a_report_and_no_record_or_issues(shop):
    shop.dive()
    assert all("Only the binlog sees every write." in exported(shop, kind) for kind in ("html", "markdown", "json"))
    for refused in (shop.then("export adr"), shop.then("export issues", "--to", "out"), shop.then("export order", "x")):
        assert (refused.status, "no plan yet" in refused.stderr) == (2, True)


def test_a_signed_decision_is_an_accepted_record_that_keeps_the_dissent(planned):
    assert yaml.safe_load(exported(planned, "adr").split("---")[1])["status"] == "proposed"
    planned.then("map rule", "decision", "--side", "o1", "--why", "It is cheap.")
    planned.then("map park", *(row.id for row in planned.state.map.rows.values() if row.holds_gate), "--why", "Later.")
    assert planned.then("map sign").status == 0
    planned.then("plan write")
    _, front, body = exported(planned, "adr").split("---")
    assert [yaml.safe_load(front)[key] for key in ("status", "decision-makers")] == ["accepted", ["Integrator"]]
    assert 'Chosen option: "o1: Dual-write from the application"' in body
    assert "Only the binlog sees every write." in body.partition("### Dissent")[2]


def test_a_record_gives_the_good_and_the_bad_of_the_chosen_option_alone(shop, provider):
    said = {"It is simple.": ("benefit", "o1"), "Stores drift.": ("problem", "o1"), "It lags.": ("problem", "o2")}
    claims = [claim(text, kind=kind, options=[option]) for text, (kind, option) in said.items()]
    shop.seat("a")
    provider.script("a", files(packet("o1", *claims)))
    shop.dive()
    shop.then("map rule", "decision", "--side", "o1", "--why", "It is cheap.")
    shop.then("plan write")
    assert re.findall(r"(?m)^- ((?:Good|Bad), because.*?) \(r", exported(shop, "adr")) == [
        "Good, because: It is simple.",
        "Bad, because: Stores drift.",
        "Good, because it avoids this: It lags.",
    ]


def test_a_thin_plan_keeps_the_deltas_and_the_dissent(planned):
    assert "## Steps" in (planned.folder / "plan.md").read_text()
    PlanEditor(planned.workspace, planned.workspace.open_dive(planned.folder.name)).amend(thin=True)
    upkeep.catch_up()
    thin = (planned.folder / "plan.md").read_text()
    assert re.findall("^## (.*)", thin, re.MULTILINE) == ["Decision", "Deltas", "Dissent"]
    assert "q-sort" in thin
    assert "Only the binlog sees every write." in thin


@needs_sandbox
def test_a_work_order_stands_alone(bug):  # noqa: F811
    bug.then("specialists")
    bug.then("plan write")
    bug.then("plan add", "Document it", "--path", "README.md")
    order = exported(bug, "order", "w-x1")
    wanted = [PROOF["fix"], "Not style", bug.git("rev-parse", "HEAD"), "2|     return [cents // ways] * ways", TEST]
    wanted += ["You may touch: `split.py`", "`README.md` (w-1-", "q-decision (todo)", "[33, 33, 33]", "d confirms it"]
    assert [words for words in wanted if words not in order] == []
    assert f"macprobe plan done {bug.folder.name} w-x1" in order
    assert all("[33, 33, 33]" in text for text in (exported(bug, "html"), (bug.folder / "map.md").read_text()))


def test_outside_words_stay_text_in_markdown_and_mention_nobody_in_issues(hostile, github):
    hostile.then("export issues", "--github", "--yes")
    bodies = [issue["body"] for issue in github.issues]
    for text in (exported(hostile, "markdown"), exported(hostile, "adr"), *bodies):
        assert not re.search("<(script|img|a|b)[ >]|>Heading<", MarkdownIt().render(text))
    prose = [
        "".join(child.content for child in token.children if child.type == "text")
        for body in bodies
        for token in MarkdownIt().parse(body)
        if token.children
    ]
    said = "\n".join([*prose, *(issue["title"] for issue in github.issues)])
    assert "octocat" in said
    assert not re.search(r"@\w|#\d|GH-\d|://", said)
    assert not (hostile.root / "ran").exists()


@pytest.mark.skipif(not find_browser(None), reason="no browser is installed")
def test_in_a_browser_hostile_words_stay_text_and_nothing_is_fetched(hostile):
    exported(hostile, "html", "--to", "report.html")
    address, requests, complaints = (hostile.root / "report.html").as_uri(), [], []
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=find_browser(None)) as browser:
        page = browser.new_page(viewport={"width": 375, "height": 700}, color_scheme="dark", offline=True)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(address)
        assert (requests, complaints, page.title()) == ([address], [], "Move orders to Postgres")
        assert page.locator("script, img, a:not([href^='#'])").count() == 0
        assert '<script>document.title="ran"</script>' in page.inner_text("main")
        assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_issues_are_previewed_and_never_filed_twice(planned, github, monkeypatch, tmp_path):
    items = [item.id for item in planned.state.work]
    assert (planned.then("export issues", "--github").json["pending"], github.issues) == (items, [])

    monkeypatch.setenv("DIES_AFTER", "2")
    assert (planned.then("export issues", "--github", "--yes").status, len(github.issues)) == (1, 2)
    edited = [issue | {"state": "closed", "body": f"A note.\r\n{issue['body']}"} for issue in github.issues]
    github.store.write_text(json.dumps(edited))
    planned.then("plan edit", items[0], "--title", "Renamed")

    monkeypatch.chdir(shutil.copytree(planned.root, tmp_path / "elsewhere", ignore=shutil.ignore_patterns("raw")))
    for _ in range(2):
        result = planned.then("export issues", "--github", "--yes").json
        assert [issue["url"] for issue in result["issues"]] == [issue["url"] for issue in github.issues]
    assert len(github.issues) == len(items) > 2
    assert planned.then("export issues", "--github", "--repo", "acme/other").json["pending"] == items


def test_issues_are_refused_without_a_clear_destination_or_past_a_limit(planned, github, monkeypatch):
    for options in ([], ["--github", "--to", "out"], ["--github", "--repo=--web"]):
        assert planned.then("export issues", *options, "--yes").status == 2
    monkeypatch.setattr("macprobe.engine.github.MAX_BODY", 100)
    assert "characters" in planned.then("export issues", "--github", "--yes").stderr
    github.store.write_text(json.dumps([{"url": "https://github.invalid/acme/shop/1", "state": "open", "body": ""}]))
    monkeypatch.setattr("macprobe.engine.github.MAX_LISTED", 1)
    assert "too many issues" in planned.then("export issues", "--github", "--yes").stderr
    assert len(github.issues) == 1
