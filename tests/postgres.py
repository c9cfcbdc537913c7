"""A real PostgreSQL server on loopback. A test file that needs it imports the fixture `postgres_url`."""

import glob
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.receivers import free_port

USER, PASSWORD = "dq_tester", "open-sesame"


def _binaries():
    folders = [Path(found).parent for found in [shutil.which("initdb")] if found]
    if shutil.which("pg_config"):
        folders.append(
            Path(subprocess.run(["pg_config", "--bindir"], capture_output=True, text=True).stdout.strip())
        )
    folders += map(Path, sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True))
    return next(
        (folder for folder in folders if (folder / "initdb").exists() and (folder / "pg_ctl").exists()), None
    )


@pytest.fixture(scope="session")
def postgres_url():
    pytest.importorskip("psycopg", reason="psycopg is not installed")
    binaries = _binaries()
    if binaries is None:
        pytest.skip("PostgreSQL's initdb and pg_ctl are not installed")
    owner = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as home:
        Path(home, "password").write_text(PASSWORD)
        if owner:
            try:
                for path in (home, Path(home, "password")):
                    shutil.chown(path, owner)
            except LookupError:
                pytest.skip("PostgreSQL cannot run as root, and there is no user postgres")

        def run(program, *arguments):
            command = [binaries / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=home, user=owner, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        run(
            "initdb",
            "-U",
            USER,
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--no-sync",
            "--no-locale",
            "-E",
            "UTF8",
        )
        settings = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        run("pg_ctl", "start", "--wait", "-l", "log", "-o", settings)
        try:
            yield f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--wait", "-m", "immediate")
