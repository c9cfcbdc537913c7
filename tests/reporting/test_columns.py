from data_quality_project.reporting.columns import Columns
from tests.reporting.results import faulty_result, labels, points
from tests.tables import customers, split_of


def test_a_shifted_test_side_is_drawn_to_the_right():
    test = customers(300, seed=1).assign(age=lambda frame: frame.age + 40)
    chart = Columns(split_of(customers(), test)).compared("age")
    train_peak, test_peak = (min(points(chart, f"area {s}"), key=lambda p: p[1]) for s in ("train", "test"))
    assert test_peak[0] > train_peak[0] + 50


def test_a_category_seen_only_in_test_rows_is_drawn():
    chart = Columns(split_of(customers(), customers(300, seed=1).assign(region="abroad"))).compared("region")
    assert "abroad" in labels(chart)


def test_the_counts_beyond_the_fences_are_those_of_the_check():
    result = faulty_result()
    counts = next(row for row in result["outliers"].details["tukey"] if row["column"] == "height")
    note = Columns(result.split).fenced("height").note
    assert f"{counts['train']} train" in note
    assert f"{counts['test']} test" in note
