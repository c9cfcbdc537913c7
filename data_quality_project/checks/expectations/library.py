"""Every call into Great Expectations. Importing this takes seconds, so others do it only when they must."""

import logging
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.expectations import registry
from great_expectations.expectations.expectation import Expectation

from .rule import Rule, Verdict

_ONE_AT_A_TIME = threading.Lock()  # the library keeps its context in a global


def known_types() -> list[str]:
    return registry.list_registered_expectation_implementations()


def arguments_of(type_: str) -> list[str]:
    return list(registry.get_expectation_impl(type_).__fields__)


def built(rule: Rule) -> Expectation:
    """Raises `ValueError` if the library refuses an argument."""
    try:
        with _quietly():
            return registry.get_expectation_impl(rule.type)(**rule.arguments)
    except Exception as error:
        mistakes: list[Any] = getattr(error, "errors", list)()
        reasons = {".".join(map(str, one["loc"])): one["msg"] for one in reversed(mistakes)}
        plainly = "; ".join(f"{where}: {why}".removeprefix("__root__: ") for where, why in reasons.items())
        raise ValueError(plainly or str(error)) from None


def as_json(name: str, rules: Sequence[Rule]) -> dict[str, Any]:
    with _quietly():
        return gx.ExpectationSuite(name, [built(rule) for rule in rules]).to_json_dict()


def validate(rule: Rule, frame: pd.DataFrame) -> Verdict:
    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        analytics_enabled=False,
        progress_bars=ProgressBarsConfig(globally=False),
    )
    with _ONE_AT_A_TIME, _quietly():
        source = gx.get_context(project_config=config, mode="ephemeral").data_sources.add_pandas("study")
        rows = source.add_dataframe_asset("table").add_batch_definition_whole_dataframe("rows")
        return _verdict(rows.get_batch({"dataframe": frame}).validate(built(rule), result_format="COMPLETE"))


def _verdict(result: Any) -> Verdict:
    crashes = result.exception_info or {}
    for crash in [crashes] if "raised_exception" in crashes else crashes.values():
        if crash["raised_exception"]:
            return Verdict(held=False, error=str(crash["exception_message"]))
    found = result.result
    judged = (found.get("element_count") or 0) - (found.get("missing_count") or 0)
    rows = found.get("unexpected_index_list") or []
    return Verdict(bool(result.success), rows, found.get("observed_value"), judged=judged)


@contextmanager
def _quietly() -> Iterator[None]:
    logger = logging.getLogger("great_expectations")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)
