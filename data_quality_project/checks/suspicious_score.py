from contextlib import suppress

from ..config.errors import InputError
from ..config.estimators import is_estimator
from ..evaluation.scored import Scored
from .check import Fault, Outcome, check
from .wording import figure

MOST_COLUMNS = 2
"""Two leaks can stand in for each other, so the second most important column is removed too."""
SHUFFLES = 8
"""One model of shuffled labels can score well by accident. This many in a row cannot."""
DETECTABLE_SKILL = 0.1
"""A model with less skill than this is not too good to be true."""


@check(
    "score",
    measure="skill, where the baseline is 0 and perfect is 1",
    remedy="Ask of the most important columns whether their values are known when the prediction is made, "
    "and list those that are not under `unavailable`. If the problem is truly this easy, add a waiver.",
    restates=("target_leakage",),
)
def suspicious_score(
    scored: Scored,
    *,
    near_perfect: float = 0.98,
    largest_lead: float = 0.1,
    strong: float = 0.9,
    largest_share: float = 0.5,
) -> Outcome:
    """Guards against a score that is too good to be true. A leak that no other check can see still shows in
    the score. It only warns, since easy problems exist.

    Skill is the score on a scale where the baseline is 0 and perfect is 1. Each of these is a sign:

    - A score better than the study's `score_ceiling`, or skill of `near_perfect` or more.
    - The whole interval over `largest_lead` above cross-validation, or above every earlier model.
    - Skill of `strong` or more, of which a refit without the top two columns loses over `largest_share`.
      After another sign, half that loss is enough.
    - Half the skill surviving a refit on shuffled labels. This is tried after another sign, and for an
      estimator given from Python.
    """
    result, skill = scored.evaluation, scored.skill(scored.evaluation.score)
    signs = {
        "above the ceiling": _above_ceiling(scored),
        "near perfect": _near_perfect(scored, near_perfect),
        "above cross-validation": _above_folds(scored, largest_lead),
        "a jump from earlier runs": _jump(scored, largest_lead),
    }
    study = scored.split.study
    own_estimator = any(map(is_estimator, (study.pipeline, study.model, study.scale, study.transform)))
    if scored.chain and skill > DETECTABLE_SKILL and result.gain_interval[0] > 0:
        with suppress(InputError):  # A sample can be too small for settings that suit the whole.
            if any(signs.values()):
                signs["resting on few columns"] = _few_columns(scored, largest_share / 2)
            elif skill >= strong and _top_share(scored) >= largest_share:
                signs["resting on few columns"] = _few_columns(scored, largest_share)
            if any(signs.values()) or own_estimator:
                signs["skill on shuffled labels"] = _shuffled_labels(scored)
    return Outcome(
        [fault for fault in signs.values() if fault],
        f"{result.metric} of {figure(result.score)} shows none of the {len(signs)} signs looked for.",
        skill,
        near_perfect,
        {"signs": [{"sign": name, "seen": fault is not None} for name, fault in signs.items()]},
    )


def _sign(scored: Scored, evidence: str, limit: float) -> Fault:
    result = scored.evaluation
    message = f"{result.metric} is {figure(result.score)}, {evidence}."
    return Fault(message, observed=scored.skill(result.score), limit=limit)


def _above_ceiling(scored: Scored) -> Fault | None:
    ceiling = scored.split.study.score_ceiling
    if ceiling is None or scored.metric.sign * (scored.evaluation.score - ceiling) <= 0:
        return None
    return _sign(scored, f"better than the study's score_ceiling of {ceiling:g}", scored.skill(ceiling))


def _near_perfect(scored: Scored, limit: float) -> Fault | None:
    if scored.skill(scored.evaluation.score) < limit:
        return None
    return _sign(scored, "which is near perfect", limit)


def _far_above(scored: Scored, skill: float, evidence: str) -> Fault | None:
    surely = scored.skill_interval[0]
    return _sign(scored, evidence, skill) if surely > max(skill, DETECTABLE_SKILL) else None


def _above_folds(scored: Scored, lead: float) -> Fault | None:
    folded = scored.cross_validation
    if not folded or folded.score is None or len(folded.fold_scores) < 2:
        return None
    if 2 * folded.rows_used < len(scored.split.train.fitted):
        lead *= 2  # The final model learned from far more rows than the folds, so it should be better.
    best_fold = max(map(scored.skill, folded.fold_scores))
    return _far_above(
        scored, best_fold + lead, f"far better than the {figure(folded.score)} of cross-validation"
    )


def _jump(scored: Scored, lead: float) -> Fault | None:
    if not scored.earlier:
        return None
    now = scored.use
    scores = [use.score for use in scored.earlier if use.metric == now.metric and use.model != now.model]
    if not scores:
        return None
    best = max(scores, key=scored.skill)
    return _far_above(
        scored, scored.skill(best) + lead, f"a jump from {figure(best)}, the best of earlier runs"
    )


def _top_share(scored: Scored) -> float:
    """The share of the lead over the baseline that shuffling the top columns costs: a cheap first look."""
    result = scored.evaluation
    return sum(each.drop for each in result.importance[:MOST_COLUMNS]) / abs(result.score - result.baseline)


def _few_columns(scored: Scored, largest_share: float) -> Fault | None:
    from ..evaluation.probes import scores_without_top_columns  # Slow to import, and an audit never refits.

    if len(scored.split.train.features) <= MOST_COLUMNS:
        return None
    for names, without, whole in scores_without_top_columns(scored, MOST_COLUMNS):
        if scored.skill(without) < (limit := (1 - largest_share) * scored.skill(whole)) and limit > 0:
            them = "it" if len(names) == 1 else "them"
            message = (
                f"The score rests on {' and '.join(names)}: refitted without {them}, "
                f"{scored.metric.name} falls from {figure(whole)} to {figure(without)}."
            )
            lost = 1 - scored.skill(without) / scored.skill(whole)
            return Fault(message, names, lost, largest_share, measure="share of the skill that is lost")
    return None


def _shuffled_labels(scored: Scored) -> Fault | None:
    from ..evaluation.probes import scores_on_shuffled_labels

    limit, kept = scored.skill(scored.evaluation.score) / 2, []
    for score in scores_on_shuffled_labels(scored, SHUFFLES):
        if score is None or scored.skill(score) <= limit:
            return None
        kept.append(score)
    worst = min(kept, key=scored.skill)
    message = (
        f"Refitted {SHUFFLES} times on shuffled labels, the model still scores {figure(worst)} or better, "
        "so some step knows the targets from elsewhere than the training rows."
    )
    return Fault(message, observed=scored.skill(worst), limit=limit)
