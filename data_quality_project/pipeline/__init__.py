"""The assets of a study and the rules they run by, free of Dagster."""
