"""The `clean:` section: rules that mend cells. Each is plain data, and reads no row but its own."""

from typing import Self

from pydantic import Field, model_validator

from .settings import Names, Rename, Settings


class Rescale(Settings):
    """Numbers above a limit, or positive ones below it, are in another unit, and `times` converts them."""

    above: float | None = None
    below: float | None = None
    times: float = Field(gt=0)

    @model_validator(mode="after")
    def _has_one_limit(self) -> Self:
        if (self.above is None) == (self.below is None):
            raise ValueError("give either `above` or `below`.")
        return self


class Lookup(Settings):
    """Where the column `by` holds one of the keys of `values`, this column must hold that key's value."""

    by: str
    values: dict[str, str]


class Cleaning(Settings):
    """The rules apply in the order of these fields. All but the last are by column."""

    missing: dict[str, Names] = Field(default_factory=dict)
    spellings: dict[str, dict[str, str]] = Field(default_factory=dict)
    rescale: dict[str, list[Rescale]] = Field(default_factory=dict)
    lookup: dict[str, Lookup] = Field(default_factory=dict)
    drop_copies: bool = False

    def __bool__(self) -> bool:
        return bool(self.columns or self.drop_copies)

    @property
    def columns(self) -> list[str]:
        """Those whose cells it may change."""
        return list(self.missing | self.spellings | self.rescale | self.lookup)

    def needs(self, columns: list[str]) -> list[str]:
        """`columns`, and the others that their rules read."""
        more = [rule.by for name, rule in self.lookup.items() if name in columns and rule.by not in columns]
        return self.needs([*columns, *dict.fromkeys(more)]) if more else columns

    def renamed(self, rename: Rename) -> Self:
        named = self.with_(
            lookup={n: rule.with_(by=rename(rule.by, "clean")) for n, rule in self.lookup.items()}
        )
        sections = {key: rules for key, rules in named if isinstance(rules, dict)}
        return self.with_(
            **{
                key: {rename(n, "clean"): rule for n, rule in rules.items()}
                for key, rules in sections.items()
            }
        )
