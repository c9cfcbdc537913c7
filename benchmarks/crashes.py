"""Kills runs, overlaps them and fills their disk, then checks that nothing was lost or mixed.

python benchmarks/crashes.py kill [--runs 30]
python benchmarks/crashes.py overlap [--rounds 3]
python benchmarks/crashes.py fill FOLDER     an empty folder on a file system of its own, of about 32 MB
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from data_quality_project.io.engine import IN_MEMORY
from data_quality_project.serving.released import Released
from data_quality_project.storage import releases
from tests.tables import customers
from tests.workspaces import Shop

LARGEST_DISK = 256 * 2**20


def launch(shop: Shop) -> subprocess.Popen[str]:
    command = [sys.executable, "-m", "data_quality_project", "run", "shop"]
    return subprocess.Popen(
        command, cwd=shop.root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )


def succeed(process: subprocess.Popen[str]) -> None:
    said = process.communicate()[1]
    assert process.returncode == 0, said


def kill(runs: int) -> None:
    """Every third kill falls anywhere in the process's life; the others, after its first step has begun."""
    shop, rng = Shop(Path(tempfile.mkdtemp())), random.Random(0)
    began, process = time.monotonic(), launch(shop)
    next(line for line in process.stderr if line.endswith("raw\n"))
    start_up = time.monotonic() - began
    succeed(process)
    working, killed, attempt = time.monotonic() - began - start_up, 0, 0
    while killed < runs:
        attempt += 1
        before, release = shop.answers(), releases.current(shop.store)
        shop.set_table(customers(400, seed=attempt))
        process = launch(shop)
        if attempt % 3:
            next(line for line in process.stderr if line.endswith("raw\n"))
        time.sleep(rng.uniform(0, working if attempt % 3 else start_up + working))
        process.kill()
        steps = process.communicate()[1].split()
        after, moved_on = shop.answers(), releases.current(shop.store) != release
        succeed(launch(shop))
        assert after == (shop.answers() if moved_on else before)
        assert shop.answers() != before or releases.releases(shop.store)[-1].held
        killed += process.returncode < 0
        print(f"{killed:3} killed; last seen: {steps[-1] if steps else '-'}", flush=True)
    shutil.rmtree(shop.root)


def overlap(rounds: int) -> None:
    shop, table, size = Shop(Path(tempfile.mkdtemp())), customers(50_000), 400
    for _ in range(rounds):
        processes = [launch(shop) for _ in range(4)]
        while any(process.poll() is None for process in processes):
            shop.set_table(table.head(size := size + 1))
            time.sleep(0.05)
        for process in processes:
            succeed(process)
    trained, tested = set(), set()
    for release in releases.releases(shop.store):
        split = Released(shop.store, release).split(IN_MEMORY)
        assert {part.provenance.rows for part in Released(shop.store, release).chain.parts} == {
            split.train.fingerprint
        }
        trained, tested = trained | set(split.train.frame.index), tested | set(split.test.frame.index)
    assert not trained & tested
    print(f"{4 * rounds} runs gave {release.number} models, each fitted and scored on its own split.")
    shutil.rmtree(shop.root)


def fill(folder: Path) -> None:
    if shutil.disk_usage(folder).total > LARGEST_DISK:
        raise SystemExit("This fills the whole file system, so give it a small one of its own.")
    shop, ballast = Shop(folder), folder / "ballast"
    succeed(launch(shop))
    for seed, room in enumerate((0, 30_000, 100_000, 200_000, 300_000, 450_000, 600_000, 900_000), 1):
        before, release = shop.answers(), releases.current(shop.store)
        shop.set_table(customers(400, seed=seed))
        ballast.write_bytes(bytes(shutil.disk_usage(folder).free - room))
        said = (process := launch(shop)).communicate()[1]
        ballast.unlink()
        print(f"{room:7} bytes free: exit {process.returncode}, {said.splitlines()[-1]}", flush=True)
        assert "Traceback" not in said and (process.returncode == 0 or "full" in said), said
        assert shop.answers() == before or releases.current(shop.store) != release
        succeed(launch(shop))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    trials = parser.add_subparsers(dest="trial", required=True)
    trials.add_parser("kill").add_argument("--runs", type=int, default=30)
    trials.add_parser("overlap").add_argument("--rounds", type=int, default=3)
    trials.add_parser("fill").add_argument("folder", type=Path)
    options = vars(parser.parse_args())
    {"kill": kill, "overlap": overlap, "fill": fill}[options.pop("trial")](**options)
