"""How long the property tests run: `quick` and seeded, or `--hypothesis-profile soak`."""

from hypothesis import HealthCheck, settings

QUICK_EXAMPLES = 50
SOAK_EXAMPLES = 4000

settings.register_profile(
    "quick",
    max_examples=QUICK_EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    # Every test has its own data folder, which its examples may share.
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
    print_blob=True,
)
settings.register_profile(
    "soak", settings.get_profile("quick"), max_examples=SOAK_EXAMPLES, derandomize=False
)
settings.load_profile("quick")


def examples(percent):
    """For a test with a count of its own: this share of the usual number, quick or in a soak."""
    return percent * settings().max_examples // 100
