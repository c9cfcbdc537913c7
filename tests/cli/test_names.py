"""No study takes over another's name, and with it its release."""

import contextlib
import shutil

import pytest

from data_quality_project import InputError, Study, load_model, run
from data_quality_project.config.workspace import Workspace
from data_quality_project.io.writing import write_table
from data_quality_project.storage.store import Store
from tests.tables import customers
from tests.workspaces import dq


def dq_run(root, file, *flags):
    if not (root / file).exists():
        write_table(customers(100), root / file)
    return dq(root, "run", file, "--target", "y", "--cv-only", *flags)


def python_run(root, file, **settings):
    write_table(customers(200), root / file)
    return run(Study.of(**{"source": str(root / file), "target": "y", "model": "linear"} | settings), root)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("north/sales.csv", "south/sales.csv"),
        ("売上.csv", "顧客.csv"),
        ("a" * 64 + "1.csv", "a" * 64 + "2.csv"),
        ("sales.csv", "sales.parquet"),
        ("a-b.csv", "a_b.csv"),
    ],
)
def test_another_file_is_refused_the_name(tmp_path, first, second):
    assert dq_run(tmp_path, first).status == 0
    [file] = tmp_path.glob("data/*/study.yaml")
    before, answer = file.read_text(), dq_run(tmp_path, second)
    assert answer.status == 2 and first in answer.err and "--name" in answer.err
    assert file.read_text() == before


@pytest.mark.slow
def test_the_same_file_stays_one_study_and_a_name_is_taken_at_its_word(tmp_path):
    root = tmp_path / "moved"
    assert dq_run(tmp_path / "first", "north/sales.csv").status == 0
    (tmp_path / "first").rename(root)
    assert dq_run(root, root / "north/../north/sales.csv").status == 0
    assert dq_run(root, "south/sales.csv", "--name", "sales!").status == 2
    assert dq_run(root, "south/sales.csv", "--name", "sales").status == 0
    assert [path.name for path in root.glob("data/*")] == ["sales"]


@pytest.mark.slow
@pytest.mark.parametrize("recorded", [True, False], ids=["recorded", "stored with no origin"])
def test_a_second_nameless_study_is_refused(tmp_path, recorded):
    python_run(tmp_path, "north.csv")
    if not recorded:
        (tmp_path / ".dq/studies/study/origin.json").unlink()
    for file, settings in [("south.csv", {}), ("north.csv", {"target": "age"})]:
        with pytest.raises(InputError, match=r"taken by the study of y in north\.csv"):
            python_run(tmp_path, file, **settings)
    assert dq_run(tmp_path, "study.csv").status == 2
    assert python_run(tmp_path, "north.csv", ignore=["age"]).evaluation
    assert len(load_model("study", tmp_path).predict(customers(5))) == 5
    assert python_run(tmp_path, "south.csv", name="study").evaluation


@pytest.mark.slow
def test_one_relative_path_can_be_two_tables_and_a_mistyped_one_claims_nothing(tmp_path):
    study = Study.of(source="sales.csv", target="y", model="linear")
    for region in ("north", "south"):
        write_table(customers(100), tmp_path / region / "sales.csv")
    with pytest.raises(InputError, match="does not exist"):
        run(study.with_(source="slaes.csv"), tmp_path)
    with contextlib.chdir(tmp_path / "north"):
        run(study, tmp_path, cv_only=True)
    with contextlib.chdir(tmp_path / "south"), pytest.raises(InputError, match="taken"):
        run(study, tmp_path)


@pytest.mark.slow
def test_a_python_study_cannot_take_the_name_of_one_under_data(shop):
    with pytest.raises(InputError, match="That study is in data/shop"):
        python_run(shop.root, "other.csv", name="shop")
    assert python_run(shop.root, "data/shop/table.csv", name="shop").evaluation


@pytest.mark.slow
def test_folders_that_come_to_one_name_do_not_share_its_state(shop):
    shutil.copytree(shop.folder, shop.root / "data/a_b")
    assert shop.dq("run", "a_b", "--cv-only").status == 0
    shutil.copytree(shop.folder, shop.root / "data/a-b")
    assert "taken" in shop.dq("run", "a-b").err
    assert "rename one" in shop.dq("run", "a_b").err
    shutil.rmtree(shop.root / "data/a_b")  # As if it had been renamed.
    assert shop.dq("run", "a-b", "--cv-only").status == 0


def test_an_exact_name_is_not_cut_down_to_another(tmp_path):
    for name in ("a", "a_"):
        (tmp_path / ".dq/studies" / name).mkdir(parents=True)
    assert Store.named(Workspace.at(tmp_path), "a_").name == "a_"
