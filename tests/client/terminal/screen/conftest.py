"""A house edge takes a process and seconds to work out, so only one test waits for a real one."""

import pytest

from upcard_client.terminal.screen import rules_form


@pytest.fixture(autouse=True)
def quick_edges(monkeypatch):
    monkeypatch.setattr(rules_form, "house_edge", lambda rules: rules.decks / 1000)
