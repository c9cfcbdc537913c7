import logging
import re

import pytest

from data_quality_project.alerts import outbox
from data_quality_project.alerts.changes import changes
from data_quality_project.alerts.wording import inert
from data_quality_project.checks.finding import Finding
from tests.receivers import SECRET, Mailbox, Webhook
from tests.tables import customers
from tests.workspaces import with_leak


def finding(status="warn", columns=("a",), observed=0.12):
    return Finding(
        name="gaps", stage="split", status=status, message="", columns=columns, observed=observed, limit=0.1
    )


@pytest.mark.parametrize(
    ("later", "said"),
    [
        (finding(), []),
        (finding(observed=0.15), []),
        (finding("skipped"), []),
        (finding(observed=0.4), ["worse"]),
        (finding("fail"), ["worse"]),
        (finding(columns=("a", "b")), ["worse"]),
        (finding("pass"), ["recovered"]),
        (finding("waived"), ["recovered"]),
    ],
)
def test_only_a_change_is_news(later, said):
    first, alarms = changes({}, [finding()])
    assert [change.kind for change in first] == ["new"]
    assert [change.kind for change in changes(alarms, [later])[0]] == said


@pytest.mark.parametrize(
    "name",
    [
        "<!channel>",
        "@everyone",
        "<b>x</b>",
        "[a](http://x.example)",
        "*b* _i_ `c` ~s~",
        "a\r\nBcc: x",
        "www.example.com",
        ":tada:",
    ],
)
def test_a_name_cannot_become_markup_a_mention_or_a_header(name):
    assert not re.search(r"[<>@*`~\[\]:\r\n]|\b_|_\b|\.[a-z]", inert(name))


def test_an_ordinary_name_is_left_alone():
    assert inert("dep_delay (min) 1.5") == "dep_delay (min) 1.5"


@pytest.mark.slow
def test_an_alert_waits_for_a_receiver_and_holds_no_value_or_secret(shop, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    frame = customers(400)
    shop.set_table(frame.assign(**{"<!here>": frame.y.map({"left": "TOPSECRET", "stayed": "no"})}))
    with Webhook() as webhook, Mailbox() as mailbox:
        monkeypatch.setenv("DQ_ALERT_URLS", f"{webhook.url}-mistyped {mailbox.url}")
        mailbox.start()
        answer = shop.dq("run")
        assert "not yet delivered" in shop.dq("alerts").out
        webhook.start()
        monkeypatch.setenv("DQ_ALERT_URLS", f"{webhook.url} {mailbox.url}")
        assert outbox.deliver(shop.store) == outbox.deliver(shop.store) == 0
    [message], [_] = webhook.received, mailbox.received
    assert message["type"] == "failure"
    for part in ("target_leakage failed on", "How much", "What to do", "http://127.0.0.1:3000/runs/"):
        assert part in message["message"]
    assert "TOPSECRET" not in message["message"] and "<!here>" not in message["message"]
    stored = b"".join(path.read_bytes() for path in shop.workspace.state.rglob("*") if path.is_file())
    assert SECRET not in caplog.text + answer.err + answer.out and SECRET.encode() not in stored


@pytest.mark.slow
def test_with_no_destination_the_log_holds_failures_crashes_and_recoveries(shop):
    shop.set_table(with_leak(customers(400)))
    assert shop.dq("run").status == shop.dq("run").status == 1
    (shop.folder / "table.csv").unlink()
    assert shop.dq("run").status == 2
    shop.set_table(customers(400))
    assert shop.dq("run").status == 0
    log = shop.dq("alerts").out
    for line in (
        "New: target_leakage failed on refund",
        "New: run ended in an error",
        "Recovered: run",
        "3 alerts in all",
    ):
        assert line in log


def test_destinations_can_be_tried(shop, monkeypatch):
    assert shop.dq("alerts", "--test").status == 2
    with Webhook() as webhook:
        webhook.start()
        monkeypatch.setenv("DQ_ALERT_URLS", f"{webhook.url} nonsense-{SECRET}")
        answer = shop.dq("alerts", "--test")
    assert (answer.status, len(webhook.received)) == (1, 1)
    assert "2: FAILED" in answer.out and SECRET not in answer.out + answer.err
