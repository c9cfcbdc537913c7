"""Commands that look after a workspace."""

from argparse import Namespace
from collections.abc import Callable

from ..alerts import delivery
from ..config.errors import InputError
from ..config.workspace import Workspace
from ..reporting.text import plain
from ..storage import alerts as stored_alerts
from ..storage import releases as released
from ..storage.store import Store
from .main import DONE, FOUND_FAULTS, complain

SHOWN_ALERTS = 20


def init(arguments: Namespace) -> int:
    workspace = Workspace.at()
    for path in workspace.initialise():
        print(f"Added {path.relative_to(workspace.root)}")
    print("Next: `dq run` for the examples, `dq run FILE --target COL` for your own table, then `dq ui`.")
    return DONE


def ui(arguments: Namespace) -> int:
    from ..orchestration.serve import serve

    print("Starting Dagster's UI and daemon.", flush=True)
    return serve(
        Workspace.at(), arguments.port, lambda url: print(f"Open {url} (Ctrl-C stops it)", flush=True)
    )


def releases(arguments: Namespace) -> int:
    store = Store.named(Workspace.at(), arguments.study)
    if arguments.restore is not None:
        released.restore(store, arguments.restore)
    listed = released.releases(store)
    current = released.current(store) if listed else released.require_current(store)
    for release in listed:
        mark = "  current" if release == current else f"  held back: {release.held}" if release.held else ""
        score = "no model" if release.score is None else f"{release.metric} {release.score:.4f}"
        print(plain(f"{release.number:4}  {release.at}  {score}{mark}"))
    return DONE


def prune(arguments: Namespace) -> int:
    from ..serving import pruning

    if not arguments.days >= 0:
        raise InputError("--days cannot be negative.")

    def of(store: Store) -> None:
        count, size = pruning.prune(store, arguments.days)
        print(f"{store.name}: deleted {count} artifacts, {size / 1e6:.1f} MB")

    return _each_store(of)


def alerts(arguments: Namespace) -> int:
    if arguments.test:
        return _try_destinations()
    log: list[tuple[stored_alerts.Alert, int | None]] = []
    status = _each_store(lambda store: log.extend(stored_alerts.log(store)))
    log.sort(key=lambda entry: entry[0].at)
    for alert, attempts in log[-SHOWN_ALERTS:]:
        mark = ""
        if attempts is not None:
            mark = " (not yet delivered)" if attempts < delivery.MOST_ATTEMPTS else " (refused, and given up)"
        print(f"{alert.at}  {alert.title}{mark}\n\n{alert.body}\n")
    print(f"{len(log)} alerts in all." if log else "No alerts.")
    return status


def _try_destinations() -> int:
    """Destinations are named by their place, since even a URL's start can be a secret."""
    if not (urls := delivery.destinations()):
        raise InputError("No destination is set. Put Apprise URLs in DQ_ALERT_URLS, separated by spaces.")
    with delivery.unlogged():
        taken = [
            delivery.Recipient(url).send("Data quality: a test", "Alerts reach this destination.")
            for url in urls
        ]
    for place, ok in enumerate(taken, 1):
        print(f"Destination {place}: {'delivered' if ok else 'FAILED; malformed, unreachable or refused'}")
    return DONE if all(taken) else FOUND_FAULTS


def _each_store(work: Callable[[Store], None]) -> int:
    """One study's damaged state does not stop the next. The exit status is the worst of them."""
    workspace, status = Workspace.at(), DONE
    for folder in sorted(workspace.state.glob("studies/*")):
        try:
            work(Store(workspace, folder.name))
        except Exception as error:
            status = max(status, complain(error, folder.name))
    return status
