"""Blind review of a decision by models of different families.

import asyncio
from macprobe import DiveOptions, Project

with Project.open("~/shop") as project:
    dive = project.start("briefs/refunds.md", DiveOptions(budget=2))
    asyncio.run(dive.advance("map"))
    for row in dive.view().rows:
        print(row.bucket, row.text)
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from macprobe.engine import Dive, DiveOptions, Project

__all__ = ["Dive", "DiveOptions", "Project"]


def __getattr__(name: str) -> object:
    """The engine loads on first use, so that `macprobe --help` appears at once."""
    if name not in __all__:
        raise AttributeError(name)
    from macprobe import engine

    return getattr(engine, name)
