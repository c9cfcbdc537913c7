"""Our tables and charts as Dagster metadata.

Users' text goes into tables, plain text and images. Where Dagster renders Markdown, it passes `as_text`.
"""

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import dagster as dg

from ...reporting.grids import Grid, from_json, records
from ...reporting.image import image
from ...reporting.svg import Chart
from ...reporting.text import one_line

Metadata = dict[str, Any]
MOST_COLUMNS = 500
"""How many columns a schema or a lineage lists. Dagster stores them again with every run."""

_WORD_JOINER = "\u2060"


def as_text(text: str) -> str:
    """`text` for a place that Dagster renders as Markdown, where even a bare address would become a link.

    Its logs show the same text unrendered. So markup is broken up by an invisible character, and only marks
    that pair up, which nothing invisible can part, get a backslash.
    """
    line = re.sub(r"(?i)(:(?=//)|www(?=\.)|[@<&\]])", rf"\1{_WORD_JOINER}", one_line(text).strip())
    line = re.sub(r"\\(?=[^\w\s]|_)", rf"\\{_WORD_JOINER}", line)
    for mark in ("`", r"\*", "~", r"(?<![^\W_])_|_(?![^\W_])"):
        if len(re.findall(mark, line)) > 1:
            line = re.sub(mark, r"\\\g<0>", line)
    return _WORD_JOINER + line if re.match(r"[-+*#>|]|\d+[.)] ", line) else line


def tidied(shown: Metadata) -> Metadata:
    """Without empty entries, and with numbers to six digits."""
    kept = {label: value for label, value in shown.items() if value is not None and value != ""}
    return {label: float(f"{v:.6g}") if isinstance(v, float) else v for label, v in kept.items()}


def table(label: str, grid: Grid | None) -> Metadata:
    if not grid or not grid.rows:
        return {}
    header = _distinct(grid.header)
    rows = [dg.TableRecord(dict(zip(header, row, strict=True))) for row in grid.rows]
    return {label: dg.MetadataValue.table(rows, dg.TableSchema([dg.TableColumn(name) for name in header]))}


def tables(label: str, value: Any) -> Metadata:
    """Any JSON value, as `from_json` lays it out."""
    return {key: shown for grid in from_json(label, value) for key, shown in table(grid.title, grid).items()}


def main_table(label: str, rows: Sequence[Mapping[str, Any]]) -> Metadata:
    """For an asset that is not a data frame: its chief table, which also gives its column schema."""
    types = {key: _type_of(value) for row in rows for key, value in row.items() if value is not None}
    return table(label, records(label, rows)) | schema((key, kind, "") for key, kind in types.items())


def plot(charts: Iterable[Chart | None], most: int = 6) -> Metadata:
    if not (drawn := list(islice(filter(None, charts), most))):
        return {}
    encoded = b64encode(image(drawn).encode()).decode()
    return {"plot": dg.MetadataValue.md(f"![plot](data:image/svg+xml;base64,{encoded})")}


def schema(columns: Iterable[tuple[str, str, str]]) -> Metadata:
    """From each column's name, type and description."""
    listed = [
        dg.TableColumn(one_line(name), kind, as_text(about) or None)
        for name, kind, about in islice(columns, MOST_COLUMNS)
    ]
    return {"dagster/column_schema": dg.TableSchema(listed)}


def lineage(parent: dg.AssetKey, made_from: Mapping[str, Sequence[str]]) -> Metadata:
    parents = {
        one_line(name): [dg.TableColumnDep(parent, one_line(source)) for source in sources[:MOST_COLUMNS]]
        for name, sources in islice(made_from.items(), MOST_COLUMNS)
    }
    return {"dagster/column_lineage": dg.TableColumnLineage(parents)}


def _type_of(value: Any) -> str:
    return "boolean" if isinstance(value, bool) else "number" if isinstance(value, int | float) else "text"


def _distinct(names: list[str]) -> list[str]:
    """A user's column may itself be called `side` or `row`."""
    distinct: list[str] = []
    for name in map(one_line, names):
        while name in distinct:
            name += " "
        distinct.append(name)
    return distinct
