"""Prints constraints: each dependency at its declared lower bound, and the test tools as pinned."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
for requirement in map(Requirement, [*project["dependencies"], *extras["dask"], *extras["postgres"]]):
    [lowest] = [bound.version for bound in requirement.specifier if bound.operator == ">="]
    print(f"{requirement.name}=={lowest}")
for line in Path("constraints.txt").read_text().splitlines():
    if line.partition("==")[0] in extras["test"]:
        print(line)
