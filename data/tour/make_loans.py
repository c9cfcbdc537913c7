"""Writes loans.csv, a made-up table with four faults on purpose."""

from pathlib import Path

import numpy as np
import pandas as pd

BORROWERS = 600


def loans(seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    people = pd.DataFrame(
        {
            "borrower": [f"B{number}" for number in rng.choice(range(1000, 10000), BORROWERS, replace=False)],
            "age": rng.integers(21, 70, BORROWERS),
            "income": rng.lognormal(10.7, 0.3, BORROWERS).round(-1).astype(int),
            "credit_score": rng.normal(680, 50, BORROWERS).round().astype(int),
            "region": rng.choice(["North", "South", "East", "West"], BORROWERS),
            "habits": rng.normal(0, 1, BORROWERS),
        }
    )
    # Fault: each borrower has several loans, so a model can score by recognising the person.
    table = people.loc[people.index.repeat(rng.integers(3, 8, BORROWERS))].sample(frac=1, random_state=rng)
    rows = len(table)
    table["amount"] = rng.lognormal(9, 0.4, rows).round().astype(int)
    table["months"] = rng.choice([12, 24, 36, 60], rows)
    table["purpose"] = rng.choice(["car", "home", "study", "travel"], rows)
    risk = (
        (680 - table.credit_score) / 65 + 0.5 * np.log(table.amount / table.income * 5) + table.pop("habits")
    )
    defaulted = risk + rng.normal(0, 0.3, rows) > 0.6

    # Fault: the fee is charged after a default, so it gives the answer away.
    table["collection_fee"] = np.where(defaulted, table.amount * rng.uniform(0.01, 0.03, rows), 0).round(2)
    # Fault: an unknown age is written as -999.
    table.loc[rng.random(rows) < 0.04, "age"] = -999
    # Fault: one office types its region in capitals.
    table["region"] = table.region.mask((table.region == "North") & (rng.random(rows) < 0.25), "NORTH")
    return table.assign(defaulted=np.where(defaulted, "yes", "no"))


if __name__ == "__main__":
    loans().to_csv(Path(__file__).with_name("loans.csv"), index=False, lineterminator="\n")
