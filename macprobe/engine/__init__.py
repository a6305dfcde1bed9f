"""What a front end or a script calls. Reading a dive loads none of what it takes to run one."""

from typing import TYPE_CHECKING

from macprobe.engine.dive import Dive
from macprobe.engine.project import Project
from macprobe.method.brief.options import DiveOptions
from macprobe.store.exports import OwnWork
from macprobe.store.summary import Summary
from macprobe.store.trust import Untrusted

if TYPE_CHECKING:  # for annotations only
    from macprobe.asking.estimate import Estimate as Estimate
    from macprobe.formats.prose.review import Review as Review
    from macprobe.seats.backends import Backends as Backends

__all__ = ["Dive", "DiveOptions", "OwnWork", "Project", "Summary", "Untrusted"]
