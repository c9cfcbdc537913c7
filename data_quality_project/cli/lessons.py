"""`dq lessons`."""

from argparse import Namespace

from ..lessons.catalog import run_lessons
from .main import DONE, FOUND_FAULTS


def lessons(arguments: Namespace) -> int:
    topic, wrong = None, 0
    for row in run_lessons(arguments.quick):
        if row.topic != topic:
            print(f"\n{(topic := row.topic)}")
        verdict = "ok" if row.ok else "MISMATCH"
        print(f"  {verdict:8} {row.what}: measured {row.measured}, expected {row.expected}", flush=True)
        wrong += not row.ok
    print(f"\n{wrong} figures do not match." if wrong else "\nEvery figure matches.")
    return FOUND_FAULTS if wrong else DONE
