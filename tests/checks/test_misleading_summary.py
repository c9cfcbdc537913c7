import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.misleading_summary import misleading_summary
from data_quality_project.checks.stats.leakage.shapes import shapes
from tests.tables import customers, finding_of

X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE = [
    (X, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
    (X, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]),
    (X, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
    ([8] * 7 + [19] + [8] * 3, [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89]),
]


@pytest.mark.parametrize(
    ("number", "status", "words", "rows"),
    [
        (0, "pass", "", []),
        (1, "note", "a curve", []),
        (2, "warn", "one row", [2]),
        (3, "warn", "one row", [7]),
    ],
)
def test_anscombes_quartet(number, status, words, rows):
    x, y = map(np.array, ANSCOMBE[number])
    assert 0.816 <= next(shapes(x[:, None] * 1.0, y)).correlation <= 0.817
    finding = finding_of(misleading_summary, pd.DataFrame({"x": x, "y": y}), kinds={"x": "number"})
    assert finding.status == status
    assert words in finding.message
    assert [row for side in finding.offending.values() for row in side] == rows


@pytest.mark.parametrize("rows", [15, 100, 3000])
def test_plain_relations_pass(rows):
    assert finding_of(misleading_summary, customers(rows, task="regression")).status == "pass"


def test_a_curve_in_a_column_with_missing_values():
    rows = customers(800, task="regression")
    rows = rows.assign(y=rows.y + (rows.height - 170) ** 2 / 5, height=rows.height.mask(rows.visits > 6))
    assert finding_of(misleading_summary, rows).columns == ["height"]


def test_the_figures_match_refitting():
    rng = np.random.default_rng(0)
    x = rng.uniform(size=45)
    y = np.sin(6 * x) + rng.normal(size=45)
    shape = next(shapes(x[:, None], y))
    assert shape.without_point == pytest.approx(np.corrcoef(np.delete([x, y], shape.point, axis=1))[0, 1])
    assert shape.curve_r2 == pytest.approx(np.polyval(np.polyfit(x, y, 3), x).var() / y.var())
