"""The real daemon through a simulated month: `pytest tests/orchestration/month.py`.

It takes several minutes, so its name keeps it out of the usual test run.
"""

import os
import time

import numpy as np
import pandas as pd

from data_quality_project.storage import alerts
from data_quality_project.storage.batches import BatchRecord
from tests.orchestration.test_daemon import ui, until
from tests.receivers import Mailbox, Webhook, free_port
from tests.workspaces import Shop

DAY = 86400


class Slack(Webhook):
    """Mattermost's incoming webhooks have Slack's shape, and Apprise lets us choose their host."""

    requests = 0

    @property
    def url(self):
        return f"mmost://127.0.0.1:{self.port}/token"

    def refuses(self, message):
        self.requests += 1
        if (turn := self.requests % 5) == 0:
            time.sleep(10)  # Longer than Apprise waits.
        return turn in (0, 2)


def parcels(day, dying=False):
    """Those of a day of March, or before it. Being late follows the weight, until the model dies."""
    rng, date = np.random.default_rng(day + 1000), pd.Timestamp("2027-02-28") + pd.Timedelta(days=day)
    rows = rng.poisson(120 if date.weekday() > 4 else 300)
    weight = rng.normal(20 + rng.normal(), 4, rows).round(2)
    cause = rng.permutation(weight) if dying else weight
    return pd.DataFrame(
        {
            "parcel": [f"p{day}-{n}" for n in range(rows)],
            "at": date + pd.to_timedelta(rng.integers(6 * 3600, 20 * 3600, rows), "s"),
            "weight": weight,
            "distance": rng.gamma(4, 30, rows).round(1),
            "depot": rng.choice(["north", "south", "east"], rows),
            "y": np.where(cause + rng.normal(0, 3, rows) > 22, "late", "in time"),
        }
    )


def test_a_month(tmp_path):
    shop = Shop(tmp_path, pd.concat(map(parcels, range(-59, 1))), id="parcel", time="at")
    assert shop.dq("run", "shop").status == 0
    tenth = time.time() - DAY  # The daemon starts on the 11th, and the files' times go on from there.

    def write(frame, name, day):
        os.utime(shop.set_table(frame, name), (tenth + (day - 10) * DAY + len(written),) * 2)
        written.append(name)

    def deliver(days, spoil=lambda rows: rows):
        for day in days:
            write(spoil(parcels(day, dying=day > 28).drop(columns="y")), f"batches/{day:02}.csv", day)

    def label(days):
        rows = pd.concat(parcels(day, dying=day > 28) for day in days)
        write(rows[["parcel", "y"]], f"labels/{days[-1]}.csv", days[-1] + 1)
        until(lambda: all(result(day).score for day in days), "scores")

    def result(day):
        return BatchRecord(shop.store, f"{day:02}.csv").result()

    def served(*days):
        for day in days:
            until(lambda day=day: BatchRecord(shop.store, f"{day:02}.csv").served, f"day {day}")

    def alerted(count):
        until(lambda: len(alerts.log(shop.store)) >= count, f"alert {count}")

    written = []
    deliver(range(1, 10))
    with Slack() as slack, Mailbox() as mailbox:
        slack.start(), mailbox.start()
        mailbox.also = mailbox.REFUSED
        with ui(shop, free_port(), slack, mailbox):
            served(*range(1, 10))  # The 10th never comes.
            deliver(range(11, 15))
            served(*range(11, 15))
            deliver([15, 16], lambda rows: rows.assign(weight=rows.weight * 1000))
            alerted(4)
            deliver(range(17, 20))
            served(17, 18, 19)
            assert not any(BatchRecord(shop.store, f"{day}.csv").published.exists() for day in (15, 16))
            deliver([15, 16])
            served(15, 16)
            label(range(17, 20))
            deliver(range(20, 32))
            served(*range(20, 32))
            label(range(27, 31))
            alerted(8)
            until(lambda: min(len(slack.received), len(mailbox.received)) >= 8, "the deliveries")

    expected = [
        "shop: new: batch_overdue warns",
        "shop: recovered: batch_overdue",
        *(f"shop: new: harmful_inputs failed on weight, and 1 more, batch {day}.csv" for day in (15, 16)),
        *(f"shop: recovered: harmful_inputs on weight, and 1 more, batch {day}.csv" for day in (15, 16)),
        *(f"shop: new: score_drop warns, batch {day}.csv" for day in (29, 30)),
    ]
    assert [alert.title for alert, _ in alerts.log(shop.store)] == expected
    assert [mail["Subject"] for mail in mailbox.received] == expected
    assert sorted(message["text"].splitlines()[0] for message in slack.received) == sorted(expected)
    assert slack.requests > len(expected) and mailbox.refusals >= len(expected)
    assert result(30).score < 0.65 < 0.8 < result(30).estimated_score
