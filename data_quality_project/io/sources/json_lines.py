"""JSON Lines, or one JSON list of records."""

import json
from typing import Any

import pandas as pd

from ...config.errors import InputError
from ...config.reading import ReadOptions
from .cells import Cells, named_frame
from .limits import require_few_columns, require_room


def read_json(data: bytes, options: ReadOptions, how: dict[str, str]) -> Cells:
    if data.lstrip().startswith(b"["):
        records = _parsed(data, 1)
    else:
        records = [_parsed(text, line) for line, text in enumerate(data.splitlines(), 1) if text.strip()]
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f"Record {number} is not a JSON object.")
    width = len(set().union(*records))
    require_few_columns(width)
    require_room(8 * width * len(records), options)
    return Cells(named_frame(pd.DataFrame(records, dtype=object), options), {"format": "JSON Lines", **how})


def _parsed(text: bytes, line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        raise InputError(f"Line {line} is not valid JSON: {getattr(error, 'msg', error)}.") from None
