import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from data_quality_project import InputError, Study, load_model, run
from data_quality_project.serving.batches import Batch
from tests.tables import customers
from tests.workspaces import Shop


def pipeline(last, category="region"):
    columns = (OneHotEncoder(handle_unknown="ignore"), [category]), (SimpleImputer(), ["age", "member"])
    return make_pipeline(make_column_transformer(*columns), last)


def table(task):
    return (rows := customers(400, task=task)).assign(age=rows.age.mask(rows.index < 20))


@pytest.mark.slow
def test_it_sees_the_tables_own_columns_and_only_training_rows(tmp_path):
    frame = table("binary")
    result = run(
        Study.of(name="mine", source=frame, target="y", pipeline=pipeline(LogisticRegression())), tmp_path
    )
    assert not any(finding.alarms for finding in result.findings) and list(result.extras["fitted"]) == [
        "model"
    ]
    train = frame.loc[result.split.train.frame.index]
    expected = pipeline(LogisticRegression()).fit(train, train.y).predict_proba(frame)
    assert load_model("mine", tmp_path).predict_proba(frame) == pytest.approx(expected, abs=1e-3)


def test_it_answers_batches(tmp_path):
    shop = Shop(tmp_path, table("regression"), model="auto")
    shop.make(pipeline=pipeline(Ridge()))
    shop.set_table(customers(200, 1).drop(columns="y"), "batches/1.csv")
    batch = Batch(shop.start().run, "1.csv")
    assert not batch.check().blockers and batch.predict().rows == 200
    assert batch.record.result().estimated_score > 0


def test_a_mistake_is_named(tmp_path):
    with pytest.raises(InputError, match="takes the place of `impute`"):
        Study.of(source="t.csv", target="y", pipeline=pipeline(Ridge()), impute="mean")
    with pytest.raises(InputError, match=r"pipeline: it could not be fitted.*column"):
        Shop(tmp_path, model="auto").make(pipeline=pipeline(LogisticRegression(), "county"))
