"""Clean made-up tables for tests to plant faults in."""

import numpy as np
import pandas as pd

from data_quality_project.checks.runner import run_check
from data_quality_project.config.study import Study
from data_quality_project.data.profile import Profile
from data_quality_project.data.splitting.split import make_split
from data_quality_project.io.raw import read_raw


def customers(rows=1000, seed=0, task="binary"):
    """Independent rows with an honest, moderate signal for the target `y`."""
    rng = np.random.default_rng(seed)
    age = rng.normal(45, 12, rows).round(1)
    frame = pd.DataFrame(
        {
            "age": age,
            "income": (rng.lognormal(10, 0.4, rows) + 400 * age).round(2),
            "height": rng.normal(170, 9, rows).round(2),
            "visits": rng.poisson(4, rows),
            "region": rng.choice(["north", "south", "east", "west"], rows),
            "member": rng.random(rows) < 0.4,
        }
    )
    signal = (age - 45) / 12 + 0.8 * frame.member + 0.6 * (frame.region == "north") + rng.normal(0, 1.2, rows)
    frame["y"] = {
        "binary": np.where(signal > 0.8, "left", "stayed"),
        "multiclass": np.array(["low", "middle", "high"])[np.digitize(signal, [-0.3, 1.2])],
        "regression": (100 + 10 * signal).round(2),
    }[task]
    return frame


def visits(people=150, each=6, seed=0):
    """Each person's rows are alike, and nothing bears on the outcome of a new person."""
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), each)
    traits = rng.normal(size=(people, 4))[person] + rng.normal(0, 0.15, (len(person), 4))
    frame = pd.DataFrame(traits.round(3)).add_prefix("x")
    return frame.assign(person=person, y=rng.integers(2, size=people)[person])


def split_of(frame, test=None, target="y", **settings):
    return make_split(read_raw(Study.of(source="", target=target, **settings), frame, test))[0]


def finding_of(check, frame, test=None, **settings):
    """Run one table or split check."""
    split = split_of(frame, test, **settings)
    return run_check(check, Profile(split), split)
