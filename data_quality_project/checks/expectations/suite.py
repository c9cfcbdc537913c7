"""A study's whole suite, for use with Great Expectations elsewhere."""

from typing import Any

from ...data.profile import Profile
from .declared import declared_rules
from .learned import learned_rules


def suite_json(profile: Profile) -> dict[str, Any]:
    """The study file's expectations, then the learned ones, in Great Expectations' own JSON form."""
    from . import library

    learned = [one.rule for one in learned_rules(profile)]
    declared = [rule for rule in declared_rules(profile.study, profile.schema) if rule.only != "batches"]
    return library.as_json(profile.study.name, [*declared, *learned])
