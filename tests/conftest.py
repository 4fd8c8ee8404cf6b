"""Property tests are seeded, and public data is read in place where it is present."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, configuration, settings

_CACHES = TemporaryDirectory()
configuration.set_hypothesis_home_dir(_CACHES.name)
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder that holds penguins.csv, stackloss.csv and nist/."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside the checkout")
    return folder
