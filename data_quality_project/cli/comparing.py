"""`dq compare`."""

from argparse import Namespace
from functools import reduce
from typing import Any

from ..config.errors import InputError
from ..config.study import FIT_SETTINGS, Study, parsed
from ..config.workspace import Workspace
from ..distributed.engine import engine_for
from ..evaluation import comparison
from ..evaluation.comparison import Alternative, Comparison
from ..io.raw import read_raw
from ..reporting.text import plain, score
from ..storage.splits import preview
from ..storage.store import Store
from .main import DONE

COMPARABLE = (FIT_SETTINGS - {"metric", "fit_rows", "pipeline"}) | {"ignore", "unavailable"}
"""Those that leave the rows, the folds and the scale of the score as they are."""


def compare(arguments: Namespace) -> int:
    workspace = Workspace.at()
    study = workspace.study(arguments.study)
    if not study.target:
        raise InputError(f"{study.name} has no `target`, so there is no score to compare.")
    file = workspace.study_files()[study.name]
    changed = {text: Study.load(file, **_setting(text, study)) for text in arguments.settings}
    engine = engine_for(study, workspace)
    train = preview(Store(workspace, study.name), read_raw(study, engine=engine), engine).train
    bound = {text: other.bound_to(list(train.schema.columns)) for text, other in changed.items()}
    found = comparison.compare(
        train,
        {
            text: train.study.with_(**{key: getattr(other, key) for key in COMPARABLE})
            for text, other in bound.items()
        },
    )
    if arguments.json:
        print(found.model_dump_json(indent=2))
        return DONE
    own = f"{found.metric} {score(found.score, found.metric)}"
    print(
        f"{study.name}: {own} in {found.folds} folds of {found.rows:,} training rows. No test row was scored."
    )
    print(*(plain(_line(one, found)) for one in found.alternatives), sep="\n")
    return DONE


def _setting(text: str, study: Study) -> dict[str, Any]:
    """A dotted key changes one entry of a section, and keeps the rest."""
    path, is_pair, value = text.partition("=")
    key, *within = path.strip().split(".")
    if not is_pair or key not in COMPARABLE:
        raise InputError(
            f"{text!r} is not KEY=VALUE with one of these keys: {', '.join(sorted(COMPARABLE))}."
        )
    settings = study.model_dump(mode="json", include={key}, exclude_defaults=True, by_alias=True)
    *sections, last = key, *within
    try:
        reduce(lambda held, name: held.setdefault(name, {}), sections, settings)[last] = parsed(value)
    except AttributeError, TypeError:
        raise InputError(f"{path!r} is not a setting.") from None
    return settings


def _line(one: Alternative, found: Comparison) -> str:
    ends = " (95% interval {:+.3g} to {:+.3g})".format(*one.interval) if one.interval else ""
    change = "" if one.verdict == "the same" else f", {one.difference:+.3g}{ends}"
    return f"  {one.setting}: {one.verdict}. {score(one.score, found.metric)}{change}"
