"""The record of every scoring of a model on test rows."""

from ..evaluation.results import Use
from .store import Store


def record_use(store: Store, use: Use) -> None:
    store.write("INSERT OR IGNORE INTO uses (use) VALUES (?)", use.model_dump_json())


def uses(store: Store) -> list[Use]:
    """Oldest first."""
    return [Use.model_validate_json(row["use"]) for row in store.read("SELECT use FROM uses ORDER BY id")]
