import pytest

from data_quality_project import InputError, Study, audit
from tests.tables import customers


def load(tmp_path, text):
    (path := tmp_path / "study.yaml").write_text(text)
    return Study.load(path)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("source: t.csv\ntarget: y\nignroe: [a]", "Did you mean 'ignore'"),
        ("target: y", "`source` is required"),
        ("source: t.csv\ntask: binary", "cannot go without a `target`"),
        ("source: t.csv\ntarget: y\ntarget: z", "set twice, again on line 3"),
        ("source: t.csv\ntarget: y\nsplit: {test_size: 2}", "split.test_size"),
        ("source: t.csv\ntarget: y\nwaivers: [{check: outliers, reason: ' '}]", "waivers.0.reason"),
        ("source: [unclosed", "line 1"),
        ("", "expected settings"),
        ("source: !!python/object/apply:os.getcwd []\ntarget: y", "could not determine a constructor"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, said):
    with pytest.raises(InputError, match=said):
        load(tmp_path, text)


def test_names_that_yaml_would_convert_stay_names(tmp_path):
    study = load(tmp_path, "source: t.csv\ntarget: no\nignore: [2020, on, 2021-01-01, 007]")
    assert (study.target, study.ignore) == ("no", ["2020", "on", "2021-01-01", "007"])


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"waivers": [{"check": "outlier", "reason": "x"}]}, "Did you mean 'outliers'"),
        ({"waivers": [{"check": "fitted_on_train_only", "reason": "x"}]}, "cannot be waived"),
        ({"thresholds": {"outliers": {"nope": 1}}}, "no threshold 'nope'"),
        ({"group": "y"}, "both the target and the group"),
        ({"name": "../up"}, "cannot name a study"),
    ],
)
def test_a_setting_that_would_do_nothing_or_harm_is_refused(settings, said):
    with pytest.raises(InputError, match=said):
        audit(customers(100), "y", **settings)
