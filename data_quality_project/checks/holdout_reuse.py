from collections import Counter

from ..evaluation.scored import Scored, on_these_rows
from .check import Fault, NotApplicable, Outcome, check
from .wording import figure


@check(
    "score",
    measure="different models scored on these test rows",
    remedy="Compare settings by their cross-validated score, with `dq run --cv-only`. "
    "Confirm the final choice on rows that no model has been scored on.",
)
def holdout_reuse(scored: Scored, *, most_models: float = 3) -> Outcome:
    """Guards against tuning on the test set. Each time a setting is kept because the test score rose, the
    test rows help to choose the model, and the score drifts above what new rows will give.

    The check counts the different models scored on these test rows, or on mostly the same rows, over all
    runs. Another seed or another column makes another model. It warns above `most_models`. A rerun does not
    count, nor do the same settings on a grown table. An estimator given from Python counts again whenever
    its score changes.
    """
    if not scored.chain:
        raise NotApplicable("How often these test rows were scored elsewhere is not known.")
    uses = [*on_these_rows(scored), scored.use]
    first_of_model = {use.model: use for use in reversed(uses)}
    count = len({use.settings for use in first_of_model.values()})
    # The user's own estimators can differ in their code alone, under the same settings.
    count += sum(n - 1 for n in Counter(use.inputs for use in first_of_model.values() if use.inputs).values())
    if count <= most_models:
        models = "1 model has" if count == 1 else f"{count} different models have"
        return Outcome([], f"{models} been scored on these test rows.", count, most_models)
    scores = [use.score for use in uses if use.metric == scored.use.metric]
    message = (
        f"{count} different models have been scored on these test rows, with {scored.use.metric} from "
        f"{figure(min(scores))} to {figure(max(scores))}. The best of many tries is optimistic."
    )
    return Outcome([Fault(message, observed=count, limit=most_models)], "")
