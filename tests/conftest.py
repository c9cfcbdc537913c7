import os

from hypothesis import settings

os.environ.pop("DAGSTER_HOME", None)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")
