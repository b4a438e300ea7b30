"""The `blackjack` fixture.

pytest loads this in every run, so it stands outside `upcard_client`, and imports that only on use.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from upcard_client.testing import Server


@pytest.fixture
def blackjack() -> Iterator[Callable[..., "Server"]]:
    """Starts an Upcard server as `upcard_client.testing.serve` does. It closes after the test."""
    from upcard_client.testing import serve

    with contextlib.ExitStack() as servers:

        def start(*arguments: Any, **options: Any) -> "Server":
            return servers.enter_context(serve(*arguments, **options))

        yield start
