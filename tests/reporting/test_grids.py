import pandas as pd

from data_quality_project.reporting import grids
from tests.tables import customers, split_of


def test_copies_stand_side_by_side_with_the_edited_cell_marked():
    train = customers()
    test = pd.concat([train[:20].assign(visits=99), customers(200, seed=1)], ignore_index=True)
    grid = grids.copied_pairs(split_of(train, test), across=True)
    assert [row[0] for row in grid.rows] == ["train", "test"] * 3
    assert grid.rows[0][1] == grid.rows[1][1]
    assert {grid.header[column] for _, column in grid.marked} == {"visits"}
