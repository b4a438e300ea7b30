"""What holds for every test: its own data folder, and no discovery."""

import signal

import pytest

# A background job starts with Ctrl-C ignored, and so would every process that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """The test's data folder. Nothing of the user's own is read or written."""
    folder = tmp_path / "data"
    monkeypatch.setenv("BLACKJACK_DATA", str(folder))
    monkeypatch.setenv("BLACKJACK_DISCOVERY", "off")
    monkeypatch.setenv("LOGNAME", "login")
    for variable in (
        "BLACKJACK_PASSWORD",
        "BLACKJACK_DEBUG",
        "NO_COLOR",
        "PYTHONDONTWRITEBYTECODE",
    ):
        monkeypatch.delenv(variable, raising=False)
    return folder
