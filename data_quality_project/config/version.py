"""A digest of the code that a result depends on."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path


@cache
def code_version() -> str:
    """Changes with this package's code and scikit-learn's version, so that an upgrade refits."""
    code = hashlib.sha256(version("scikit-learn").encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        code.update(path.read_bytes())
    return code.hexdigest()
