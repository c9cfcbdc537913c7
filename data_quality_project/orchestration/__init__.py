"""The only importer of Dagster."""
