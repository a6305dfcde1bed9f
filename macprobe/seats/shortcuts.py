"""Work that litellm and its libraries would do at every start, for nothing that we use.

Each leaves a library as it is if it no longer has the shape expected, and then the start is merely slower.
"""

import ast
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


def before_loading() -> None:
    sys.modules["httpx._main"] = None  # type: ignore[assignment]  # Its optional command line, which loads Rich.
    sys.meta_path.insert(0, _OpenAITypes())


def after_loading() -> None:
    """litellm prices each stream as it opens, which loads a 45 MB tokenizer. We take the price at its end."""
    if pricing := sys.modules.get("litellm.cost.shared.candidates"):
        vars(pricing)["token_counter"] = lambda **_: 0  # Asked only about a response that has no usage yet.
    if reporting := getattr(sys.modules.get("litellm.litellm_core_utils.litellm_logging"), "Logging", None):
        reporting.dispatch_success_handlers = _tell_nobody


async def _tell_nobody(*_: object, **__: object) -> None:
    """After each call litellm prices it again and writes a long report for its callbacks, of which we have none."""


class _OpenAITypes(MetaPathFinder):
    """These packages import some 600 modules, only to offer their names."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if f"{name}.".startswith("openai.types.") else None
        if spec and spec.submodule_search_locations and type(spec.loader) is SourceFileLoader:
            spec.loader = _OnFirstUse(name, spec.loader.path)
        return spec


class _OnFirstUse(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        homes = _offered(self.get_data(self.path))
        if not homes:
            return super().exec_module(module)

        def load(name: str) -> object:
            if name not in homes:
                raise AttributeError(name)
            home, original = homes[name]
            return vars(module).setdefault(name, getattr(import_module(home, module.__name__), original))

        vars(module).update(__getattr__=load, __all__=list(homes))
        return None


def _offered(source: bytes) -> dict[str, tuple[str, str]]:
    """Each name's module, and its name there. Empty if the source does anything but import names."""
    homes: dict[str, tuple[str, str]] = {}
    for statement in ast.parse(source).body:
        if not (isinstance(statement, ast.ImportFrom) and statement.module) or statement.names[0].name == "*":
            return {}
        home = "." * statement.level + statement.module
        homes |= {each.asname or each.name: (home, each.name) for each in statement.names}
    return homes
