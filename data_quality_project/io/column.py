"""All that is needed to read any one cell of a column."""

from pydantic import BaseModel

from ..config.reading import Kind
from .values.notation import Notation


class Column(BaseModel):
    kind: Kind
    missing: list[str] = []
    """The values that the study calls missing."""
    notation: Notation = Notation()
    markers: dict[str, bool] = {}
    """Whether a marker such as `NA` means a missing value among the words. One that is not listed does."""
    coded: bool = False
    """Whether the words are numbers or booleans, so that `1.0` is `1` and `?` is missing."""
    width: int | None = None
    """The one length of codes that are padded with zeros."""
    codes: list[str] = []
    """Other codes that a program may have parsed as numbers, such as `250.00`."""
    lookalikes: list[str] = []
    """Categories that pandas reads as missing, such as `None`."""
    normalized: bool = False
    """Whether words that look the same are the same: accents are composed, and every space is a plain one."""
    labels: list[str] = []
    """A target's classes, each in its commonest spelling."""
    rare_labels: list[str] = []
    """Labels that a binary target has on a row or two. They are taken for mistakes."""
    strings: bool = False
    """Whether the source itself gave a target the type of strings, even if they spell numbers."""
