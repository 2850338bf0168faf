import pytest
from hypothesis import HealthCheck, settings

from bills import Bill, bill_at_run_time

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=[Bill, bill_at_run_time], ids=["declared", "added at run time"])
def bill(request):
    """The same model both ways, so that every test of it runs on both."""
    return request.param()


def pytest_addoption(parser):
    parser.addoption("--installs", action="store_true", help="also install the project afresh")
