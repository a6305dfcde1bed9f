"""Every word said to a model is in a template here."""

from collections.abc import Iterable

from macprobe.store.templates import templates_beside

_templates = templates_beside(__file__)


def prompt(name: str, /, **values: object) -> str:
    return _templates.get_template(f"{name}.j2").render(values).strip()


def compile_templates(names: Iterable[str]) -> None:
    for name in names:
        _templates.get_template(f"{name}.j2")
