"""One of a class's strategies at a live table. It answers from a process of its own."""

import asyncio
import functools
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from upcard_client.bots.bot import BotAnswer
from upcard_client.bots.isolation import Parent, Prints, ProcessEnded, StrategyProcess, ctrl_c_held
from upcard_client.bots.loading import StrategyError, load_bot
from upcard_client.study.coach.shoe import OddsError
from upcard_protocol.rule_checks import RulesError
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View

MAX_FAULTS_TOLD = 3
"""A faulty bot may repeat itself thousands of times. The rest are only counted."""


class StudentOut(Exception):
    """A strategy could not be loaded, hung, or ended its process. The message says where."""


class Student:
    """`load` it first, and `stop` it at the end. The methods that ask it raise `StudentOut`."""

    def __init__(self, name: str, source: str, label: str, timeout: float, max_prints: int) -> None:
        self.name = name
        self.is_out = False
        self.faults = 0
        """How often it failed, so that a cautious answer was given in its place."""
        self._told: set[str] = set()
        self._timeout = timeout
        self._source, self._label, self._prints = source, label, Prints(name, max_prints)
        self._process: StrategyProcess | None = None
        self._has_loaded = self._is_idle = False
        self._waiter = ThreadPoolExecutor(1)

    async def load(self) -> tuple[str, ...]:
        """Start the process and run the file. Returns the notices for its author."""
        job = functools.partial(_serve, self._source, self._label, self._timeout)
        with ctrl_c_held():
            self._process = StrategyProcess(job, self._source, self._label, self._prints)
        await self._ask((), None)  # Python's own start does not count against it
        notices: tuple[str, ...] = await self._ask((), self._timeout)
        self._has_loaded = True
        return notices

    async def prepare(self, rules: Rules) -> None:
        await self._ask(rules, None)

    async def answer(self, kind: str, view: View) -> BotAnswer:
        answer: BotAnswer = await self._ask((kind, view), self._timeout)
        self.faults += bool(answer.fault)
        if answer.fault and answer.fault not in self._told and len(self._told) < MAX_FAULTS_TOLD:
            self._told.add(answer.fault)
            return answer
        return BotAnswer(answer.choice)

    def stop(self) -> None:
        if process := self._process:
            is_idle = self._is_idle
            if not is_idle:
                process.kill()
            self._waiter.shutdown()
            process.stop(is_idle)

    async def _ask(self, request: object, timeout: float | None) -> Any:
        return await asyncio.wrap_future(self._waiter.submit(self._exchange, request, timeout))

    def _exchange(self, request: object, timeout: float | None) -> Any:
        assert self._process is not None
        self._is_idle = False
        self._process.send(request)
        reply = self._next_reply(self._process, timeout)
        if isinstance(reply, StudentOut):
            self.is_out = True
            self._process.kill()
            raise reply
        self._is_idle = True
        return reply

    def _next_reply(self, process: StrategyProcess, timeout: float | None) -> object:
        deadline = timeout and time.monotonic() + timeout
        try:
            while process.pipe.poll(deadline and max(deadline - time.monotonic(), 0)):
                if (reply := process.receive()) is not None:
                    return reply
        except ProcessEnded as ended:
            return StudentOut(str(ended))
        return StudentOut(process.describe_stall(self._timeout, self._has_loaded))


def _serve(source: str, label: str, timeout: float, parent: Parent) -> None:
    """Runs in the student's process, and replies to each of `Student`'s requests.

    The first asks whether Python has started, and the second loads the file. Each later one is
    either rules to prepare for, or a question's kind and view.
    """

    def reply(message: object) -> Any:
        parent.printout.finish_line()
        parent.watch_for_stall(None)
        parent.send(message)
        request = parent.receive()
        parent.watch_for_stall(timeout)
        return request

    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # the command hears it too, and then stops this
    parent.receive()
    reply(())
    try:
        bot = load_bot(source, label)
        request = reply(bot.notices)
        while True:
            if isinstance(request, Rules):
                bot.prepare(request)
                request = reply(())
            else:
                request = reply(bot.answer(*request))
    except StrategyError as error:
        reply(StudentOut(str(error)))
    except (OddsError, RulesError) as error:
        reply(StudentOut(f"{label}: it cannot play at this table. {error}"))
