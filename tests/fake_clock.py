"""The clock of a test's server, for the tests that drive a `Hub` themselves."""

from upcard_client.testing.clock import ManualClock


class FakeClock(ManualClock):
    """Calls with no delay run on the event loop or, with `on_loop` false, at the next `advance`.

    A server pings a link that has been silent for 5 s and drops it at 10 s. To pass more time
    than that with real sockets open, advance in shorter steps and let the clients speak between.
    """

    def __init__(self, on_loop=True):
        super().__init__()
        self._on_loop = on_loop
        self._started = 0.0

    def call_later(self, seconds, callback):
        if self._on_loop:
            return super().call_later(seconds, callback)
        return self._call_at(self._now + max(seconds, 0), callback)

    def advance(self, seconds):
        for _ in self.steps(seconds):
            pass

    def run_late(self, seconds):
        """Time passes but no timer rings, as when a busy event loop reads its sockets first."""
        self._now += seconds

    def sleep_machine(self, seconds, monotonic_runs=False):
        """Close the lid. The monotonic clock runs on under Windows, and stops elsewhere."""
        if monotonic_runs:
            self.run_late(seconds)
        else:
            self._started += seconds
