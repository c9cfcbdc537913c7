"""Remembering which subjects and times were found in a study's table, so that its split stays put."""

from ..config.settings import digest
from ..config.study import Study
from ..data.splitting.structure import Structure
from ..evaluation.structure.choice import infer_structure
from ..io.raw import Raw
from .store import Store


def structure_of(store: Store, raw: Raw, raw_key: str | None = None) -> Structure | None:
    """A column that was found stays the choice while the table has it. Any other finding rests on the rows
    and their order, and holds for that table alone."""
    for row in store.read("SELECT * FROM structures WHERE name = ?", _name(raw.study)):
        found = row["structure"] and Structure.model_validate_json(row["structure"])
        if row["raw"] == raw_key or (found and (found.group or found.time) in raw.schema.columns):
            return found
    return infer_structure(raw)


def record_structure(store: Store, study: Study, raw_key: str, found: Structure | None) -> None:
    values = _name(study), raw_key, found and found.model_dump_json()
    store.write("INSERT OR REPLACE INTO structures VALUES (?, ?, ?)", *values)


def _name(study: Study) -> str:
    """Each way of declaring the split leaves something else to find."""
    split = study.split.model_dump(exclude_unset=True, exclude={"seed"})
    return digest(study.target, study.time, study.group, bool(study.test), split)
