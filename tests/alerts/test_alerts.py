import logging
import re
import time

import pytest

from data_quality_project.alerts import delivery, outbox
from data_quality_project.alerts.changes import changes
from data_quality_project.alerts.wording import inert
from data_quality_project.checks.finding import Finding
from data_quality_project.storage import alerts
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
        assert delivery.deliver(shop.store) == delivery.deliver(shop.store) == 0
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


def raised(shop, name):
    outbox.watch(shop.store, finding().model_copy(update={"name": name}))


def test_a_refused_recipient_costs_the_others_nothing_and_is_given_up(shop, monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(delivery.time, "time", lambda: now[0])
    with Mailbox() as mailbox:
        mailbox.start()
        mailbox.also = mailbox.REFUSED
        monkeypatch.setenv("DQ_ALERT_URLS", mailbox.url)
        raised(shop, "first")
        assert delivery.deliver(shop.store) == 1
        raised(shop, "second")
        assert [delivery.deliver(shop.store) for _ in range(20)] == [2] * 20
        assert mailbox.refusals < 8
        for _ in range(delivery.MOST_ATTEMPTS):
            now[0] += 7 * 86400
            owed = delivery.deliver(shop.store)
    assert [mail["Subject"] for mail in mailbox.received] == [
        f"shop: new: {name} warns on a" for name in ("first", "second")
    ]
    assert owed == 0 and shop.dq("alerts").out.count("given up") == 2


def test_one_refused_alert_does_not_hold_up_the_next(shop, monkeypatch):
    with Webhook() as webhook:
        webhook.refuses = lambda message: "first" in message["title"]
        webhook.start()
        monkeypatch.setenv("DQ_ALERT_URLS", webhook.url)
        raised(shop, "first"), raised(shop, "second")
        assert delivery.deliver(shop.store) == 1
    assert ["second" in message["title"] for message in webhook.received] == [True]


def test_a_crash_that_is_noticed_after_a_later_run_got_through_is_no_news(shop):
    for run, began, crashed in [("healthy", 2, False), ("killed", 1, True), ("broken", 3, True)]:
        shop.store.record_run(run, None)
        outbox.settle(shop.store, run, began, crashed=crashed, complete=not crashed)
    assert [alert.run for alert, _ in alerts.log(shop.store)] == ["broken"]


def test_a_link_goes_where_the_ui_last_listened(shop):
    shop.workspace.state.mkdir()
    shop.workspace.ui_url_file.write_text("http://127.0.0.1:4321")
    raised(shop, "first")
    assert "http://127.0.0.1:4321/assets/shop/batch" in shop.dq("alerts").out


def test_destinations_can_be_tried(shop, monkeypatch):
    assert shop.dq("alerts", "--test").status == 2
    with Webhook() as webhook:
        webhook.start()
        monkeypatch.setenv("DQ_ALERT_URLS", f"{webhook.url} nonsense-{SECRET}")
        answer = shop.dq("alerts", "--test")
    assert (answer.status, len(webhook.received)) == (1, 1)
    assert "2: FAILED" in answer.out and SECRET not in answer.out + answer.err
