"""What a front end or a script calls. Reading a dive loads none of what it takes to run one."""

from macprobe.engine.dive import Dive
from macprobe.engine.project import Project
from macprobe.method.brief.options import DiveOptions

__all__ = ["Dive", "DiveOptions", "Project"]
