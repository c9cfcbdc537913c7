"""Where the workspace is, and its `.env` file. Imports nothing heavy, so that it can come first."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dotenv import dotenv_values

from .errors import InputError


def workspace_root(root: Path | str | None = None) -> Path:
    """`root`, or else the folder in DQ_WORKSPACE, or else the current one."""
    return Path(os.path.expanduser(root or os.environ.get("DQ_WORKSPACE") or ".")).absolute()


@contextmanager
def env_file(root: Path) -> Iterator[None]:
    """Lay the variables of `root/.env` over the environment, as Dagster's own commands do."""
    try:
        values = {name: value for name, value in dotenv_values(root / ".env").items() if value is not None}
    except UnicodeError:
        raise InputError(f"{root / '.env'} is not UTF-8 text. Save it as that.") from None
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(before)
