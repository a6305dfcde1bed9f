"""Every word said to a model is in a template here."""

from collections.abc import Iterable

from jinja2 import Environment, PackageLoader, StrictUndefined

_templates = Environment(
    loader=PackageLoader(__name__, "."), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def prompt(name: str, /, **values: object) -> str:
    return _templates.get_template(f"{name}.j2").render(values).strip()


def compile_templates(names: Iterable[str]) -> None:
    for name in names:
        _templates.get_template(f"{name}.j2")
