import pytest

from data_quality_project.lessons.catalog import LESSONS


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.__name__)
def test_the_lesson_reproduces_its_figures(lesson):
    rows = list(lesson(quick=True))
    assert rows
    assert [row for row in rows if not row.ok] == []
