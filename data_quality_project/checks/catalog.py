"""Every check. Listing one here puts it in the terminal, the JSON, Dagster, the report and the alerts."""

from ..config.errors import InputError, suggestion
from ..config.study import Study
from ..config.workspace import CHECKS_FILE
from .batch_volume import batch_volume
from .beats_baseline import beats_baseline
from .calibration import calibration
from .category_variants import category_variants
from .check import Check, Stage
from .class_imbalance import class_imbalance
from .conflicting_labels import conflicting_labels
from .disguised_missing import disguised_missing
from .distribution_shift import distribution_shift
from .duplicate_rows import duplicate_rows
from .duplicates_across_split import duplicates_across_split
from .expectations.check import expectations
from .fitted_on_train_only import fitted_on_train_only
from .group_overlap import group_overlap
from .harmful_inputs import harmful_inputs
from .holdout_reuse import holdout_reuse
from .imputation_distortion import imputation_distortion
from .inconsistent_values import inconsistent_values
from .label_errors import label_errors
from .label_shift import label_shift
from .misleading_summary import misleading_summary
from .missingness import missingness
from .missingness_shift import missingness_shift
from .outliers import outliers
from .overfitting import overfitting
from .rare_class_recall import rare_class_recall
from .repeated_batch import repeated_batch
from .replaces_release import replaces_release
from .scaling_range import scaling_range
from .schema import schema
from .score_drop import score_drop
from .selection_stability import selection_stability
from .suspicious_score import suspicious_score
from .target_leakage import target_leakage
from .time_order import time_order
from .unseen_categories import unseen_categories
from .useless_columns import useless_columns
from .weak_segments import weak_segments

CHECKS: list[Check] = [
    # Table
    duplicate_rows,
    conflicting_labels,
    target_leakage,
    expectations,
    outliers,
    misleading_summary,
    schema,
    missingness,
    disguised_missing,
    category_variants,
    inconsistent_values,
    useless_columns,
    class_imbalance,
    # Split
    duplicates_across_split,
    group_overlap,
    time_order,
    missingness_shift,
    unseen_categories,
    distribution_shift,
    label_shift,
    # Fitted
    fitted_on_train_only,
    imputation_distortion,
    scaling_range,
    selection_stability,
    label_errors,
    # Score
    suspicious_score,
    beats_baseline,
    rare_class_recall,
    calibration,
    overfitting,
    weak_segments,
    holdout_reuse,
    # Release
    replaces_release,
    # Batches
    batch_volume,
    repeated_batch,
    harmful_inputs,
    score_drop,
]


def checks_at(*stages: Stage) -> list[Check]:
    return [check for check in CHECKS if check.stage in stages]


def checks_of(study: Study) -> list[Check]:
    """Ours, then the user's own. Refuses a waiver or threshold for no check, which would do nothing."""
    known = {check.name: check.thresholds for check in CHECKS}
    for check in study.checks:
        if not isinstance(check, Check):
            raise InputError(
                f"checks: {check!r} is not a check. Decorate a Python function with `@check(...)`, "
                f"and give it to `Study.of` or put it in {CHECKS_FILE}."
            )
        if check.name in known or check.name == "run":  # Alerts give that name to the run itself.
            raise InputError(f"checks: the name {check.name!r} is taken. Rename that function.")
        known[check.name] = check.thresholds
    for setting, names in (("waivers", [w.check for w in study.waivers]), ("thresholds", study.thresholds)):
        for name in names:
            if name not in known:
                raise InputError(f"{setting}: there is no check {name!r}.{suggestion(name, known)}")
    for name, thresholds in study.thresholds.items():
        for key in thresholds.keys() - known[name].keys():
            raise InputError(f"thresholds: {name} has no threshold {key!r}.{suggestion(key, known[name])}")
    if any(waiver.check == "fitted_on_train_only" for waiver in study.waivers):
        raise InputError("waivers: fitted_on_train_only cannot be waived, as no score survives it.")
    return [check for check in (*CHECKS, *study.checks) if study.target or _needs_no_target(check)]


def table_checks(study: Study) -> list[Check]:
    """Those of the table and of its split, which a table without a target does not have."""
    stages = ("table", "split") if study.target else ("table",)
    return [check for check in checks_of(study) if check.stage in stages]


def batch_checks(study: Study) -> list[Check]:
    return [c for c in checks_of(study) if c.on_batches or c.stage in ("batch", "prediction")]


def _needs_no_target(check: Check) -> bool:
    return check.stage in ("table", "split", "batch") and not check.needs_target
