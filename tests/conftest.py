"""Settings, options and fixtures for all the tests."""

import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from bills import Bill, bill_at_run_time
from folders import ROOT

# The tests already fill every core, and numpy's threads would spin as they waited for one.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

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
    parser.addoption("--wander", type=int, default=8, help="the random user's steps on each page")
    parser.addoption("--installs", action="store_true", help="also install the project afresh")


def pytest_xdist_auto_num_workers():
    # One more than the cores, since a browser test spends part of its time waiting.
    return os.cpu_count() + 1


def pytest_collection_modifyitems(items):
    # Once Playwright has started, it holds the thread's event loop, which other tests need.
    items.sort(key=lambda item: item.path.is_relative_to(ROOT / "tests/browser"))


def pytest_collection_finish():
    # The libraries and the tests are no garbage, so no later collection need walk through them.
    gc.freeze()
