"""Settings for the whole suite."""

import os

from hypothesis import HealthCheck, settings

# The same examples on every run, and no time limits, so that a failure is never the machine's.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=5_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))
