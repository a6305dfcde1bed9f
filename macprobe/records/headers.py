"""A seat's own HTTP headers. Any value may be a secret, so none is ever quoted."""

import re
from collections.abc import Mapping
from string import Template
from typing import Annotated

from pydantic import AfterValidator

from macprobe.records.base import digest

_FRAMING = {"host", "content-length", "content-type", "transfer-encoding", "connection"}


def is_sendable(value: str) -> bool:
    return value.isascii() and value.isprintable()


def _checked(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if not re.fullmatch(r"[\w.-]+", name, re.ASCII):
            raise ValueError("a header's name is letters, digits and dashes")
        if name.lower() in _FRAMING:
            raise ValueError(f"macprobe sets {name} itself")
        if not (value.strip() and is_sendable(value)):
            raise ValueError(f"the value of {name} must be one line of ASCII text")
        if not Template(value).is_valid():
            raise ValueError(f"in {name}, write a variable as ${{NAME}} and a dollar sign as $$")
    return headers


Headers = Annotated[dict[str, str], AfterValidator(_checked)]


def variables_in(headers: Mapping[str, str]) -> list[str]:
    return list(dict.fromkeys(name for value in headers.values() for name in Template(value).get_identifiers()))


def filled(headers: Mapping[str, str], variables: Mapping[str, str]) -> dict[str, str]:
    return {name: Template(value).substitute(variables).strip() for name, value in headers.items()}


def hidden(value: str) -> str:
    """To show. Only the names of its variables are left."""
    return "".join(["[hidden]", *(f" from ${variable}" for variable in variables_in({"": value}))])


def described(name: str, value: str) -> str:
    """For the operator to trust. The fingerprint makes a changed value a new question."""
    sources = "".join(f" from ${variable}" for variable in variables_in({name: value}))
    return f"with the header {name}{sources} (fingerprint {digest(value)[:16]})"
