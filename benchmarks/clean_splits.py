"""How often a clean random split raises a split or leakage alarm.

Usage: python benchmarks/clean_splits.py [--splits 200] [--rows 300 30000]
"""

import argparse
from collections import Counter

import numpy as np
import pandas as pd

from data_quality_project import audit

TEST_SHARE = 0.3


def clean_table(rows: int, seed: int) -> pd.DataFrame:
    """Independent rows with skew, ties, gaps, rare levels and related columns. The task goes by the seed."""
    rng = np.random.default_rng([seed, rows])
    age = rng.normal(45, 12, rows)
    popularity = 1 / np.arange(1, 41)
    frame = pd.DataFrame(
        {
            "row_id": rng.permutation(rows),
            "age": age.round(),
            "income": (rng.lognormal(10, 0.8, rows) + 300 * age).round(2),
            "change": rng.standard_t(3, rows),
            "debt": np.where(rng.random(rows) < 0.6, 0, rng.lognormal(7, 1, rows).round()),
            "rating": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(age / 10, 1).round(1)),
            "visits": rng.poisson(3, rows),
            "region": rng.choice(["north", "south", "east", "west"], rows),
            "trade": rng.choice([f"trade {n}" for n in range(40)], rows, p=popularity / popularity.sum()),
            "member": rng.random(rows) < 0.3,
            "joined": pd.Timestamp("2020") + pd.to_timedelta(rng.integers(1500, size=rows), "D"),
        }
    )
    signal = (age - 45) / 12 + frame.member + 0.5 * (frame.region == "north")
    signal += rng.normal(0, rng.uniform(0.5, 2), rows)
    cuts = [signal.quantile(rng.uniform(0.5, 0.9))], signal.quantile([0.4, 0.8])
    return frame.assign(y=signal if seed % 3 == 2 else np.digitize(signal, cuts[seed % 3]))


def alarms(frame: pd.DataFrame) -> list[str]:
    cut = round(len(frame) * (1 - TEST_SHARE))
    checks = audit(frame[:cut], test=frame[cut:], target="y").to_dict()["checks"]
    watched = [check for check in checks if check["stage"] == "split" or check["name"] == "target_leakage"]
    return [check["name"] for check in watched if check["status"] in ("warn", "fail", "error")]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=200)
    parser.add_argument("--rows", type=int, nargs="+", default=[300, 30_000])
    args = parser.parse_args()
    for rows in args.rows:
        raised = [alarms(clean_table(rows, seed)) for seed in range(args.splits)]
        by_check = dict(Counter(name for names in raised for name in names))
        print(f"{rows:,} rows: an alarm on {sum(map(bool, raised))} of {args.splits} splits", by_check)
