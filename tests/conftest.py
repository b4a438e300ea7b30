"""What holds for every test: its own data folder, no discovery, and charts if it asks."""

import contextlib
import gc
import os
import shutil
import signal
import sys

import pexpect
import pytest
from filelock import FileLock

import tests.budgets  # noqa: F401  (it chooses the Hypothesis profile)
from tests.forking import fork_workers
from tests.processes import blackjack

# A background job starts with Ctrl-C ignored, and so would every process that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

if sys.platform == "win32":
    pexpect.spawn = lambda *_, **__: pytest.skip("it needs a POSIX terminal")

# Starting BLAS's threads doubles the cost of importing numpy, and the other cores are busy anyway.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# By Python's own schedule, the collector takes a fifth of the time that collecting the tests does.
gc.set_threshold(50_000)

FIRST = (
    "tests/client/lab/test_kernel.py",
    "tests/end_to_end/test_discovery.py",
    "tests/browser/",
    "tests/client/lab/test_analysis.py",
    "tests/simulation/",
    "tests/end_to_end/",
    "tests/test_manual.py",
    "tests/client/",
)
"""Workers take whole files in this order. The kernel is compiled before other files want it, and
the files that are long or that wait are not left to the end, when a core would stand idle."""


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Let one worker compile a test file. The others wait, and then read its bytecode."""
    locks = collector.config.cache.mkdir("locks")
    with FileLock(locks / collector.path.name):
        return (yield)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [*map(item.nodeid.startswith, FIRST)], reverse=True)
    gc.freeze()  # what has been imported is not garbage


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """The test's data folder. Nothing of the user's own is read or written."""
    folder = tmp_path / "data"
    monkeypatch.setenv("BLACKJACK_DATA", str(folder))
    monkeypatch.setenv("BLACKJACK_DISCOVERY", "off")
    monkeypatch.setenv("LOGNAME", "login")
    if sys.platform == "win32":  # the tests' ends of the pipes speak UTF-8, and not the code page
        monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    for variable in (
        "BLACKJACK_PASSWORD",
        "BLACKJACK_DEBUG",
        "BLACKJACK_INSTALLER",
        "COLUMNS",  # xdist's workers inherit this and LINES, which outrank a terminal's own size
        "LINES",
        "NO_COLOR",
        "PYTHONDONTWRITEBYTECODE",
    ):
        monkeypatch.delenv(variable, raising=False)
    return folder


@pytest.fixture(autouse=True)
def forked_workers(monkeypatch, request):
    if "new_interpreters" not in request.fixturenames:
        fork_workers(monkeypatch)


@pytest.fixture
def new_interpreters():
    """Ask for this in a test that depends on how a strategy's process starts."""


@pytest.fixture(scope="session")
def solved_charts(tmp_path_factory):
    """A chart takes seconds to work out, so this folder keeps them for every test and worker."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "solved" / "charts"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture(autouse=True)
def keep_charts(solved_charts, data):
    """After a test, add the charts that it worked out to those that are shared."""
    yield
    for chart in data.glob("charts/*.chart"):
        with contextlib.suppress(FileExistsError):
            os.link(chart, solved_charts / chart.name)


@pytest.fixture
def charts(solved_charts, data):
    """A data folder that has the casino's flash cards, and every chart of the run so far.

    The charts are hard links to the shared ones, so a test must not write into them.
    """
    with FileLock(solved_charts.with_suffix(".lock")):
        if not (solved_charts / "solved.db").exists():
            assert blackjack("progress", "--data", solved_charts.parent).returncode == 0
    (data / "charts").mkdir(parents=True)
    shutil.copy(solved_charts / "solved.db", data / "charts")
    for chart in solved_charts.glob("*.chart"):
        os.link(chart, data / "charts" / chart.name)
