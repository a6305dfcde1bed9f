import pytest
from jinja2 import Environment

from macprobe.store.templates import templates_beside


@pytest.fixture
def render(tmp_path, monkeypatch):
    """As a new process would."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "views.py").touch()
    (tmp_path / "page.j2").write_text("{{ 'Hello' }}, {{ name }}")

    def render(variant="", **options):
        return (
            templates_beside(str(tmp_path / "views.py"), variant, **options).get_template("page.j2").render(name="Ada")
        )

    assert render() == "Hello, Ada"
    return render


def test_a_template_is_compiled_once(render, monkeypatch):
    monkeypatch.delattr(Environment, "compile")
    assert render() == "Hello, Ada"


def test_a_change_to_a_template_or_the_code_beside_it_is_seen(render, tmp_path):
    assert render("-loud", finalize=str.upper) == "HELLO, ADA"
    (tmp_path / "views.py").write_text("# now in lower case")
    assert render(finalize=str.lower) == "hello, ada"
    (tmp_path / "page.j2").write_text("Bye")
    assert render() == "Bye"


def test_a_cache_that_is_cut_short_or_cannot_be_written_changes_nothing(render, tmp_path, monkeypatch):
    (kept,) = tmp_path.glob("cache/macprobe/templates/*")
    whole = kept.read_bytes()
    for length in (0, 16, 30, len(whole) // 2):
        kept.write_bytes(whole[:length])
        assert render() == "Hello, Ada"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "views.py"))
    assert render() == "Hello, Ada"
