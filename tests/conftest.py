import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Tests cannot reach a vendor by accident, and share the downloaded models between runs.
KEYS = {name: os.environ.pop(name) for name in list(os.environ) if name.endswith("_API_KEY")}
os.environ.pop("CI", None)  # a dive that CI opens has no Integrator yet
os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))


def pytest_addoption(parser):
    parser.addoption("--rewrite-golden", action="store_true", help="write tests/prompts/golden from what is sent now")
    parser.addoption("--update-snapshots", action="store_true", help="rewrite the snapshots of screens that differ")
    parser.addoption("--seeds", type=int, default=2, help="how many random stories the three clones go through")
    parser.addoption("--require-sandbox", action="store_true", help="fail where the sandbox's tests would be skipped")
    parser.addoption("--clients", type=Path, metavar="FOLDER", help="try the MCP clients that npm installed here")
    parser.addoption("--live", type=Path, metavar="SETTINGS", help="pay for a conversation with each seat in this file")


def pytest_configure(config):
    if config.getoption("require_sandbox") and (problem := _no_sandbox() or _no_bubblewrap()):
        raise pytest.UsageError(f"The sandbox's tests would be skipped: {problem}")


def pytest_collection_modifyitems(items):
    """Long tests start first, so that the workers end together."""
    items.sort(key=lambda item: not (item.get_closest_marker("real_model") or item.path.parent.name == "faults"))


def pytest_collection():
    gc.disable()  # Importing makes many objects and little garbage.


def pytest_collection_finish():
    gc.freeze()  # Every full collection would otherwise search all that was imported.
    gc.enable()


def pytest_runtest_setup(item):
    if item.get_closest_marker("sandboxed") and (problem := _no_sandbox()):
        pytest.skip(problem)


def _no_sandbox():
    from macprobe.sandbox import sandbox_problem

    return sandbox_problem()


def _no_bubblewrap():
    return None if sys.platform == "linux" else "most of them need Linux"


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.setattr("macprobe.store.index.database.indexes", lambda: home / "indexes")
    return home


@pytest.fixture(scope="session", autouse=True)
def no_wait_for_the_disk():
    """Only a power cut could tell. The processes that tests start, and kill, do sync."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", os.fstat)
        yield


@pytest.fixture(scope="session")
def gateway():
    from macprobe.seats.gateway import Gateway

    gateway = Gateway()
    yield gateway
    gateway.close()


@pytest.fixture
def shop(tmp_path, provider, gateway, monkeypatch):
    """A small repository with a brief, and three seats served by the loopback provider."""
    from tests.support.shop import Shop

    return Shop(tmp_path / "shop", provider, gateway, monkeypatch)


@pytest.fixture
def live_settings(request, monkeypatch):
    """The file that --live names. Only a test that asks for it gets the keys back."""
    if not (file := request.config.getoption("live")):
        pytest.skip("it spends money, so it needs --live=SETTINGS")
    for name, key in KEYS.items():
        monkeypatch.setenv(name, key)
    return request.config.invocation_params.dir / file.expanduser()


@pytest.fixture
def provider():
    from tests.support.provider import Provider

    with Provider() as provider:
        yield provider
