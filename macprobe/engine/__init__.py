"""What a front end or a script calls. Reading a dive loads none of what it takes to run one."""

from macprobe.engine.dive import Dive
from macprobe.engine.project import Project
from macprobe.method.brief.options import DiveOptions
from macprobe.store.exports import OwnWork

__all__ = ["Dive", "DiveOptions", "OwnWork", "Project"]
