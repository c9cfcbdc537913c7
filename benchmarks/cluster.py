"""Runs a study on a Dask cluster on loopback whose workers together hold less than half of its table.

python benchmarks/cluster.py [--worker-mb 600] [--rows N] [--commands check run predict] [--kill] [--compare]

It exits 1 if a command fails, if a worker dies that was not killed, or if the results differ.
"""

import argparse
import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import yaml
from distributed import LocalCluster
from speed import DQ, tall

WORKERS = 2
FILE_ROWS = 500_000
MB = 2**20


def write_file(folder: Path, number: int, rows: int) -> int:
    """With copies, a slip of unit and a code for missing to find. Returns its size once typed."""
    frame = tall(rows, np.random.default_rng(number))
    frame.loc[:2, "m5"] *= 10_000
    frame.loc[frame.index % 97 == 0, "n3"] = -999
    frame.iloc[-50:] = frame.iloc[100:150].set_axis(frame.index[-50:])
    frame.to_parquet(folder / f"{number:04}.parquet", index=False)
    return int(frame.astype(dict.fromkeys(frame.select_dtypes("str"), "category")).memory_usage().sum())


def write_table(folder: Path, rows: int) -> int:
    folder.mkdir(parents=True)
    sizes = [min(FILE_ROWS, rows - start) for start in range(0, rows, FILE_ROWS)]
    with ProcessPoolExecutor(WORKERS) as writers:
        return sum(writers.map(write_file, [folder] * len(sizes), range(len(sizes)), sizes))


class Watch(threading.Thread):
    """The peak memory of each worker process that there has been."""

    def __init__(self, cluster: LocalCluster) -> None:
        super().__init__(daemon=True)
        self.cluster, self.peaks = cluster, {}

    def run(self) -> None:
        while True:
            for pid in filter(None, (nanny.pid for nanny in list(self.cluster.workers.values()))):
                with suppress(psutil.Error):
                    self.peaks[pid] = max(self.peaks.get(pid, 0), psutil.Process(pid).memory_info().rss)
            time.sleep(0.05)


def timed(label: str, arguments: list[str], folder: Path) -> str:
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as out:
        process = subprocess.Popen([*DQ, *arguments], cwd=folder, stdout=out)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{label} failed")
        print(f"{label:18}{time.perf_counter() - began:6.0f} s, {usage.ru_maxrss / 1024:,.0f} MB", flush=True)
        out.seek(0)
        return out.read()


def rounded(number: str) -> str:
    """Sums taken in another order differ in their last digits."""
    return f"{float(number):.9g}"


def main(folder: Path, options: argparse.Namespace) -> bool:
    study = folder / "data" / "large"
    size = write_table(study / "table", options.rows)
    stored = sum(file.stat().st_size for file in (study / "table").iterdir())
    times = size / (WORKERS * options.worker_mb * MB)
    print(f"{options.rows:,} rows: {size / MB:,.0f} MB in memory, {times:.1f} times the workers' limits")
    print(f"and {stored / MB:,.0f} MB of Parquet")
    settings = {"source": "table", "target": "y", "fit_rows": options.fit_rows}
    arguments = {
        "check": ["check", "--json"],
        "run": ["run", "--json"],
        "predict": ["predict", "large", str(study / "table"), "--out", "predictions.parquet"],
    }

    def results(where: str, **more: str) -> list[object]:
        (study / "study.yaml").write_text(yaml.safe_dump(settings | more))
        printed = {name: timed(f"{name}, {where}", arguments[name], folder) for name in options.commands}
        found = [json.loads(text, parse_float=rounded) for name, text in printed.items() if name != "predict"]
        if "predict" in printed and options.compare:
            found.append(pd.read_parquet(folder / "predictions.parquet", columns=["prediction"]).to_csv())
        if (folder / ".dq").exists():
            (folder / ".dq").rename(folder / where)
        return found

    with LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=1,
        memory_limit=options.worker_mb * MB,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=logging.CRITICAL,
    ) as cluster:
        (watch := Watch(cluster)).start()
        if options.kill:
            threading.Timer(options.kill, os.kill, [cluster.workers[0].pid, signal.SIGKILL]).start()
        spread = results("cluster", scheduler=cluster.scheduler_address)
    deaths = len(watch.peaks) - WORKERS
    print(f"Workers peaked at {max(watch.peaks.values()) / MB:,.0f} MB, and {deaths} died.")
    print("Alarms:", ", ".join(c["name"] for c in spread[0]["checks"] if c["status"] in ("warn", "fail")))
    same = not options.compare or results("alone") == spread
    if options.compare:
        print("The results are", "the same." if same else "different.")
    return same and deaths == bool(options.kill)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--worker-mb", type=int, default=600)
    parser.add_argument("--rows", type=int, default=13_000_000)
    parser.add_argument("--fit-rows", type=int, default=500_000)
    parser.add_argument("--commands", nargs="+", choices=["check", "run", "predict"], default=["check"])
    parser.add_argument("--kill", type=float, nargs="?", const=20, metavar="SECONDS", help="kill a worker")
    parser.add_argument("--compare", action="store_true", help="also run without the cluster")
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch), parser.parse_args()))
