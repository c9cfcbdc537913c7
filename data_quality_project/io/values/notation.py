"""How a column writes its numbers or dates."""

from pydantic import BaseModel, ConfigDict


class Notation(BaseModel):
    """It is learned from training rows, so that every later cell can be read on its own."""

    model_config = ConfigDict(frozen=True)

    other_way: bool | None = None
    """Whether the comma is the decimal mark, or the day comes first. None if nothing has settled that."""
    is_set: bool = False
    """Whether a setting says so."""
    unit: str | None = None
    """What stands beside the numbers: see `units`. Empty for bare numbers, and None if not known."""
    first_year: int = 1969
    """Two-digit years run for a century from this one."""
    dotted: bool = False
    """Whether dates are written with dots. If not, the day leads in any that are."""
