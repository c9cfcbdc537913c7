"""Which assets a study has, and what each is made from."""

import inspect

from ..checks.catalog import checks_at
from ..config.study import Study
from ..evaluation.extras import EXTRAS
from .data_nodes import RawNode, SideNode, SplitNode
from .fitted_nodes import CrossValidationNode, ExtraNode, PartNode
from .node import Node
from .result_nodes import EvaluationNode, ReleaseNode, ReportNode

SPENDS_TEST_ROWS = ("evaluation", "release", "report")
"""The assets that a run leaves out when it stops at cross-validation."""


def graph(study: Study) -> dict[str, Node]:
    """The study's assets by name, upstream first."""
    nodes: list[Node] = [
        RawNode("raw", (), "The table as read, with each column's kind and every cell that did not fit it."),
        SplitNode("split", ("raw",), _how_split(study), tuple(checks_at("table", "split"))),
        SideNode("train", ("split",), "The only rows that anything is fitted on."),
        SideNode("test", ("split",), "Rows held out for the final score. Nothing is fitted on them."),
        CrossValidationNode(
            "cross_validation",
            ("train",),
            "The whole chain refitted in each fold of the training rows. It chooses the model and threshold.",
        ),
        *(ExtraNode(name, ("train",), inspect.getdoc(EXTRAS[name]) or name) for name in study.extras),
    ]
    *preparation, model = study.steps()
    previous = "train"
    for step in preparation:
        nodes.append(PartNode(step.name, (previous,), step.description))
        previous = step.name
    nodes += [
        PartNode("model", (previous, "cross_validation"), model.description, tuple(checks_at("fitted"))),
        EvaluationNode(
            "evaluation",
            ("model", "cross_validation", "test"),
            "The score on the test rows, with its interval and baseline.",
            tuple(checks_at("score")),
        ),
        ReleaseNode(
            "release", ("evaluation",), "The model that answers predictions: the last to pass its checks."
        ),
        ReportNode(
            "report", ("evaluation", *study.extras), "One HTML page that says whether to believe the score."
        ),
    ]
    return {node.name: node for node in nodes}


def _how_split(study: Study) -> str:
    if study.test:
        return "The training and test tables, as given."
    if study.time:
        return "Earlier rows train and later rows test. The boundary moves forward as the table grows."
    unit = "Each group, with its copies," if study.group else "Each record, with its copies,"
    return f"A stratified random split. {unit} stays on one side, also as the table grows."
