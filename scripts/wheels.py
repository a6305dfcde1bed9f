"""Check that each locked library has a wheel for every Python and system that macprobe supports.

One resolution for all of them takes seconds, where one for each takes minutes.
"""

import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

from packaging import tags
from packaging.markers import Marker
from packaging.utils import parse_wheel_filename

ROOT = Path(__file__).parent.parent
PYTHONS = [(3, minor) for minor in range(11, 16)]
GLIBC_2_28 = ["manylinux1", "manylinux2010", "manylinux2014", *(f"manylinux_2_{minor}" for minor in range(5, 29))]
SYSTEMS = {
    ("Linux", "x86_64"): [f"{name}_x86_64" for name in GLIBC_2_28],
    ("Darwin", "arm64"): list(tags.mac_platforms((14, 0), "arm64")),
    ("Darwin", "x86_64"): list(tags.mac_platforms((14, 0), "x86_64")),
}


def resolve(uv: str) -> list[dict]:
    options = "--constraints scripts/versions.txt --universal --python-version 3.11 --format pylock.toml --quiet"
    command = [uv, "pip", "compile", "pyproject.toml", *options.split()]
    return tomllib.loads(subprocess.check_output(command, cwd=ROOT, text=True))["packages"]


def is_needed(package: dict, python: str, system: str, machine: str) -> bool:
    there = {"python_version": python, "python_full_version": f"{python}.0", "platform_machine": machine}
    there |= {"platform_system": system, "sys_platform": system.lower()}
    return "marker" not in package or Marker(package["marker"]).evaluate(there)


def wheel_tags(package: dict) -> set[tags.Tag]:
    names = (wheel.get("name") or wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", []))
    return {tag for name in names for tag in parse_wheel_filename(name)[3]}


def lacking(packages: list[dict]) -> list[str]:
    offered = [(package, wheel_tags(package)) for package in packages]
    problems = []
    for (major, minor), ((system, machine), platforms) in product(PYTHONS, SYSTEMS.items()):
        abi, python = f"cp{major}{minor}", f"{major}.{minor}"
        usable = {*tags.cpython_tags((major, minor), [abi], platforms)}
        usable |= {*tags.compatible_tags((major, minor), abi, platforms)}
        problems += [
            f"{package['name']} {package['version']} has no wheel for Python {python} on {system} {machine}."
            for package, has in offered
            if is_needed(package, python, system, machine) and usable.isdisjoint(has)
        ]
    return problems


if __name__ == "__main__":
    uv = sys.argv[1] if sys.argv[1:] else str(ROOT / ".venv/bin/uv")
    sys.exit("\n".join(lacking(resolve(uv))) or None)
