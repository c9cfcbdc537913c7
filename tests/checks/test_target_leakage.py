import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.target_leakage import target_leakage
from tests.tables import customers, finding_of

ROWS = 1200
RNG = np.random.default_rng(1)
NOISE, BASE, OTHER = RNG.normal(size=ROWS), RNG.normal(100, 15, ROWS), RNG.lognormal(3, 0.5, ROWS)
HALF = RNG.random(ROWS) < 0.5
NOTES = pd.Series([" ".join(f"w{n}" for n in RNG.integers(200, size=6)) for _ in range(ROWS)])
DAYS = pd.Timestamp("2023") + pd.to_timedelta(RNG.integers(700, size=ROWS), "D")

# Each takes the target as a number and as a yes or no. The statuses are for classes, then for a number.
LEAKS = {
    "noisy copy": (lambda y, yes: {"a": y + 0.05 * y.std() * NOISE}, "fail", "fail"),
    "noisier copy": (lambda y, yes: {"a": y + 0.25 * y.std() * NOISE}, "fail", "warn"),
    "transformed": (lambda y, yes: {"a": np.exp(-y / y.std())}, "fail", "fail"),
    "two bins": (lambda y, yes: {"a": np.where(yes, "upper", "lower")}, "fail", "warn"),
    "gaps": (lambda y, yes: {"a": np.where(yes, BASE, np.nan)}, "fail", "warn"),
    "one level": (
        lambda y, yes: {"a": np.where(yes & HALF, "s", np.where(NOISE > 0, "p", "q"))},
        "warn",
        "warn",
    ),
    "one range": (lambda y, yes: {"a": np.where(yes & HALF, OTHER, 0)}, "warn", "warn"),
    "difference": (lambda y, yes: {"a": BASE, "b": BASE + y / y.std()}, "fail", "fail"),
    "ratio": (lambda y, yes: {"a": OTHER, "b": OTHER * (y + 9)}, "fail", "fail"),
    "sum of three": (lambda y, yes: {"a": BASE, "b": OTHER, "c": y / y.std() - BASE - OTHER}, "fail", "fail"),
    "difference over a third": (
        lambda y, yes: {"a": OTHER, "b": 9 * BASE, "c": 9 * BASE + OTHER * (y / y.std() + 3)},
        "fail",
        "fail",
    ),
    "inner range": (
        lambda y, yes: {"a": np.where(yes & HALF, BASE / 400, np.sign(NOISE) * OTHER)},
        "warn",
        "warn",
    ),
    "with gaps": (lambda y, yes: {"a": BASE, "b": (BASE + y / y.std()).where(HALF)}, "fail", "fail"),
    "dates": (lambda y, yes: {"a": DAYS, "b": DAYS + pd.to_timedelta(y.to_numpy(), "D")}, "fail", "fail"),
    "word": (lambda y, yes: {"a": NOTES + np.where(yes, " Refunded.", "")}, "fail", "warn"),
    "identifier": (lambda y, yes: {"a": y.rank(method="first").map("T{:.0f}".format)}, "note", "note"),
}


@pytest.mark.parametrize("task", ["binary", "regression"])
@pytest.mark.parametrize("form", LEAKS)
def test_each_form_names_the_guilty_columns_and_no_other(form, task):
    rows, (plant, for_classes, for_number) = customers(ROWS, task=task), LEAKS[form]
    y = (rows.y == "left") * 1.0 if task == "binary" else rows.y
    columns = plant(y, y > (0 if task == "binary" else y.quantile(0.75)))
    finding = finding_of(target_leakage, rows.assign(**columns))
    assert finding.status == (for_classes if task == "binary" else for_number)
    assert sorted(finding.columns) == list(columns)
    assert not finding_of(target_leakage, rows.assign(**columns), **finding.fix).alarms


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
@pytest.mark.parametrize("rows", [40, 300, 5000])
def test_clean_tables_pass(rows, task):
    assert finding_of(target_leakage, customers(rows, task=task)).status == "pass"


@pytest.mark.parametrize("cut", [None, 0, 2.2])
def test_an_honestly_good_predictor_passes(cut):
    rng = np.random.default_rng(2)
    x = rng.normal(size=5000)
    y = x + rng.normal(0, 0.45, 5000)
    table = customers(5000).assign(x=x, grade=x.round(), y=y if cut is None else y > cut)
    assert finding_of(target_leakage, table).status == "pass"


PARTIAL = {
    "exact in some rows": lambda y: np.log(y.where(HALF, y.to_numpy()[::-1])),
    "bins with mistakes": lambda y: pd.qcut(y, 4, labels=False).where(NOISE < 1.5, 1) * 7 % 5,
    "level on few rows": lambda y: np.where((y > y.quantile(0.75)) & (NOISE > 0.6), "s", "p"),
    "flag with mistakes": lambda y: ((y > y.quantile(0.75)) & HALF) | (np.arange(ROWS) < 3),
}


@pytest.mark.parametrize("form", PARTIAL)
def test_a_numeric_target_given_away_in_part(form):
    rows = customers(ROWS, task="regression")
    finding = finding_of(target_leakage, rows.assign(a=PARTIAL[form](rows.y)))
    assert (finding.status, finding.columns) == ("warn", ["a"])


def test_a_kind_that_shows_in_another_measurement_is_no_leak():
    rows = customers(ROWS, task="regression")
    senior = (rows.y > rows.y.quantile(0.75)) & HALF
    assert finding_of(target_leakage, rows.assign(senior=senior)).columns == ["senior"]
    assert finding_of(target_leakage, rows.assign(senior=senior, years=NOISE + 2 * senior)).status == "pass"


def test_two_leaks_on_the_same_rows_do_not_clear_each_other():
    rows = customers(ROWS)
    told = (rows.y == "left") & HALF
    finding = finding_of(target_leakage, rows.assign(a=told * OTHER, b=told * BASE))
    assert sorted(finding.columns) == ["a", "b"]


def test_test_rows_are_not_read():
    train, test = customers(500).assign(a=NOISE[:500]), customers(3000, seed=1)
    assert finding_of(target_leakage, train, test.assign(a=(test.y == "left") * 1.0)).status == "pass"


def test_one_class_of_several_given_away():
    rows = customers(ROWS, task="multiclass")
    finding = finding_of(target_leakage, rows.assign(a=BASE, b=BASE + (rows.y == "low")))
    assert (finding.status, sorted(finding.columns)) == ("warn", ["a", "b"])


def test_the_rows_that_are_given_away_are_handed_back():
    rows = customers(ROWS)
    told = (rows.y == "left") & HALF
    table = rows.assign(a=np.where(told, "closed", "open"))
    assert finding_of(target_leakage, table, table[:50]).offending["train"] == np.flatnonzero(told).tolist()


@pytest.mark.slow
def test_a_rare_class_in_a_sampled_table():
    rows = customers(60_000).assign(y=np.arange(60_000) % 2000 == 0)
    finding = finding_of(target_leakage, rows.assign(a=rows.y * rows.income))
    assert (finding.status, finding.columns) == ("fail", ["a"])
    assert "sample" in finding.message


@pytest.mark.slow
def test_a_formula_among_many_columns_of_noise():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 600))).add_prefix("c").assign(y=np.arange(200) % 2)
    assert finding_of(target_leakage, table).status == "pass"
    finding = finding_of(target_leakage, table.assign(c7=table.c500 + 0.1 * table.y))
    assert sorted(finding.columns) == ["c500", "c7"]


def test_repeated_subjects_are_not_taken_for_a_leak():
    rows = pd.concat([customers(150)] * 6, ignore_index=True)
    assert finding_of(target_leakage, rows.assign(a=NOISE[:900], b=BASE[:900])).status == "pass"


def test_spending_that_only_the_accepted_can_have():
    rows = customers(ROWS).assign(y=BASE < 110)
    spent = OTHER * (rows.y & (NOISE > -2))
    finding = finding_of(target_leakage, rows.assign(spent=spent, share=(spent + 0.1) / rows.income))
    assert sorted(finding.columns) == ["share", "spent"]


def test_a_date_far_in_the_future():
    until = np.where(HALF, "9999-12-31", "2024-01-01")
    assert finding_of(target_leakage, customers(ROWS).assign(until=until)).status == "pass"


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_target_means_are_a_leak_only_if_they_saw_the_test_rows(task):
    frame, earlier = (customers(3000, seed, task) for seed in (0, 1))
    cell = pd.Series(np.random.default_rng(2).integers(300, size=3000))
    y, past = ((each.y == "left") * 1.0 if task == "binary" else each.y for each in (frame, earlier))

    def found(means, given=False):
        table = frame.assign(risk=cell.map(means).round(4))
        return finding_of(target_leakage, *([table[:2400], table[2400:]] if given else [table]))

    leak = found(y.groupby(cell).mean())
    assert (leak.status, leak.columns) == ("fail", ["risk"])
    assert found(past.groupby(cell).mean()).status == "pass"
    assert found(y[:2400].groupby(cell).mean(), given=True).status == "pass"


@pytest.mark.parametrize(("shared", "named"), [(0, ["a", "b", "c"]), (0.22, [])])
def test_noisy_copies_do_not_excuse_each_other_but_related_measurements_do(shared, named):
    y, common, *own = np.random.default_rng(0).normal(size=(5, 2000))
    errors = {
        name: shared * common + np.sqrt(0.26**2 - shared**2) * each
        for name, each in zip("abc", own, strict=True)
    }
    frame = pd.DataFrame(errors).add(y, axis=0).assign(y=y)
    assert sorted(finding_of(target_leakage, frame).columns) == named


def test_every_flag_that_implies_a_rare_class_is_named():
    rng, frame = np.random.default_rng(0), customers(10_000)
    frame["y"] = rng.random(len(frame)) < 0.04
    shares = {"worn": 0.35, "hot": 0.3, "strained": 0.25, "stalled": 0.05}
    flags = {name: frame.y & (rng.random(len(frame)) < share) for name, share in shares.items()}
    assert set(finding_of(target_leakage, frame.assign(**flags)).columns) == set(flags)


def test_in_a_series_a_trend_is_no_leak_and_a_copy_still_is():
    day = np.arange(1000.0)
    y = np.random.default_rng(0).normal(size=1000).cumsum() + day / 5
    frame = pd.DataFrame({"day": day, "population": day**1.1, "yesterday": np.roll(y, 1), "y": y})[1:]
    assert finding_of(target_leakage, frame, time="day").status == "pass"
    assert finding_of(target_leakage, frame.assign(cents=100 * frame.y), time="day").columns == ["cents"]
