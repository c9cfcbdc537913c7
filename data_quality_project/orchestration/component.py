"""A study as a Dagster component."""

import dagster as dg

from .studies import add_study


class StudyComponent(dg.Component, dg.Model, dg.Resolvable):
    """A leak-proof pipeline from one table to a model and a score."""

    study: str = "study.yaml"
    """The study file, from the component's folder."""
    source: str | None = None
    """The key of an asset whose DataFrame is the study's table, such as `warehouse/orders`."""

    def build_defs(self, context: dg.ComponentLoadContext) -> dg.Definitions:
        folder = context.path if context.path.is_dir() else context.path.parent
        return add_study(dg.Definitions(), folder / self.study, self.source, context.project_root)
