"""Times each interface on generated tables. Every figure is a whole process: seconds, and peak memory.

python benchmarks/speed.py [--tables tall wide ...] [--rows 100000] [--csv] [--only audit run ...]
python benchmarks/speed.py --file flights.csv --target arr_delay
python benchmarks/speed.py --examples
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

DQ = [sys.executable, "-m", "data_quality_project"]
LAUNCH = [sys.executable, "-m", "dagster", "job", "execute", "-m", "data_quality_project.definitions"]
NEW_ROWS = 10_000


def measures(rows: int, columns: int, rng: np.random.Generator) -> pd.DataFrame:
    values = rng.standard_t(8, (rows, columns)) + rng.normal(size=(rows, 1))
    frame = pd.DataFrame(values.round(4)).add_prefix("m")
    frame["y"] = np.where(frame.m0 - frame.m1 * frame.m2 / 2 + rng.normal(0, 2, rows) > 0, "yes", "no")
    return frame.assign(m3=frame.m3.mask(rng.random(rows) < 0.1))


def levels(count: int, rows: int, rng: np.random.Generator) -> np.ndarray:
    return np.array([f"k{n}" for n in range(count)], object)[(count * rng.random(rows) ** 2).astype(int)]


def tall(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    categories = {f"c{count}": levels(count, rows, rng) for count in (2, 4, 7, 20, 50, 300)}
    return measures(rows, 20, rng).assign(
        **categories, **{f"n{n}": rng.poisson(2 * n + 1, rows) for n in range(4)}
    )


def wide(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    return measures(2000, 5000, rng)


def text(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    notes = {f"t{n}": list(map(" ".join, levels(5000, rows * 15, rng).reshape(rows, 15))) for n in range(3)}
    return measures(rows, 5, rng).assign(**notes)


def cardinal(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    return measures(rows, 5, rng).assign(**{f"c{n}": levels(rows // (3 * n), rows, rng) for n in range(1, 9)})


def repeated(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    return tall(rows // 4, rng).sample(rows, replace=True, random_state=rng)


TABLES = {table.__name__: table for table in (tall, wide, text, cardinal, repeated)}


def prepare(folder: Path, name: str, options: argparse.Namespace) -> Path:
    """Runs in a process of its own, so that the timed ones do not inherit its memory."""
    frame = (
        pd.read_csv(options.file) if options.file else TABLES[name](options.rows, np.random.default_rng(0))
    )
    (study := folder / "data" / "timed" / "batches").mkdir(parents=True)
    table = study.parent / ("table.csv" if options.csv else "table.parquet")
    for rows, path in ((frame, table), (frame.tail(NEW_ROWS), study / table.name)):
        rows.to_csv(path, index=False) if options.csv else rows.to_parquet(path, index=False)
    settings = {"source": table.name, "target": options.target} | yaml.safe_load(options.settings)
    (study.parent / "study.yaml").write_text(yaml.safe_dump(settings))
    return table


def commands(table: Path, options: argparse.Namespace) -> dict[str, list[str]]:
    """In order: each after `run` needs what it stored, and `dagster` starts afresh."""
    settings = yaml.safe_load(options.settings)
    audit = (
        f"from data_quality_project import audit; audit({str(table)!r}, {options.target!r}, **{settings!r})"
    )
    return {
        "audit": [sys.executable, "-c", audit],
        "check": [*DQ, "check"],
        "run": [*DQ, "run"],
        "rerun": [*DQ, "run"],
        "predict": [*DQ, "predict", "timed", str(table), "--out", "out.parquet"],
        "batch": [*DQ, "batch", "timed", table.name],
        "report": [*DQ, "report", "timed", "--out", "report.html"],
        "dagster": [*LAUNCH, "-j", "timed_run"],
    }


def timed(command: list[str], folder: Path) -> str:
    began = time.perf_counter()
    home = {"DAGSTER_HOME": str(folder / ".dq" / "dagster"), "DAGSTER_DISABLE_TELEMETRY": "1"}
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | home, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        print((folder / "log").read_text()[-2000:], file=sys.stderr)
        return "failed"
    return f"{time.perf_counter() - began:.1f} s, {usage.ru_maxrss / 2**20:.1f} GB"


def time_examples() -> None:
    """Each in a new workspace, so that the time includes creating Dagster's databases."""
    for arguments in (["run", "penguins"], ["run", "flights"], ["--help"]):
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run([*DQ, "init"], cwd=scratch, check=True, capture_output=True)
            print(f"dq {' '.join(arguments):17}{timed([*DQ, *arguments], Path(scratch))}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--csv", action="store_true", help="save the table as CSV, not Parquet")
    parser.add_argument("--only", nargs="+", metavar="INTERFACE")
    parser.add_argument("--file", type=Path, help="a CSV file of your own")
    parser.add_argument("--target", default="y")
    parser.add_argument("--settings", default="{}", help="further study settings, as YAML")
    parser.add_argument("--examples", action="store_true", help="time the example studies instead")
    options = parser.parse_args()
    if options.examples:
        time_examples()
        sys.exit()
    for name in [options.file.stem] if options.file else options.tables:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            with ProcessPoolExecutor(1) as writer:
                table = writer.submit(prepare, folder, name, options).result()
            for interface, command in commands(table, options).items():
                if not options.only or interface in options.only:
                    if interface == "dagster":
                        (folder / ".dq" / "studies").rename(folder / "earlier")
                    print(f"{name:10}{interface:10}{timed(command, folder)}", flush=True)
