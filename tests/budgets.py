"""How long the property tests run: `quick` and seeded, or `--hypothesis-profile soak`."""

from hypothesis import HealthCheck, settings

QUICK_EXAMPLES = 100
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


def examples(quick):
    """For a test with a count of its own: this many when quick, scaled up in a soak."""
    return quick * settings().max_examples // QUICK_EXAMPLES
