"""The server logs a fault and carries on, so each test here checks that none was logged."""

import logging

import pytest


@pytest.fixture(autouse=True)
def no_contained_fault(caplog, request):
    caplog.set_level(logging.INFO)
    caplog.set_level(logging.DEBUG, "upcard_server")
    yield
    faults = [record for record in caplog.get_records("call") if record.exc_info]
    assert bool(faults) == ("faults_expected" in request.fixturenames), faults


@pytest.fixture
def faults_expected():
    """Ask for this in a test that causes a fault on purpose."""
