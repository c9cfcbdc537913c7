"""A table with many kinds of fault, saved in several files."""

import numpy as np
import pandas as pd

from tests.tables import customers


def faulty(rows=1200, task="binary"):
    frame, rng = customers(rows, task=task), np.random.default_rng(1)
    frame["customer_id"] = [f"C{n:05}" for n in range(rows)]
    frame["household"] = [f"H{n}" for n in rng.integers(rows // 3, size=rows)]
    frame["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=rows), "D")
    frame["note"] = [" ".join(rng.choice(list("abcdefghij"), 6)) for _ in range(rows)]
    frame["plan"] = "basic"
    frame.loc[rng.random(rows) < 0.1, "age"] = np.nan
    frame.loc[::40, "visits"] = -999
    frame.loc[[3, 500], "height"] *= 1000
    frame.loc[7, "y"] = None
    near = frame.iloc[100:130].assign(income=lambda copy: copy.income + 5000)
    return pd.concat([frame, frame.iloc[:40], near], ignore_index=True)


def in_files(frame, folder, files=3):
    folder.mkdir(parents=True, exist_ok=True)
    for number, rows in enumerate(np.array_split(np.arange(len(frame)), files)):
        frame.iloc[rows].to_parquet(folder / f"{number}.parquet", index=False, row_group_size=100)
    return folder


def seen(result):
    """All that an audit tells, with every row's side and every offending row."""
    sides = [list(side.frame.index) for side in (result.split.train, result.split.test)]
    return result.to_dict(), sides, {finding.name: finding.offending for finding in result.findings}
