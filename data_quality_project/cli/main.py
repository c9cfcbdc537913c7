"""The arguments of `dq`. Commands are imported only when run, so that `--help` answers at once."""

import argparse
import gc
import io
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import import_module

from ..config import progress
from ..config.environment import env_file, workspace_root
from ..config.errors import describe, explain
from ..reporting.text import plain

DONE, FOUND_FAULTS, UNUSABLE = 0, 1, 2


def start() -> None:
    """`dq` as a process. Imports make millions of lasting objects, which the collector need not rescan."""
    gc.set_threshold(200_000)
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # Threads that spin are ruinous on a busy machine.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name that the terminal cannot show is no crash.
    status = main()
    gc.freeze()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    with ExitStack() as held:
        try:
            held.enter_context(env_file(workspace_root()))
            return _dispatch(arguments)
        except KeyboardInterrupt:
            return 130
        except Exception as error:
            return complain(error)


def _dispatch(arguments: argparse.Namespace) -> int:
    if debugging():
        logging.basicConfig()
        logging.getLogger("data_quality_project").setLevel(logging.DEBUG)
    else:
        warnings.simplefilter("ignore")
    with progress.reported_to(lambda line: print(plain(f"  {line}"), file=sys.stderr, flush=True)):
        return getattr(import_module(f".{arguments.module}", __package__), arguments.command)(arguments)


def complain(error: Exception, about: str = "dq") -> int:
    """Say what went wrong in one message, and return the exit status for it."""
    if debugging():
        raise error
    hint = "" if explain(error) else " (set DQ_DEBUG=1 for the traceback)"
    print(plain(f"{about}: {describe(error)}{hint}"), file=sys.stderr)
    return FOUND_FAULTS if hint else UNUSABLE


def debugging() -> bool:
    return bool(os.environ.get("DQ_DEBUG"))


def parser() -> argparse.ArgumentParser:
    dq = argparse.ArgumentParser(
        prog="dq",
        description="Point it at a table; get a model and a score you can believe.",
        epilog="Exit status: 0 done, 1 a check failed or ended in an error, 2 unusable input or settings.",
    )
    commands = dq.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, purpose: str, *, of_study: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(module=module)
        if of_study:
            added.add_argument("study", metavar="STUDY", help="the name of a folder under data/")
        return added

    run = _table_arguments(
        command("run", "running", "check, train and score a study, a table, or every study")
    )
    run.add_argument(
        "--cv-only", action="store_true", help="stop at cross-validation: the test rows are not scored"
    )
    check = _table_arguments(
        command("check", "running", "run the data and split checks; trains and stores nothing")
    )
    check.add_argument(
        "--predictions",
        nargs="+",
        metavar="COL",
        help="also judge these columns of the test table as a model's predictions",
    )
    check.add_argument("--report", metavar="FILE.html", help="also write the HTML report")

    compare = command(
        "compare", "comparing", "score other settings on the study's training folds", of_study=True
    )
    compare.add_argument(
        "settings", nargs="+", metavar="KEY=VALUE", help="such as model=linear or impute.method=mean"
    )
    compare.add_argument("--json", action="store_true", help="print only JSON")

    fix = command("fix", "fixing", "propose edits to the study file that mend findings", of_study=True)
    fix.add_argument("--yes", action="store_true", help="apply the safe edits, and ask nothing")

    clean = command("clean", "fixing", "write the table as its `clean:` rules leave it", of_study=True)
    clean.add_argument("--out", required=True, metavar="FILE", help="a .csv, .tsv, .parquet or .xlsx file")
    clean.add_argument("--log", metavar="FILE", help="also write a row for each change")

    predict = command("predict", "using", "predict a file's rows with the released model", of_study=True)
    predict.add_argument("file", metavar="FILE")
    predict.add_argument("--out", required=True, metavar="FILE", help="a .csv, .tsv, .parquet or .xlsx file")
    predict.add_argument("--reasons", type=int, default=0, metavar="N", help="add each row's N main reasons")

    report = command("report", "using", "write the last run's HTML report", of_study=True)
    report.add_argument("--out", required=True, metavar="FILE.html")
    report.add_argument("--no-values", action="store_true", help="leave out every cell value, for sharing")

    suite = command("expectations", "using", "export the Great Expectations suite as JSON", of_study=True)
    suite.add_argument("--out", required=True, metavar="FILE.json")

    command("ui", "operating", "start Dagster's UI and daemon").add_argument("--port", type=int, default=3000)
    command("init", "operating", "add the example studies and Dagster's files to this folder")

    batch = command("batch", "batches", "check and predict new batches, and score late labels", of_study=True)
    batch.add_argument(
        "names", nargs="*", metavar="NAME", help="file names; by default, the new and corrected ones"
    )
    batch.add_argument("--json", action="store_true", help="print only JSON")

    releases = command(
        "releases", "operating", "list a study's released and held models, or put one in use", of_study=True
    )
    releases.add_argument("--restore", type=int, metavar="N", help="make release N the current one")

    prune = command("prune", "operating", "delete old artifacts, but never a release's model")
    prune.add_argument("--days", type=float, default=30, help="keep what was used this recently (default 30)")

    alerts = command("alerts", "operating", "show the alert log")
    alerts.add_argument("--test", action="store_true", help="send a trial message to each of DQ_ALERT_URLS")

    lessons = command("lessons", "lessons", "reproduce textbook results on cleaning and leakage")
    lessons.add_argument("--quick", action="store_true", help="fewer seeds and wider tolerances")
    return dq


def _table_arguments(command: argparse.ArgumentParser) -> argparse.ArgumentParser:
    add = command.add_argument
    add("subject", nargs="?", metavar="STUDY | FILE", help="a study under data/, or a table")
    add("--target", metavar="COL", help="the column to predict; without one, the table is only checked")
    add("--test", metavar="FILE", help="test rows of your own, in place of a split")
    add("--time", metavar="COL", help="split so that the test rows come later")
    add("--group", metavar="COL", help="keep each group, such as a patient, on one side")
    add(
        "--split", choices=["auto", "random", "order", "runs"], help="`random` looks for no subjects or times"
    )
    add("--id", metavar="COL", help="the identifier, which is never a feature")
    add("--task", choices=["binary", "multiclass", "regression"], help="inferred when absent")
    add("--scheduler", metavar="ADDRESS", help="work on this Dask cluster, such as tcp://127.0.0.1:8786")
    add("--name", metavar="N", help="the study's name; the file's stem by default")
    add("--json", action="store_true", help="print only JSON")
    add("--junit", metavar="FILE.xml", help="also write the findings as JUnit XML")
    add("--strict", action="store_true", help="on a warning too, exit 1 and release nothing")
    return command
