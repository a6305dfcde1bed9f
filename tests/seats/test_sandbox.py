import asyncio
import os
import shutil
import socket
import subprocess
import sys
import uuid
import venv
from pathlib import Path

import pytest

from macprobe.errors import BadInput
from macprobe.sandbox import CheckLimits, NoSandbox, run_check, sandbox_problem, seatbelt, toolchains
from macprobe.sandbox.limits import MB
from macprobe.sandbox.views import CheckView, Tools
from tests.support.processes import eventually, running

sandboxed = pytest.mark.skipif(sys.platform != "linux" or bool(sandbox_problem()), reason="needs bubblewrap")
PYTHON = [Path(sys.prefix)]


def write(root, contents):
    for name, text in contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture
def tree(tmp_path):
    return write(tmp_path / "tree", {"note.txt": "frozen\n"})


@sandboxed
async def test_a_check_works_in_its_tree_and_reports_status_and_both_streams(tree):
    result = await run_check("pwd; cat note.txt; echo oops >&2; echo made > new.txt; exit 3", tree)
    assert (result.status, result.output, result.stopped) == (3, "/tree\nfrozen\noops\n", None)
    assert (tree / "new.txt").read_text() == "made\n"


@sandboxed
async def test_a_check_sees_no_key_no_home_no_neighbour_and_no_other_process(tree, tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "hunter2")
    write(tmp_path, {"beside.txt": "hunter2"})
    absent = f"{tmp_path}/beside.txt {Path.home()} /etc/shadow /run /var /proc/{os.getpid()}"
    result = await run_check(f"env; cat /proc/1/environ; for p in {absent}; do test -e $p && echo SEEN $p; done", tree)
    assert "PATH=" in result.output
    assert "hunter2" not in result.output
    assert "SEEN" not in result.output


@sandboxed
async def test_only_the_tree_and_the_temporary_folder_are_writable(tree, tmp_path):
    tools = write(tmp_path / "tools", {"bin/x": ""})
    places = f"/ /usr /etc /dev /tree /tmp {tools}"
    result = await run_check(f"for p in {places}; do test -w $p && echo $p; done", tree, read_only=[tools])
    assert result.output.split() == ["/tree", "/tmp"]


@sandboxed
async def test_a_check_cannot_reach_a_server_on_this_machine(tree):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()})"
        result = await run_check(f'python -c "{connect}"', tree, read_only=PYTHON)
    assert "ConnectionRefusedError" in result.output


@sandboxed
async def test_pytest_runs(tree):
    write(tree, {"test_it.py": "def test_yes(): pass\ndef test_no(): assert 1 == 2\n"})
    result = await run_check("PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest -q", tree, read_only=PYTHON)
    assert result.status == 1
    assert "1 failed, 1 passed" in result.output


@sandboxed
async def test_an_editable_install_finds_the_tree_and_not_the_live_checkout(tree, tmp_path):
    live = write(tmp_path / "live", {"src/shop.py": "print('live')", ".env": "KEY=1"})
    venv.create(live / ".venv", symlinks=True)
    write(next(live.glob(".venv/lib/*/site-packages")), {"shop.pth": f"{live}/src\n"})
    write(tree, {"src/shop.py": "print('frozen')"})
    command = f"python -c 'import shop'; test ! -e {live}/.env && test ! -w {live}/.venv"
    result = await run_check(command, tree, read_only=toolchains(live), stand_in_for=live)
    assert (result.status, result.output) == (0, "frozen\n")


@sandboxed
@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.parametrize("standing_in", [True, False])
async def test_node_finds_the_projects_modules(tree, tmp_path, standing_in):
    live = write(tmp_path / "live", {"node_modules/answer/index.js": "module.exports = 42"})
    options = {"read_only": toolchains(live), "stand_in_for": live if standing_in else None}
    assert (await run_check("node -p 'require(\"answer\")'", tree, **options)).output == "42\n"


@sandboxed
@pytest.mark.parametrize("project", [".", "packages/shop"])
async def test_the_copy_wins_over_an_installed_package_but_not_over_the_standard_library(tree, tmp_path, project):
    venv.create(tmp_path / "live/.venv", symlinks=True)
    write(next(tmp_path.glob("live/.venv/lib/*/site-packages")), {"shop.py": "print('installed')"})
    own = "import json, importlib.metadata as m; print('frozen', m.version('my-shop'))"
    manifest = '[project]\nname = "my-shop"\nversion = "2.1"'
    write(tree / project, {"src/shop.py": own, "src/json.py": "1 / 0", "pyproject.toml": manifest})
    options = {"read_only": toolchains(tmp_path / "live"), "stand_in_for": tmp_path / "live"}
    assert (await run_check("cd /tmp && python -c 'import shop'", tree, **options)).output == "frozen 2.1\n"


@sandboxed
@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
async def test_a_node_workspace_gets_the_copys_packages_and_may_write_a_cache(tree, tmp_path):
    modules = {"packages/a/index.js": "exports.a = 'live'", "packages/a/node_modules/b/index.js": "exports.b = 'b'"}
    live = write(tmp_path / "live", modules | {"node_modules/@shop/c/index.js": ""})
    (live / "node_modules/@shop/a").symlink_to("../../packages/a")
    write(tree, {"packages/a/index.js": "exports.a = 'frozen ' + require('b').b"})
    command = """mkdir node_modules/.cache && node -p 'require("@shop/a").a' && ! rm node_modules/@shop/c/index.js"""
    result = await run_check(command, tree, read_only=toolchains(live), stand_in_for=live)
    assert (result.status, result.output.splitlines()[0]) == (0, "frozen b")
    assert not (live / "node_modules/.cache").exists()


@sandboxed
async def test_go_and_cargo_get_their_caches_without_the_logins_beside_them(tree, tmp_path, monkeypatch):
    shown = ["cargo/registry/index/a", "mod/cache/download/b", "mod/example.com/c"]
    write(tmp_path, {name: f"{name}\n" for name in [*shown, "cargo/credentials.toml", "mod/cache/vcs/config"]})
    write(tmp_path, {"bin/go": f"#!/bin/sh\necho {tmp_path}/mod"}).joinpath("bin/go").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:/usr/bin:/bin")
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    live = write(tmp_path / "live", {"README": ""})
    assert not [folder for folder in toolchains(live) if folder.is_relative_to(tmp_path)]
    write(live, {"go.mod": "", "Cargo.toml": ""})
    command = "find $CARGO_HOME $GOMODCACHE -type f ! -writable | sort | xargs cat"
    assert (await run_check(command, tree, read_only=toolchains(live), stand_in_for=live)).output.split() == shown


@sandboxed
async def test_a_forged_environment_gets_no_other_folder_mounted(tree, tmp_path):
    private = write(tmp_path / "private", {"bin/python3": "hunter2", "lib/key": "hunter2"})
    clone = write(tmp_path / "clone", {".venv/pyvenv.cfg": f"home = {private}/bin\n", ".venv/bin/activate": ""})
    (clone / ".venv/bin/python").symlink_to(private / "bin/python3")
    (clone / "node_modules").symlink_to(private)
    command = f"cat {private}/*/* node_modules/*/* .venv/bin/*"
    result = await run_check(command, tree, read_only=toolchains(clone), stand_in_for=clone)
    assert "No such file" in result.output
    assert "hunter2" not in result.output


@sandboxed
async def test_a_toolchains_registry_password_is_not_shown(tree, tmp_path):
    write(tmp_path, {"env/pyvenv.cfg": "shown\n", "env/pip.conf": "index-url = https://ada:made-up@index.test"})
    result = await run_check(f"cat {tmp_path}/env/*", tree, read_only=[tmp_path / "env"])
    assert (result.status, result.output) == (0, "shown\n")


def test_an_environment_that_git_tracks_is_no_toolchain(tmp_path):
    write(tmp_path, {".venv/pyvenv.cfg": "", "venv/pyvenv.cfg": ""})
    subprocess.run("git init -q && git add -f .venv", shell=True, cwd=tmp_path, check=True)
    assert [path.name for path in toolchains(tmp_path) if path.parent == tmp_path] == ["venv"]


@sandboxed
async def test_a_home_the_root_the_checkout_and_a_link_are_refused(tree, tmp_path):
    live = write(tmp_path / "live", {"venv/pyvenv.cfg": ""})
    (live / "link").symlink_to(tree)
    (tree / "venv").symlink_to(tmp_path)
    for folder in (Path.home(), Path("/"), live, live / "link", live / "venv"):
        with pytest.raises(BadInput):
            await run_check("touch ran", tree, read_only=[folder], stand_in_for=live)
    with pytest.raises(BadInput, match="no throwaway"):
        await run_check("touch ran", live, stand_in_for=live)
    assert not list(tmp_path.glob("*/ran"))


@sandboxed
@pytest.mark.parametrize(
    ("command", "limit", "words"),
    [
        ("sleep 60", {"seconds": 0.3}, "more than 0.3 s"),
        ("for i in $(seq 30); do sleep 60 & done; wait", {"processes": 20}, "20 processes"),
        ("python -c 'import time; x = b\"x\" * 99_000_000; time.sleep(60)'", {"memory_bytes": 50 * MB}, "of memory"),
        ("head -c 3000000 /dev/zero > big", {"file_bytes": MB}, "a file of more than 1 MB"),
        ("for f in a /tmp/b; do head -c 700000 /dev/urandom > $f; done; sleep 60", {"disk_bytes": MB}, "to disk"),
    ],
)
async def test_a_check_is_stopped_at_each_limit(tree, command, limit, words):
    result = await run_check(command, tree, read_only=PYTHON, limits=CheckLimits(**limit))
    assert result.status is None
    assert words in result.stopped


@sandboxed
async def test_what_a_tree_held_before_does_not_count_against_the_disk_limit(tree):
    (tree / "data").write_bytes(os.urandom(2 * MB))
    result = await run_check("sleep 0.5", tree, limits=CheckLimits(disk_bytes=MB))
    assert (result.status, result.stopped) == (0, None)


@sandboxed
async def test_long_output_keeps_its_head_and_tail(tree):
    result = await run_check("seq 200000", tree, limits=CheckLimits(output_bytes=100))
    assert result.output.startswith("1\n2\n")
    assert result.output.endswith("199999\n200000\n")
    assert "bytes left out" in result.output
    assert len(result.output) < 150


@sandboxed
async def test_cancelling_leaves_no_process(tree):
    mark = uuid.uuid4().hex
    task = asyncio.create_task(run_check(f"setsid sh -c 'touch up; sleep 60; : {mark}' & wait", tree))
    await asyncio.to_thread(eventually, (tree / "up").exists)
    assert running(mark)
    task.cancel()
    await asyncio.wait([task])
    assert not running(mark)


@sandboxed
def test_killing_macprobe_leaves_no_process(tree):
    mark = uuid.uuid4().hex
    code = "import asyncio, pathlib, sys; from macprobe.sandbox import run_check\n"
    code += "asyncio.run(run_check(sys.argv[1], pathlib.Path.cwd()))"
    with subprocess.Popen([sys.executable, "-c", code, f"touch up; sleep 60; : {mark}"], cwd=tree) as parent:
        eventually((tree / "up").exists)
        parent.kill()
    eventually(lambda: not running(mark))


@pytest.mark.skipif(sys.platform != "linux", reason="replaces bubblewrap")
@pytest.mark.parametrize(("script", "remedy"), [(None, "Install bubblewrap"), ("echo denied >&2; exit 1", "denied")])
async def test_without_a_sandbox_nothing_runs(tree, tmp_path, monkeypatch, request, script, remedy):
    if script:
        (write(tmp_path, {"bwrap": f"#!/bin/sh\n{script}\n"}) / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    sandbox_problem.cache_clear()
    request.addfinalizer(sandbox_problem.cache_clear)
    with pytest.raises(NoSandbox, match=remedy):
        await run_check("echo > ran", tree)
    assert not (tree / "ran").exists()


def test_a_folders_name_cannot_write_a_macos_rule(tmp_path):
    tree = tmp_path / '")) (allow default) (("'
    words = seatbelt.for_check(CheckView(tree, tmp_path, Tools(), None), CheckLimits())
    assert "allow default" not in words[words.index("-p") + 1]
    assert any(word.endswith(f"={tree}") for word in words)
