"""A file is in the encoding that its mark or its study names, or else in UTF-8."""

import pytest

from data_quality_project import InputError
from tests.io.saving import raw_of


def text_of(*cells):
    return "a,y\n" + "".join(f"{cell},{row % 2}\n" for row, cell in enumerate(cells))


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (path := tmp_path / f"{len(list(tmp_path.iterdir()))}.csv").write_bytes(data)
        return path

    return save


@pytest.mark.parametrize("cell", ["€ each", "≥65", "Łódź", "Ã©", "東京", "a\u2013b", "🙂"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_as_it_was_written(saved, cell, encoding):
    assert raw_of(saved(text_of(cell, "b").encode(encoding))).table.frame["a"][0] == cell


@pytest.mark.parametrize("cell", ["€€€€", "££££", "São João", "Größe"])
def test_windows_1252_needs_no_setting(saved, cell):
    assert raw_of(saved(text_of(cell, "b").encode("cp1252"))).table.frame["a"][0] == cell


def test_an_invalid_byte_changes_no_other_cell_and_its_line_is_reported(saved):
    table = raw_of(saved(text_of("Łódź", "≥65").encode() + b"caf\xe9,0\n")).table
    assert table.frame["a"].tolist() == ["Łódź", "≥65", "café"]
    assert table.notes.how["encoding"] == "utf-8, with Windows-1252 from line 4"


@pytest.mark.parametrize(
    ("cell", "encoding"),
    [
        ("PÓŁNOC", "cp1250"),
        ("Šťastný", "cp1250"),
        ("Москва", "cp1251"),
        ("東京", "shift_jis"),
        ("a", "utf-16-le"),
    ],
)
def test_a_declared_encoding_is_used_and_a_later_file_may_be_utf8(saved, cell, encoding):
    source, text = saved(text_of(cell, "b").encode(encoding)), text_of(cell, "b")
    for later in (saved(text.encode()), saved(text.encode("utf-16"))):
        raw = raw_of(source, later, read={"encoding": encoding})
        assert raw.table.frame["a"][0] == raw.given_test.frame["a"][0] == cell


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (text_of("b", "Москва").encode("cp1251"), 3),
        (text_of("Šťastný").encode("cp1250"), 2),
        (text_of("b").encode("utf-16-le"), 1),
    ],
    ids=["Cyrillic", "no Western letter", "no mark"],
)
def test_other_encodings_are_refused_with_the_line_and_the_setting(saved, data, line):
    with pytest.raises(InputError, match=rf"line {line}\..*`read.encoding`"):
        raw_of(saved(data))
