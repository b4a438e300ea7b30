"""Runs tasks side by side. Unlike a task group, these raise an exception as it is, unwrapped."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Coroutine, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from upcard_client.session.coaching import Job

_Result = TypeVar("_Result")
_Coroutine = Coroutine[Any, Any, object]


@contextlib.asynccontextmanager
async def in_background(
    coroutines: Iterable[Coroutine[Any, Any, _Result]],
) -> AsyncIterator[list[asyncio.Task[_Result]]]:
    """Run these until the end of the block, and then cancel them and any that were added."""
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        yield tasks
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def first_of(*coroutines: _Coroutine) -> None:
    """Wait for the first to finish, and cancel the rest."""
    await _race(coroutines, asyncio.FIRST_COMPLETED)


async def all_of(coroutines: Iterable[_Coroutine]) -> None:
    """Wait for all to finish; if one raises, cancel the rest."""
    await _race(coroutines, asyncio.FIRST_EXCEPTION)


async def run_jobs(jobs: deque["Job"]) -> None:
    """Do the coach's work that has been asked for, off the event loop."""
    while jobs:
        job = jobs.popleft()
        job.done(await asyncio.to_thread(job.work))


async def _race(coroutines: Iterable[_Coroutine], return_when: str) -> None:
    async with in_background(coroutines) as tasks:
        done, _ = await asyncio.wait(tasks, return_when=return_when)
    for task in done:
        task.result()
