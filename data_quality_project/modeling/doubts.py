"""What cross-validation has to say against the training labels."""

from pydantic import BaseModel


class Suspect(BaseModel):
    row: int
    """Its position in the source."""
    label: str | float
    likelier: str | float
    doubt: float
    """The probability of any other class; or the residual, in robust standard deviations."""


class Doubts(BaseModel):
    rows: int = 0
    """The rows that were predicted out of fold."""
    count: int = 0
    """Those whose label is contradicted."""
    suspects: list[Suspect] = []
    """The most doubtful of them, worst first."""
    floor: float = 0
    """The share of wrong answers that no confidence lowers, as labels that are wrong at random leave."""
