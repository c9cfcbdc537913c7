import pytest

from data_quality_project.config.errors import InputError
from data_quality_project.modeling.chain import fit_chain
from tests.tables import customers, split_of

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"impute": {"columns": {"region": "mean"}}}, "needs numbers"),
        ({"outliers": {"columns": {"region": "cap"}}}, "not a numeric feature"),
        ({"encode": {"columns": {"age": "target"}}}, "holds categories"),
        ({"augment": {"grid": ["age", "income", "height", "region"]}}, "'region' is not one"),
        ({"features": [{"name": "f", "ratio": ["age", "region"], "assumption": "a"}]}, "needs number"),
        ({"features": [{"name": "age", "count": "region", "assumption": "a"}]}, "already has"),
        ({"balance": "weights", "model": "neighbours"}, "takes no weights"),
    ],
)
def test_a_setting_that_cannot_work_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        fit_chain(split_of(customers(100), **settings).train)


@pytest.mark.parametrize("settings", [{"balance": "smote"}, {"threshold": 0.3}])
def test_a_regression_has_no_classes(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        fit_chain(split_of(customers(100, task="regression"), **settings).train)
