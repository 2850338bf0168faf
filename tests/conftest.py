import pytest
from hypothesis import HealthCheck, settings

from bills import Bill, bill_at_run_time
from paths import fast_path, plain_loop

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


@pytest.fixture(params=["plain loop", "fast path"])
def either_path(request):
    """Every change takes the one way, or else the other whenever it can."""
    with (plain_loop if request.param == "plain loop" else fast_path)():
        yield


def pytest_addoption(parser):
    parser.addoption("--installs", action="store_true", help="also install the project afresh")


def pytest_collection_modifyitems(items):
    # Once Playwright has started, it holds the thread's event loop, which other tests need.
    items.sort(key=lambda item: item.path.parent.name == "browser")
