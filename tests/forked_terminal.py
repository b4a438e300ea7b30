"""pexpect, on a command that `forking` has started."""

import os
import termios

import pexpect
from ptyprocess import PtyProcess

from tests.forking import exit_status, fork_command
from tests.processes import BLACKJACK


class ForkedSpawn(pexpect.spawn):
    def _spawnpty(self, args, env, dimensions, **_):
        ours, its = os.openpty()
        termios.tcsetwinsize(ours, dimensions)
        process = fork_command(args[len(BLACKJACK) :], (its, os.dup(its), os.dup(its)), env)
        return _ForkedPty(process, ours)


class _ForkedPty(PtyProcess):
    """The process is the fork server's child, so its status comes from there."""

    def __init__(self, process, descriptor):
        super().__init__(process.pid, descriptor)
        self._process = process

    def isalive(self):
        self.exitstatus = exit_status(self._process)
        return self.exitstatus is None

    def wait(self):
        self.exitstatus = exit_status(self._process, None)
        return self.exitstatus
