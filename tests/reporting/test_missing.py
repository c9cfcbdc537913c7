import re

import numpy as np

from data_quality_project.reporting import missing
from data_quality_project.reporting.columns import Columns
from tests.tables import customers, split_of


def test_missing_values_are_placed_by_source_order_and_counted_together():
    frame = customers(800)
    frame.loc[600:, ["age", "income"]] = np.nan
    columns = Columns(split_of(frame))
    names = missing.incomplete(columns)
    assert re.findall(r"M(\d+) ", missing.ribbons(columns, names)[0].strip.marks) == [
        *map(str, range(60, 80))
    ]
    assert missing.patterns(columns, names).rows == [
        ["(none)", "600", "75%"],
        ["age, income", "200", "25%"],
    ]
